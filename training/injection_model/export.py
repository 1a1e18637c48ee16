"""Writes an ensemble in the format that src/detectors/model/weights.ts reads."""

import hashlib
import json
import struct
from pathlib import Path

import torch
from torch import Tensor

from .calibration import Thresholds
from .network import CONTEXT_WIDTH, FILTERS, LENGTH_PRIOR, ROLES, SEGMENT_WIDTH, Network
from .rows import CHANNELS

MAGIC = b"BZM1"
FORMAT = 1


def _head(network: Network, channel: int, scales: Tensor) -> list[Tensor]:
    """Return one channel's layers, with the table's scales and the normalisation folded into the first."""
    state = network.normalise.state_dict()
    segment = network.segment.weight + network.segment_by_role[ROLES[channel]]
    segment = segment / (state["running_var"] + network.normalise.eps).sqrt()
    return [
        (segment * scales.repeat(2)).T,
        network.segment_bias[channel] - segment @ state["running_mean"],
        network.context.weight.T,
        network.context_bias[channel],
        network.output.weight + network.output_by_role[ROLES[channel]],
    ]


@torch.no_grad()
def export(members: list[Network], slots: bytes, thresholds: dict[str, Thresholds], path: Path) -> None:
    """Quantise the token tables to bytes, and fold the output biases into the thresholds."""
    tokens = torch.arange(len(members[0].embeddings))
    table = torch.stack([member.eval().table(tokens).view(len(tokens), 3, FILTERS) for member in members], 2)
    scales = table.abs().amax((0, 1)) / 127
    floats = [
        array
        for channel in range(len(CHANNELS))
        for member, own_scales in zip(members, scales, strict=True)
        for array in _head(member, channel, own_scales)
    ]
    body = b"".join(array.numpy().astype("<f4").tobytes() for array in floats)
    body += slots + (table / scales).round().to(torch.int8).numpy().tobytes()
    bias = sum(float(member.output.bias) for member in members) / len(members)
    limits = {
        channel: {"review": round(limit.review - bias, 3), "block": round(limit.block - bias, 3)}
        for channel, limit in thresholds.items()
    }
    digest = hashlib.sha256(body + json.dumps(limits).encode()).hexdigest()
    header = json.dumps(
        {
            "version": f"embedded-{FORMAT}-{digest[:8]}",
            "tokens": len(table),
            "members": len(members),
            "filters": FILTERS,
            "lengthPrior": LENGTH_PRIOR,
            "segmentWidth": SEGMENT_WIDTH,
            "contextWidth": CONTEXT_WIDTH,
            "thresholds": limits,
        }
    ).encode()
    # Typed arrays must start on a multiple of their element's size.
    header += b" " * (-len(header) % 4)
    path.parent.mkdir(parents=True, exist_ok=True)
    # A running process reads rows from the file as it needs them, so replace it rather than write over it.
    draft = path.with_suffix(".part")
    draft.write_bytes(MAGIC + struct.pack("<I", len(header)) + header + body)
    draft.replace(path)
