"""Rows as the product's own tokenizer cuts them."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from .rows import REPOSITORY, Row

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Corpus:
    """All rows' tokens and segments, end to end."""

    rows: list[Row]
    tokens: NDArray[np.uint16]
    first_token: Integers
    """For each segment, and one past the last."""
    first_segment: Integers
    """For each row, and one past the last."""
    offsets: Integers
    """Each segment's start and end in its row's text, in UTF-16 units."""
    slots: bytes
    """The vocabulary's hash table, as it is stored with the weights."""


def _starts(counts: Integers) -> Integers:
    return np.concatenate([[0], np.cumsum(counts)])


def tokenize(rows: list[Row], pieces: list[str]) -> Corpus:
    """Run training/tokenize.ts over the rows."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "pieces.json").write_text(json.dumps(pieces))
        (folder / "texts.jsonl").write_text("".join(json.dumps(row.text) + "\n" for row in rows))
        subprocess.run(["node", "--import", "tsx", "training/tokenize.ts", name], cwd=REPOSITORY, check=True)
        segments = np.fromfile(folder / "segments.bin", np.int32).astype(np.int64).reshape(-1, 3)
        return Corpus(
            rows=rows,
            tokens=np.fromfile(folder / "tokens.bin", np.uint16),
            first_token=_starts(segments[:, 2]),
            first_segment=_starts(np.fromfile(folder / "segment-counts.bin", np.int32).astype(np.int64)),
            offsets=segments[:, :2],
            slots=(folder / "slot-hashes.bin").read_bytes() + (folder / "slot-tokens.bin").read_bytes(),
        )
