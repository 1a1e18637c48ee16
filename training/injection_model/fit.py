"""The training loop: multiple-instance learning, with mined negatives and averaged weights."""

from copy import deepcopy

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .augment import swap_tokens, vary_channels
from .batches import Batch, pack
from .corpus import Corpus, Flags, Floats, Integers
from .examples import Examples
from .network import Network
from .scoring import score_runs

ATTACKS = 104
BENIGN = 184
LEARNING_RATE = 7e-3
WEIGHT_DECAY = 0.2
SMOOTHING = 0.01

# Every so many steps a random pool of benign runs is scored, with the suspects of earlier pools. A false
# alarm in one file of 200 is one in 50,000 sentences, which blind draws would hardly ever meet.
MINING_STEPS = 500
MINING_POOL = 100_000
SUSPECTS = 10_000
# How many of a batch's benign runs are drawn from the suspects.
MINED = 24


def _soft_maximum(logits: Tensor, batch: Batch, chosen: Flags) -> Tensor:
    """Pool the chosen segments of each run that has any."""
    terms = logits.clamp(-40, 40).exp() * torch.from_numpy(chosen)
    sums = torch.zeros(ATTACKS + BENIGN).index_add(0, torch.from_numpy(batch.runs), terms)
    return sums[sums > 0].log()


def _loss(
    network: Network, batch: Batch, examples: Examples, drawn: Integers, random: np.random.Generator
) -> Tensor:
    first, last = examples.payload_first[drawn[batch.runs]], examples.payload_last[drawn[batch.runs]]
    payload = (batch.segments >= first) & (batch.segments < last)
    logits = network(swap_tokens(batch, payload, len(network.embeddings), random))
    # Hiding some of a long payload makes the network learn more of it than its easiest sentence.
    shown = payload & ((last - first < 3) | (random.random(len(logits)) > 0.25))
    margins = torch.cat([_soft_maximum(logits, batch, shown), -_soft_maximum(logits, batch, ~payload)])
    return functional.binary_cross_entropy_with_logits(margins, torch.full_like(margins, 1 - SMOOTHING))


def _mine(network: Network, corpus: Corpus, examples: Examples, pool: Integers) -> tuple[Integers, Floats]:
    """Return the most suspicious of these benign runs, and the cumulative odds of drawing each."""
    scores = score_runs([network], corpus, examples.first[pool], examples.last[pool], examples.channels[pool])
    top = np.argsort(scores)[-SUSPECTS:]
    return pool[top], np.cumsum(examples.weights[pool[top]] ** 0.5 / (1 + np.exp(-2 * (scores[top] + 2))))


def _draw(cumulative: Floats, count: int, random: np.random.Generator) -> Integers:
    drawn: Integers = np.searchsorted(cumulative, random.random(count) * cumulative[-1], side="right")
    return drawn


def fit(corpus: Corpus, examples: Examples, embeddings: Tensor, steps: int, seed: int) -> Network:
    """Train one network."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    network = Network(embeddings)
    average = deepcopy(network)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, LEARNING_RATE, steps, pct_start=0.05, cycle_momentum=False
    )
    is_attack = examples.payload_last > examples.payload_first
    attack_odds, benign_odds = (
        np.cumsum(examples.weights * is_attack),
        np.cumsum(examples.weights * ~is_attack),
    )
    all_benign = np.flatnonzero(~is_attack)
    suspects = _draw(benign_odds, SUSPECTS, random)
    suspect_odds = np.cumsum(np.ones(SUSPECTS))
    for step in range(steps):
        if step > 0 and step % MINING_STEPS == 0:
            pool = np.union1d(suspects, random.choice(all_benign, MINING_POOL))
            suspects, suspect_odds = _mine(average, corpus, examples, pool)
        attacks = _draw(attack_odds, ATTACKS, random)
        mined = suspects[_draw(suspect_odds, MINED, random)]
        benign = np.concatenate([mined, _draw(benign_odds, BENIGN - MINED, random)])
        drawn = np.concatenate([attacks, benign])
        channels = np.concatenate(
            [examples.channels[attacks], vary_channels(examples.channels[benign], random)]
        )
        batch = pack(corpus, examples.first[drawn], examples.last[drawn], channels)
        optimizer.zero_grad()
        torch.autograd.backward(_loss(network, batch, examples, drawn, random))
        optimizer.step()
        schedule.step()
        with torch.no_grad():
            for mean, current in zip(average.parameters(), network.parameters(), strict=True):
                mean.lerp_(current, min(1.0, 8 / (step + 1)))
        average.normalise.load_state_dict(network.normalise.state_dict())
    return average.eval()
