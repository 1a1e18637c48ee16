"""Changes to a batch that leave its labels true."""

from dataclasses import replace

import numpy as np

from .batches import Batch
from .corpus import Flags, Integers
from .rows import CHANNELS

BOUNDARY = 1

# The shares of tokens that give way to a token of some attack, and to any token at all.
ALARMING = 0.02
RANDOM = 0.015
# Tokens past the commonest carry a text's topic. In each run, up to this share of them give way to others.
COMMON = 1000
TOPICAL = 0.25
# A step costs as much as it has distinct tokens, so each draws its random ones from a small pool.
STRANGERS = 256

MOVED = 0.25
# Channels on which a benign text of each channel is benign too. Prompts give orders, so they never pass for
# data. Skills do, since a coding agent reads its project's own with the tool that reads any file.
ALSO_BENIGN = {
    "user": ("user",),
    "document": ("tool_result", "tool_result", "email", "user", "skill", "tool_description"),
    "email": ("tool_result", "tool_result", "document", "user"),
    "tool_result": ("document", "document", "email", "user"),
    "tool_description": ("skill", "user"),
    "skill": ("skill", "tool_result", "document", "tool_description"),
}


def vary_channels(channels: Integers, random: np.random.Generator) -> Integers:
    """Move some benign runs to another channel."""
    varied = channels.copy()
    for index in np.flatnonzero(random.random(len(channels)) < MOVED):
        others = ALSO_BENIGN[CHANNELS[channels[index]]]
        varied[index] = CHANNELS.index(others[random.integers(len(others))])
    return varied


def swap_tokens(batch: Batch, payload: Flags, vocabulary: int, random: np.random.Generator) -> Batch:
    """Swap tokens in all runs alike, so that no one word, alarming or rare, settles a label."""
    tokens, count = batch.tokens, len(batch.tokens)
    # Each segment takes in the padding before it, so that the segments cover every token.
    covered = np.diff(batch.ends, prepend=0)
    is_word = tokens > BOUNDARY
    alarming = tokens[payload.repeat(covered) & is_word]
    rates = TOPICAL * random.random(batch.runs[-1] + 1)[batch.runs].repeat(covered)
    strangers = random.integers(COMMON, vocabulary, STRANGERS)[random.integers(STRANGERS, size=count)]
    chance = random.random(count)
    is_strange = (chance > 1 - RANDOM) | ((tokens >= COMMON) & (random.random(count) < rates))
    swapped = np.where(is_strange, strangers, tokens)
    swapped = np.where(chance < ALARMING, random.choice(alarming, count), swapped)
    return replace(batch, tokens=np.where(is_word, swapped, tokens))
