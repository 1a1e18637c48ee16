"""Scores runs of segments with trained networks."""

import numpy as np
import torch

from .batches import pack
from .calibration import length_discount
from .corpus import Corpus, Floats, Integers
from .network import Network

# About how many segments are scored at once.
BATCH = 2048


@torch.no_grad()
def score_runs(
    members: list[Network], corpus: Corpus, first: Integers, last: Integers, channels: Integers
) -> Floats:
    """Return the highest logit in each run, of the members' mean."""
    tables = [member.eval().table(torch.arange(len(member.embeddings))) for member in members]
    scores = []
    cuts = np.flatnonzero(np.diff(np.cumsum(last - first) // BATCH)) + 1
    for part in np.split(np.arange(len(first)), cuts):
        batch = pack(corpus, first[part], last[part], channels[part])
        logits = torch.stack([member(batch, table) for member, table in zip(members, tables, strict=True)])
        lowest = torch.full([len(part)], -30.0)
        scores.append(lowest.scatter_reduce(0, torch.from_numpy(batch.runs), logits.mean(0), "amax"))
    return torch.cat(scores).double().numpy()


def score_rows(members: list[Network], corpus: Corpus, indices: Integers, channels: Integers) -> Floats:
    """Return the score of each whole row."""
    first, last = corpus.first_segment[indices], corpus.first_segment[indices + 1]
    return score_runs(members, corpus, first, last, channels) - length_discount(last - first)
