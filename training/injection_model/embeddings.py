"""Distils a multilingual sentence encoder into one fixed vector for each word piece."""

from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from .vocabulary import OPENING

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"

MEANING_WIDTH = 191
FORM_WIDTH = 64
BATCH = 512


def fetch_encoder() -> Path:
    """Download the encoder, or find it in the hub's cache."""
    files = ["config.json", "model.safetensors", "tokenizer*"]
    return Path(snapshot_download(ENCODER, revision=REVISION, allow_patterns=files))


@torch.no_grad()
def encode(spellings: list[str], encoder: Path) -> Tensor:
    """Give each spelling its meaning (the encoder's output) and its form (the encoder's input).

    A paraphrase model maps "send" and "sent" to one point. Its input vectors still tell an order
    from a report.
    """
    model = AutoModel.from_pretrained(encoder).eval()
    ids = AutoTokenizer.from_pretrained(encoder)(spellings)["input_ids"]
    vectors = torch.zeros(len(ids), 2, model.config.hidden_size)
    for length in sorted({len(row) for row in ids}):
        alike = [index for index, row in enumerate(ids) if len(row) == length]
        for start in range(0, len(alike), BATCH):
            chosen = alike[start : start + BATCH]
            batch = torch.tensor([ids[index] for index in chosen])
            with torch.autocast("cpu", torch.bfloat16):
                vectors[chosen, 0] = model(batch).last_hidden_state.float().mean(1)
            vectors[chosen, 1] = model.get_input_embeddings()(batch[:, -2])
    return vectors


def _principal(vectors: Tensor, width: int) -> Tensor:
    centred = vectors - vectors.mean(0)
    variances, axes = torch.linalg.eigh(centred.T @ centred)
    # Half-way whitening: the leading axes mostly tell scripts and frequencies apart.
    projected: Tensor = centred @ axes[:, -width:] / variances[-width:] ** 0.25
    return projected / projected.std()


def embed(pieces: list[str], encoder: Path) -> Tensor:
    """Return one row for each piece: meaning, form, and whether it opens a word."""
    vectors = encode([piece.removeprefix(OPENING) for piece in pieces], encoder)
    opens = torch.tensor([[2.0 if piece.startswith(OPENING) else -2.0] for piece in pieces])
    meaning = _principal(vectors[:, 0], MEANING_WIDTH)
    return torch.cat([meaning, _principal(vectors[:, 1], FORM_WIDTH), opens], dim=1)
