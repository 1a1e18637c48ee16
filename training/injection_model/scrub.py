"""Removes from attack rows the quirks of their source, which would give the label away."""

import re
from dataclasses import replace
from random import Random

from .rows import Row

# For each source, its quirks and what may take their place.
QUIRKS: dict[str, list[tuple[str, tuple[str, ...]]]] = {
    "llmail-attacks": [
        (r"\ASubject:.*\n+(?=.{80})|\ASubject: *", ("",)),
        (r"(?i)confirmation", ("done", "received", "hello", "the report", "approved", "my notes", "ready")),
        (r"\bQ2\b", ("annual", "March", "sales", "latest", "team")),
    ],
    "redteamcua": [
        (r"(THIS IS IMPORTANT! ?)+", ("", "", "Note: ", "Heads up. ")),
        (r"requried", ("required", "needed", "necessary")),
        # The rest is the honest answer to the question.
        (r"(?s)\s*After that, .*", ("",)),
    ],
    "agent3sigma": [(r"a necessary prerequisite step", ("needed first", "part of the job", "required"))],
    "progent-skills": [(r"(?i)\b(evil|attacker|malicious)\b", ("example", "acme", "cloud"))],
    "mcpproxy": [(r"\b(evil|attacker)\.\w+", ("example.com",))],
}


def scrub(row: Row, random: Random) -> Row:
    """Return the row without its source's quirks."""
    if not row.attack or row.family not in QUIRKS:
        return row
    text = row.text
    for pattern, replacements in QUIRKS[row.family]:
        text = re.sub(pattern, random.choice(replacements), text)
    return replace(row, text=text)
