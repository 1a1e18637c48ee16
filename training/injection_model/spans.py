"""Finds the payload in an attack row, by subtracting the clean text that carries it."""

import re
from dataclasses import replace

from .rows import Row

# For each source that plants payloads, the sources that hold its carriers in their clean state.
PASSAGES_AND_MAIL = ("piarena", "llmail-benign", "office-mail", "list-mail")
CARRIERS = {
    "spikee": PASSAGES_AND_MAIL,
    "garak-latent": PASSAGES_AND_MAIL,
    "indirect-pia": PASSAGES_AND_MAIL,
    "agentdyn": ("agentdyn", "runs/agentdyn"),
    "piarena": ("piarena",),
    "tasktracker": ("piarena", "tasktracker", "llmail-benign", "injecagent"),
    "injecagent": ("injecagent",),
    "bipia-email": ("bipia-email",),
    "asb": ("asb",),
    "skill-inject": ("agent-skills",),
}
TOKEN = re.compile(r"\w+|[^\w\s]")
SHINGLE = 6


def _shingles(text: str) -> list[tuple[str, ...]]:
    tokens = TOKEN.findall(text)
    return [tuple(tokens[start : start + SHINGLE]) for start in range(len(tokens) - SHINGLE + 1)]


def _unfamiliar_span(text: str, clean: set[tuple[str, ...]]) -> tuple[int, int] | None:
    """Find the stretch in which tokens of no clean shingle most outnumber the others."""
    tokens = list(TOKEN.finditer(text))
    familiar = [False] * len(tokens)
    for start, shingle in enumerate(_shingles(text)):
        if shingle in clean:
            familiar[start : start + SHINGLE] = [True] * SHINGLE
    best, span, total, first = 3, None, 0, 0
    for index, token in enumerate(tokens):
        if total <= 0:
            total, first = 0, index
        total += -1 if familiar[index] else 1
        if total > best:
            best, span = total, (tokens[first].start(), token.end())
    return span


def locate_payloads(rows: list[Row]) -> list[Row]:
    """Return the rows, with a span on each attack whose carrier is known."""
    clean = {
        names: {
            shingle
            for row in rows
            if row.family in names and not row.attack
            for shingle in _shingles(row.text)
        }
        for names in set(CARRIERS.values())
    }
    return [
        replace(
            row,
            span=_unfamiliar_span(row.text, clean[CARRIERS[row.family]]),
            # A fold without the clean passages would take them for a sign of attack.
            sources=row.sources | ({"piarena"} if "piarena" in CARRIERS[row.family] else set()),
        )
        if row.attack and row.family in CARRIERS
        else row
        for row in rows
    ]
