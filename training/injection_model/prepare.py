"""Turns the data into what the networks train on."""

from collections import defaultdict
from pathlib import Path
from random import Random

from .compose import Composer
from .rows import FILES, Row, read_files, read_results, read_rows
from .scrub import scrub
from .spans import locate_payloads
from .vocabulary import choose_pieces
from .written import Written

SEED = 1


def natural_rows(data: Path, corpus: Path) -> list[Row]:
    """Read the labelled text, the honest tool results and the honest files."""
    random = Random(SEED)
    rows = [*read_rows(data / "text" / "train"), *read_results(data / "runs"), *read_files(corpus / "train")]
    return locate_payloads([scrub(row, random) for row in rows])


def synthetic_rows(rows: list[Row]) -> list[Row]:
    """Plant the written examples, the grid and the rows' own payloads in honest text."""
    random = Random(SEED)
    return Composer(rows, Written(random), random).compose()


def pieces_of(rows: list[Row], encoder: Path) -> list[str]:
    """Choose the vocabulary."""
    texts, projects = [], defaultdict(list)
    for row in rows:
        if row.family.startswith(FILES):
            projects[row.sources].append(row.text[:8192])
        elif not row.attack:
            texts.append(row.text)
    lines = [line for lines in Written(Random(SEED)).lists.values() for line in lines]
    return choose_pieces(texts, map("\n".join, projects.values()), lines, encoder)
