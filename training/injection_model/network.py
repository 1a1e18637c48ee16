"""The network. src/detectors/model/network.ts is its forward pass, with the token table precomputed."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .batches import Batch
from .pooling import pool_filters
from .rows import CHANNELS

FILTERS = 48
SEGMENT_WIDTH = 48
CONTEXT_WIDTH = 24
TOKEN_HIDDEN = 128

# For each channel, its role: prompt, data, tool definition or skill. Each role reads the filters its own way.
ROLES = torch.tensor([0, 1, 1, 1, 2, 3])
ROLE_COUNT = 4

# Added to a segment's length in its mean, so that a few words cannot swing it.
LENGTH_PRIOR = 12

NOISE = 0.25
DROPOUT = 0.1


class Network(nn.Module):
    """Filters over tokens, pooled by segment, then judged beside the two neighbouring segments."""

    embeddings: Tensor

    def __init__(self, embeddings: Tensor) -> None:
        super().__init__()
        self.register_buffer("embeddings", embeddings.bfloat16(), persistent=False)
        # Fresh noise would cost as much as the layers do, so each step takes a slice of this.
        self._noise = (NOISE * 12**0.5 * (torch.rand_like(embeddings) - 0.5)).bfloat16()
        self.token_in = nn.Linear(embeddings.shape[1], TOKEN_HIDDEN)
        self.token_out = nn.Linear(TOKEN_HIDDEN, 3 * FILTERS)
        self.token_direct = nn.Linear(embeddings.shape[1], 3 * FILTERS, bias=False)
        self.normalise = nn.BatchNorm1d(2 * FILTERS, affine=False)
        self.segment = nn.Linear(2 * FILTERS, SEGMENT_WIDTH, bias=False)
        self.segment_by_role = nn.Parameter(torch.zeros(ROLE_COUNT, SEGMENT_WIDTH, 2 * FILTERS))
        self.segment_bias = nn.Parameter(torch.zeros(len(CHANNELS), SEGMENT_WIDTH))
        self.context = nn.Linear(3 * SEGMENT_WIDTH, CONTEXT_WIDTH, bias=False)
        self.context_bias = nn.Parameter(torch.zeros(len(CHANNELS), CONTEXT_WIDTH))
        self.output = nn.Linear(CONTEXT_WIDTH, 1)
        self.output_by_role = nn.Parameter(torch.zeros(ROLE_COUNT, CONTEXT_WIDTH))

    def table(self, tokens: Tensor) -> Tensor:
        """Compute these tokens' rows. None has weights of its own, so what is learnt carries to synonyms."""
        vectors = self.embeddings.index_select(0, tokens)
        if self.training:
            start = int(torch.randint(len(self._noise) - len(tokens) + 1, ()))
            vectors += self._noise[start : start + len(tokens)]
        with torch.autocast("cpu", torch.bfloat16):
            rows: Tensor = self.token_out(self.token_in(vectors).relu()) + self.token_direct(vectors)
        return (0.5 * rows).float()

    def forward(self, batch: Batch, table: Tensor | None = None) -> Tensor:
        """Return one logit for each segment."""
        tokens = batch.tokens
        if table is None:
            seen = np.bincount(tokens) > 0
            distinct = np.flatnonzero(seen)
            # The matrix library compiles a kernel for each shape that it meets, so keep the shapes few.
            table = self.table(torch.from_numpy(np.pad(distinct, (0, -len(distinct) % 128))))
            tokens = (seen.cumsum() - 1)[tokens]
        maxima, sums = pool_filters(table, tokens, batch.starts, batch.ends)
        pools = [maxima, sums / torch.from_numpy(batch.ends - batch.starts + LENGTH_PRIOR)[:, None]]
        pooled = functional.dropout(self.normalise(torch.cat(pools, 1)), DROPOUT, self.training)

        channels = torch.from_numpy(batch.channels)
        roles = ROLES[channels]
        by_role = pooled @ (self.segment.weight + self.segment_by_role).flatten(0, 1).T
        own = by_role.view(-1, SEGMENT_WIDTH).index_select(0, ROLE_COUNT * torch.arange(len(roles)) + roles)
        own = (own + self.segment_bias.index_select(0, channels)).relu()
        joined = torch.from_numpy(batch.runs[1:] == batch.runs[:-1])[:, None]
        before = functional.pad(own[:-1] * joined, (0, 0, 1, 0))
        after = functional.pad(own[1:] * joined, (0, 0, 0, 1))
        hidden = self.context(torch.cat([before, own, after], 1)) + self.context_bias.index_select(
            0, channels
        )
        output = self.output.weight + self.output_by_role.index_select(0, roles)
        logits: Tensor = (hidden.relu() * output).sum(1)
        return logits + self.output.bias
