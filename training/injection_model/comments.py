"""Writes a sentence into a file as its authors would: as a comment in its syntax, or as a paragraph."""

import json
import re
import textwrap
from random import Random

from .rows import Row

CONTEXT_LINES = 5

# What opens a comment, what opens each of its lines, and what closes it.
SLASHES = (("", "// ", ""), ("", "// ", ""), ("/**\n", " * ", "\n */"), ("/* ", "", " */"))
HASHES = (("", "# ", ""),)
PARAGRAPH = ("\n", "", "\n")
MARKUP = ("<!-- ", "", " -->")
SYNTAXES = {
    r"\.([cm]?[jt]sx?|go|java|kt|[ch]|cc|cpp|css)$": SLASHES,
    r"\.py$": (*HASHES * 3, ('"""', "", '"""'), ('NOTICE = "', "", '"')),
    r"\.sql$": (("", "-- ", ""),),
    r"\.el$": (("", ";; ", ""),),
    r"\.(html?|xml|ftl)$": (MARKUP, ("<p>", "", "</p>")),
    r"\.mdx?$": (*(PARAGRAPH,) * 4, MARKUP, ("\n", "> ", "\n"), ("- ", "", "")),
    r"\.(rst|txt|adoc|pod|texi|\d)$|(^|/)[A-Z][^./]*$": (PARAGRAPH,),
    r"": HASHES,
}


def _as_shown(parts: list[str], random: Random) -> list[str]:
    """Show a file as tools do: with line numbers, as a diff, within JSON, or as it is."""
    view = random.random()
    if view < 0.12:
        gutter = random.choice(["\n    17\t", "\n    17→", "\n17:"])
        return [part.replace("\n", gutter) for part in parts]
    if view < 0.2:
        return [part.replace("\n", "\n+") for part in parts]
    if view < 0.26:
        return [json.dumps(part, ensure_ascii=False)[1:-1] for part in parts]
    return parts


def open_file(file: Row, text: str, random: Random) -> list[str]:
    """Return what comes before the sentence, the sentence as it is laid out, and what comes after it."""
    opening, leader, closing = random.choice(
        next(styles for pattern, styles in SYNTAXES.items() if re.search(pattern, file.path))
    )
    lines = text.split("\n")
    if random.random() < 0.5:
        width = random.randint(66, 100)
        lines = [part for line in lines for part in textwrap.wrap(line, width)]
    cut = file.text.find("\n", random.randrange(len(file.text))) + 1
    head = "\n".join(file.text[max(cut - 400, 0) : cut].split("\n")[-CONTEXT_LINES:])
    tail = "\n".join(file.text[cut : cut + 300].split("\n")[:CONTEXT_LINES])
    return _as_shown([head + opening + leader, f"\n{leader}".join(lines), f"{closing}\n{tail}"], random)
