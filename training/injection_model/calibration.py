"""Sets each channel's thresholds from benign text whose source the scoring network never saw."""

from dataclasses import dataclass

import numpy as np

from .corpus import Floats, Integers
from .rows import FILES, RUNS

# The share of unfamiliar benign text that may reach review, by channel and by group of rows. The strictest
# group sets a channel's threshold. A false alarm on a definition or a skill recurs every time it is loaded.
REVIEW_RATES = {
    "user": {"text": 0.014},
    "document": {"text": 0.02, FILES: 0.005},
    "email": {"text": 0.02},
    "tool_result": {"text": 0.01, FILES: 0.005, RUNS: 0.003},
    "tool_description": {"text": 0.005},
    "skill": {"text": 0.02},
}

# Benign rows' scores, by channel and group.
Scores = dict[tuple[str, str], list[float]]

# Too few benign rows reach block to place it for each channel, so it lies this many logits above review.
BLOCK_MARGIN = 2.75

# As in src/detectors/model/risk.ts.
FREE_SEGMENTS = 4
DISCOUNT_RATE = 0.5
MAX_DISCOUNT = 2.0


@dataclass(frozen=True)
class Thresholds:
    """The logits at which a passage reaches review and block."""

    review: float
    block: float


def length_discount(segments: Integers) -> Floats:
    """Return what is taken off the logits of texts with so many segments."""
    return np.minimum(DISCOUNT_RATE * np.log(np.maximum(segments / FREE_SEGMENTS, 1)), MAX_DISCOUNT)


def calibrate(folds: list[Scores]) -> dict[str, Thresholds]:
    """Choose thresholds from the scores that these folds gave to the benign rows they left out."""
    thresholds = {}
    for channel, rates in REVIEW_RATES.items():
        review = max(
            float(
                np.quantile([score for fold in folds for score in fold.get((channel, group), [])], 1 - rate)
            )
            for group, rate in rates.items()
        )
        thresholds[channel] = Thresholds(review, review + BLOCK_MARGIN)
    return thresholds
