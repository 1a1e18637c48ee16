"""Runs the filters over a batch and pools them by segment, in one compiled pass each way."""

from typing import Any

import numpy as np
import torch
from numba import njit
from numpy.typing import NDArray
from torch import Tensor

from .corpus import Integers

Singles = NDArray[np.float32]


@njit(fastmath=True, cache=True, inline="always")
def _respond(table: Singles, tokens: Integers, at: int, out: Singles) -> None:
    """A token's row has a third each for it as the current token, the previous one and an earlier one."""
    a, b, c, d, e = tokens[at], tokens[at - 1], tokens[at - 2], tokens[at - 3], tokens[at - 4]
    for unit in range(len(out)):
        total = (
            table[a, 0, unit] + table[b, 1, unit] + table[c, 2, unit] + table[d, 2, unit] + table[e, 2, unit]
        )
        out[unit] = max(total, np.float32(0))


@njit(fastmath=True, cache=True)
def _forward(table: Singles, tokens: Integers, starts: Integers, ends: Integers) -> tuple[Singles, Singles]:
    filters = table.shape[2]
    maxima, sums = np.zeros((len(starts), filters), np.float32), np.zeros((len(starts), filters), np.float32)
    response = np.empty(filters, np.float32)
    for segment in range(len(starts)):
        for at in range(starts[segment], ends[segment]):
            _respond(table, tokens, at, response)
            for unit in range(filters):
                maxima[segment, unit] = max(maxima[segment, unit], response[unit])
                sums[segment, unit] += response[unit]
    return maxima, sums


@njit(fastmath=True, cache=True)
def _backward(
    table: Singles,
    tokens: Integers,
    starts: Integers,
    ends: Integers,
    maxima: Singles,
    by_maximum: Singles,
    by_sum: Singles,
) -> Singles:
    filters, zero = table.shape[2], np.float32(0)
    gradient, slope = np.zeros_like(table), np.empty(filters, np.float32)
    # The compiler may order the two passes' sums differently, so a maximum is found again within rounding.
    near = maxima * np.float32(0.99999)
    for segment in range(len(starts)):
        for at in range(starts[segment], ends[segment]):
            _respond(table, tokens, at, slope)
            for unit in range(filters):
                peak = by_maximum[segment, unit] * np.float32(slope[unit] >= near[segment, unit])
                slope[unit] = (by_sum[segment, unit] + peak) * np.float32(slope[unit] > zero)
            for back in range(5):
                token, tap = tokens[at - back], min(back, 2)
                for unit in range(filters):
                    gradient[token, tap, unit] += slope[unit]
    return gradient


class _Pool(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, table: Tensor, *layout: Integers) -> tuple[Tensor, Tensor]:  # noqa: ANN401
        rows = table.detach().numpy().reshape(len(table), 3, -1)
        maxima, sums = _forward(rows, *layout)
        context.inputs = (rows, *layout, maxima)
        return torch.from_numpy(maxima), torch.from_numpy(sums)

    @staticmethod
    def backward(context: Any, *slopes: Tensor) -> tuple[Tensor, None, None, None]:  # noqa: ANN401
        gradient = _backward(*context.inputs, *(slope.contiguous().numpy() for slope in slopes))
        return torch.from_numpy(gradient).flatten(1), None, None, None


def pool_filters(table: Tensor, tokens: Integers, starts: Integers, ends: Integers) -> tuple[Tensor, Tensor]:
    """Return each filter's greatest response in each segment, and the sum of its responses."""
    maxima, sums = _Pool.apply(table, tokens, starts, ends)
    return maxima, sums
