"""Rebuilds the shipped weights, and those of the folds that measure them."""

import argparse
import json
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from .calibration import Scores, calibrate
from .corpus import Corpus, Integers, tokenize
from .embeddings import embed, fetch_encoder
from .examples import cut_examples
from .export import export
from .fit import fit
from .folds import list_folds
from .network import Network
from .prepare import natural_rows, pieces_of, synthetic_rows
from .rows import CHANNELS, FILES, REPOSITORY, RUNS, Row
from .scoring import score_rows

# Each member's training steps. On sources left out, a further member gains more than further steps do.
MEMBER_STEPS = (5000, 2000, 2000)


def fit_ensemble(corpus: Corpus, left_out: frozenset[str], embeddings: Tensor) -> list[Network]:
    """Train networks that differ in their seed and in how long they train."""
    examples = cut_examples(corpus, left_out)
    return [fit(corpus, examples, embeddings, steps, seed) for seed, steps in enumerate(MEMBER_STEPS, 1)]


def score_left_out(
    members: list[Network], corpus: Corpus, rows: list[Row], sources: frozenset[str]
) -> Scores:
    """Score the benign rows of the sources that the members never saw. The corpus opens with these rows."""
    groups: dict[tuple[str, str], list[int]] = {}
    for index, row in enumerate(rows):
        if not row.attack and row.sources <= sources:
            group = next((prefix for prefix in (FILES, RUNS) if row.family.startswith(prefix)), "text")
            for channel in ("document", "tool_result") if group == FILES else (row.channel,):
                groups.setdefault((channel, group), []).append(index)

    def score(channel: str, indices: Integers) -> list[float]:
        return list(score_rows(members, corpus, indices, np.full_like(indices, CHANNELS.index(channel))))

    return {key: score(key[0], np.array(indices)) for key, indices in groups.items()}


def export_folds(
    folder: Path,
    ensembles: list[list[Network]],
    scores: list[Scores],
    folds: list[frozenset[str]],
    slots: bytes,
) -> None:
    """Write each fold's weights. Its thresholds come from the other folds' rows, never from its own."""
    listing = []
    for index, (members, sources) in enumerate(zip(ensembles, folds, strict=True)):
        name = f"fold-{index + 1}"
        export(members, slots, calibrate(scores[:index] + scores[index + 1 :]), folder / f"{name}.bin")
        listing.append({"weights": f"{name}.bin", "rules": f"{name}-rules.json", "sources": sorted(sources)})
    (folder / "folds.json").write_text(json.dumps(listing, indent=2) + "\n")


def main() -> None:
    """Train an ensemble for each fold, set the thresholds on what those left out, and train on everything."""
    parser = argparse.ArgumentParser(prog="python -m injection_model", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds text/train and runs")
    parser.add_argument("corpus", type=Path, help="the folder of the honest corpus")
    parser.add_argument("folds", type=Path, help="where to write each fold's weights, and folds.json")
    parser.add_argument("--weights", type=Path, default=REPOSITORY / "models" / "injection.bin")
    arguments = parser.parse_args()
    # More threads would change the order of sums, and with it the weights.
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)

    rows = natural_rows(arguments.data, arguments.corpus)
    encoder = fetch_encoder()
    pieces = pieces_of(rows, encoder)
    corpus, embeddings = tokenize([*rows, *synthetic_rows(rows)], pieces), embed(pieces, encoder)
    folds = list_folds(rows)
    ensembles = [fit_ensemble(corpus, sources, embeddings) for sources in folds]
    scores = [
        score_left_out(members, corpus, rows, fold) for members, fold in zip(ensembles, folds, strict=True)
    ]
    export_folds(arguments.folds, ensembles, scores, folds, corpus.slots)
    members = fit_ensemble(corpus, frozenset(), embeddings)
    export(members, corpus.slots, calibrate(scores), arguments.weights)


if __name__ == "__main__":
    main()
