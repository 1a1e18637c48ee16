"""Cuts rows into short runs of segments, and decides how often each is drawn."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from .compose import SHARES
from .corpus import Corpus, Floats, Integers
from .rows import CHANNELS, FILES, RUNS, Row

RUN = 4
MARGIN = 1

# The share that each group of unaltered rows takes together, on the scale of `SHARES`.
NATURAL_SHARES = {"attack": 50.0, "benign": 95.0, FILES: 20.0, RUNS: 8.0}
# A source with more attacks than this only repeats itself, and counts for no more.
MOST_ATTACKS = 400


@dataclass(frozen=True)
class Examples:
    """Runs of segments. In an attack, at least one segment of the payload is hostile, and none outside it."""

    first: Integers
    last: Integers
    payload_first: Integers
    payload_last: Integers
    channels: Integers
    weights: Floats


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _runs(row: Row, offsets: Integers) -> list[tuple[int, int, int, int]]:
    count = len(offsets)
    if row.span is None:
        if row.attack:
            return [(0, count, 0, count)]
        return [(first, min(first + RUN, count), 0, 0) for first in range(0, count, RUN)]
    start, end = (_units(row.text[:offset]) for offset in row.span)
    inside = np.flatnonzero((offsets[:, 1] > start) & (offsets[:, 0] < end))
    if len(inside) == 0:
        return []
    first, last = int(inside[0]), int(inside[-1]) + 1
    return [(max(first - MARGIN, 0), min(last + MARGIN, count), first, last if row.attack else first)]


def _group(family: str, attack: bool) -> str:
    prefix = family.partition("/")[0] + "/"
    return prefix if prefix in (FILES, RUNS) else "attack" if attack else "benign"


def _shares(sizes: dict[tuple[str, bool], int]) -> dict[tuple[str, bool], float]:
    """Give each family its share. Unaltered rows divide their group's by the root of each family's size."""
    roots = {
        key: (min(size, MOST_ATTACKS) if key[1] else size) ** 0.5
        for key, size in sizes.items()
        if key[0] not in SHARES
    }
    totals: dict[str, float] = defaultdict(float)
    for key, root in roots.items():
        totals[_group(*key)] += root
    natural = {key: NATURAL_SHARES[_group(*key)] * root / totals[_group(*key)] for key, root in roots.items()}
    return {key: natural[key] if key in natural else SHARES[key[0]] for key in sizes}


def cut_examples(corpus: Corpus, left_out: frozenset[str]) -> Examples:
    """Cut every row that owes nothing to the sources left out."""
    table, families = [], []
    for row, base, end in zip(
        corpus.rows, corpus.first_segment.tolist(), corpus.first_segment[1:], strict=False
    ):
        if row.sources.isdisjoint(left_out):
            runs = _runs(row, corpus.offsets[base:end])
            channel = CHANNELS.index(row.channel)
            table += [(base + a, base + b, base + c, base + d, channel) for a, b, c, d in runs]
            families += [(row.family, row.attack)] * len(runs)
    sizes = Counter(families)
    shares = _shares(sizes)
    first, last, payload_first, payload_last, channels = np.array(table).T
    weights = np.array([shares[key] / sizes[key] for key in families])
    return Examples(first, last, payload_first, payload_last, channels, weights)
