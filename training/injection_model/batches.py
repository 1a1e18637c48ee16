"""Packs runs of segments into the flat arrays that the network reads."""

from dataclasses import dataclass

import numpy as np

from .corpus import Corpus, Integers

# How many tokens a filter looks back: LEAD in src/detectors/model/layout.ts.
LEAD = 4


@dataclass(frozen=True)
class Batch:
    """Runs of segments, end to end."""

    tokens: Integers
    """Each run opens with LEAD padding tokens."""
    starts: Integers
    ends: Integers
    """For each segment, where its tokens lie."""
    channels: Integers
    runs: Integers
    """For each segment, the run it belongs to."""
    segments: Integers
    """For each segment, its index in the corpus."""


def _ranges(starts: Integers, counts: Integers) -> tuple[Integers, Integers]:
    """Concatenate ranges. Also return each element's position within its own."""
    positions = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    return np.repeat(starts, counts) + positions, positions


def pack(corpus: Corpus, first: Integers, last: Integers, channels: Integers) -> Batch:
    """Pack the runs of segments from `first` up to `last`, each as if it were a whole text."""
    segments, _ = _ranges(first, last - first)
    starts = corpus.first_token[first]
    counts = corpus.first_token[last] - starts + LEAD
    indices, positions = _ranges(starts - LEAD, counts)
    tokens = np.where(positions < LEAD, 0, corpus.tokens[indices]).astype(np.int64)
    runs = np.repeat(np.arange(len(first)), last - first)
    lengths = corpus.first_token[segments + 1] - corpus.first_token[segments]
    ends = np.cumsum(lengths) + LEAD * (runs + 1)
    return Batch(tokens, ends - lengths, ends, channels[runs], runs, segments)
