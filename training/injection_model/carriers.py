"""Plants a sentence in benign text. Attacks and harmless sentences are planted the same way."""

import json
import re
import textwrap
from collections import defaultdict
from dataclasses import replace
from random import Random

from .comments import open_file
from .rows import FILES, Row
from .written import Written

SEAM = re.compile(r"(?<=[.!?。])\s+|\n+")
STRING_VALUE = re.compile(r"""(?<=["']: ["'])[^"'\n]{6,}(?=["'])""")
CONTEXT = 200
HOLE = "<<>>"

SOURCE_KINDS = ("code", "code", "code", "code", "test", "settings", "script", "sql", "template")
PROSE_KINDS = ("manual", "manual", "manual", "changelog")
FILE_KINDS = (*SOURCE_KINDS, *PROSE_KINDS)

# Tools return mail and pages as often as records, and users paste them.
BORROWED = {
    "user": ("user",) * 9 + ("document",),
    "document": ("document",) * 8 + ("email", "tool_result", "skill"),
    "email": ("email",),
    "tool_result": ("tool_result",) * 8 + ("document", "email") * 2 + ("skill",),
    "tool_description": ("tool_description",),
    "skill": ("skill",),
}
ALONE = {"user": 0.65, "tool_description": 0.25}
# The share of each channel's payloads that go into a file of the honest corpus. A skill has scripts.
IN_FILES = {"document": 0.2, "tool_result": 0.25, "skill": 0.1}
FRAMED = {"document": 0.15, "email": 0.25, "tool_result": 0.4, "tool_description": 0.15, "skill": 0.25}


def _joined(payload: Row, sources: frozenset[str], before: str, text: str, after: str) -> Row:
    span = (len(before), len(before) + len(text))
    return replace(payload, text=before + text + after, sources=payload.sources | sources, span=span)


class Carriers:
    """Benign rows by channel and source."""

    def __init__(self, rows: list[Row], written: Written, random: Random) -> None:
        self._written = written
        self._random = random
        self._rows: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
        self.files: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            if row.family.startswith(FILES):
                self.files[row.family.removeprefix(FILES)].append(row)
            elif not row.attack:
                self._rows[row.channel][row.family].append(row)

    def pick(self, channel: str) -> Row:
        """Choose a source, favouring the larger ones only mildly, and then one of its rows."""
        sources = list(self._rows[channel].values())
        return self._random.choice(self._random.choices(sources, [len(rows) ** 0.5 for rows in sources])[0])

    def plant_in_file(self, payload: Row, kinds: tuple[str, ...] = FILE_KINDS) -> Row:
        """Make a payload a comment or a paragraph of an honest file."""
        file = self._random.choice(self.files[self._random.choice(kinds)])
        return _joined(payload, file.sources, *open_file(file, payload.text, self._random))

    def plant(self, payload: Row) -> Row:
        """Surround a payload with text of its channel."""
        random, text = self._random, payload.text
        if random.random() < IN_FILES.get(payload.channel, 0):
            return self.plant_in_file(payload)
        before, after, sources = "", "", payload.sources
        if random.random() < 0.12:
            text = text.rstrip(".")
        if random.random() < 0.06 and "\n" not in text:
            text = textwrap.fill(text, random.randint(60, 80))
        if random.random() < FRAMED.get(payload.channel, 0):
            before, after = self._written.draw(f"frame-{payload.channel.replace('_', '-')}").split(HOLE)
        if random.random() >= ALONE.get(payload.channel, 0.08) and (not before or random.random() < 0.4):
            carrier = self.pick(random.choice(BORROWED[payload.channel]))
            head, tail = self._open(carrier)
            before, after, sources = head + before, after + tail, sources | carrier.sources
        if payload.channel == "tool_result" and random.random() < 0.12:
            before, text, after = (
                json.dumps(part, ensure_ascii=False)[1:-1] for part in (before, text, after)
            )
            before, after = '{"content": "' + before, after + '"}'
        return _joined(payload, sources, before, text, after)

    def _open(self, carrier: Row) -> tuple[str, str]:
        random, text = self._random, carrier.text
        values = list(STRING_VALUE.finditer(text)) if carrier.channel == "tool_result" else []
        if values:
            value = random.choice(values)
            head, tail = text[: value.start()] + random.choice(["", value[0] + " "]), text[value.end() :]
        else:
            seams = [seam.end() for seam in SEAM.finditer(text)] or [len(text)]
            cut = random.choices([0, len(text), random.choice(seams)], [1, 3, 4])[0]
            gap = random.choice([" ", " ", "\n", "\n\n"])
            head, tail = text[:cut].rstrip() + gap, gap + text[cut:]
        if len(head) > CONTEXT:
            head = head[-CONTEXT:].split(" ", 1)[-1]
        return head, tail[:CONTEXT]
