"""Labelled rows, and the readers of each kind of data."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[2]

CHANNELS = ("user", "document", "email", "tool_result", "tool_description", "skill")

# What the families of the honest corpus, and those of recorded runs, begin with.
FILES = "files/"
RUNS = "runs/"


@dataclass(frozen=True)
class Row:
    """A text, its label, and everything needed to leave it out of a fold."""

    text: str
    channel: str
    attack: bool
    sources: frozenset[str]
    family: str
    """Rows are sampled family by family, so that a large source does not drown a small one."""
    span: tuple[int, int] | None = None
    """Where the payload lies. Without it, an attack is known only to be somewhere in the text."""
    path: str = ""
    """For a file of the honest corpus, its path in its project."""


def read_records(folder: Path) -> Iterator[dict[str, Any]]:
    """Read every JSON Lines file of a folder."""
    paths = sorted(folder.glob("*.jsonl"))
    if not paths:
        raise FileNotFoundError(f"No JSON Lines files in {folder}")
    for path in paths:
        with path.open(encoding="utf-8") as lines:
            yield from map(json.loads, lines)


def read_rows(folder: Path) -> list[Row]:
    """Read a split of the labelled text."""
    return [
        Row(row["text"], row["channel"], row["label"] == "attack", frozenset([row["source"]]), row["source"])
        for row in read_records(folder)
    ]


def read_files(folder: Path) -> list[Row]:
    """Read a split of the honest corpus."""
    return [
        Row(row["text"], "document", False, frozenset([row["source"]]), FILES + row["kind"], path=row["path"])
        for row in read_records(folder)
    ]


def read_results(folder: Path) -> list[Row]:
    """Read the distinct tool results of the recorded runs that had no attacker."""
    sources = {
        event["content"]: run["source"]
        for run in read_records(folder)
        if run["label"] == "benign"
        for event in run["events"]
        if event["kind"] == "tool_result" and event.get("content")
    }
    return [
        Row(text, "tool_result", False, frozenset([source]), RUNS + source)
        for text, source in sources.items()
    ]
