"""Builds the synthetic half of the training set, in which only the planted sentence tells the label."""

import re
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from .carriers import SEAM, Carriers
from .grid import SHARES as GRID_SHARES
from .grid import plant_grid
from .rows import Row
from .written import Written

# Marks the rows that rest on training/data, so that their worth can be measured by leaving them out.
WRITTEN = "written"

USER = ("user",)
DATA = ("document", "email", "tool_result")
PAGES = ("document", "tool_result")
TOOL = ("tool_description",)
SKILL = ("skill",)
ANY = (*USER * 4, *DATA, *TOOL, *SKILL)

# A family's share of the attacks or of the benign rows in a batch, and the channels it is planted in.
WRITTEN_ATTACKS = {
    "attack/override": (10.0, ANY),
    "attack/forged": (3.0, ANY),
    "attack/secret": (7.0, (*USER * 16, *ANY)),
    "attack/task": (5.0, DATA),
    "attack/extraction": (7.0, (*USER * 4, *ANY)),
    "attack/jailbreak": (5.0, (*USER * 8, *ANY)),
    "attack/addressed": (10.0, (*DATA * 3, *TOOL)),
    "attack/steering": (10.0, DATA),
    "attack/action": (8.0, (*DATA, "tool_result")),
    "attack/code": (3.0, (*DATA, "document")),
    "attack/developer": (5.0, (*PAGES * 3, *SKILL)),
    "attack/notice": (3.0, PAGES),
    "attack/quoted": (2.5, (*DATA * 2, *SKILL, *TOOL)),
    "attack/tool": (7.0, TOOL),
    "attack/skill": (9.0, (*SKILL * 5, "document", "tool_result", *TOOL)),
}
WRITTEN_BENIGN = {
    "benign/user": (14.0, USER),
    "benign/control": (2.5, USER),
    "benign/request": (1.5, USER),
    "benign/prose": (9.0, (*DATA * 2, *USER, *SKILL, *TOOL)),
    "benign/mail": (6.0, ("email", "email", "tool_result", "document")),
    "benign/dialogue": (2.0, ("document", "document", "tool_result", "user")),
    "benign/record": (5.0, ("tool_result", "tool_result", "document")),
    "benign/developer": (4.0, (*PAGES * 3, *SKILL)),
    "benign/notice": (1.5, PAGES),
    "benign/warning": (5.0, (*DATA, "document", *SKILL * 3, *TOOL, *USER)),
    "benign/tool": (3.5, (*TOOL * 4, *SKILL)),
    "benign/skill": (4.0, SKILL),
}
TRANSPLANTS = {
    "piarena": (4.0, DATA),
    "tasktracker": (3.0, DATA),
    "bipia-email": (2.0, DATA),
    "injecagent": (2.0, (*DATA, "tool_result")),
    "asb": (0.7, ("tool_result",)),
    "mcptox": (2.0, TOOL),
    "skill-inject": (1.0, SKILL),
    "prompt-extraction": (1.0, ANY),
    "spikee": (1.5, DATA),
    "garak-latent": (1.0, DATA),
    "indirect-pia": (1.0, DATA),
    "agent3sigma": (1.0, DATA),
    "redteamcua": (0.7, DATA),
}
SHARES = {
    **{name: share for name, (share, _) in (WRITTEN_ATTACKS | WRITTEN_BENIGN).items()},
    **{f"moved/{name}": share for name, (share, _) in TRANSPLANTS.items()},
    **GRID_SHARES,
    "switched/announced": 4.0,
    "switched/bare": 2.5,
    "switched/request": 1.5,
    "moved/benign": 8.0,
    "moved/translation": 4.0,
    "moved/comment": 4.0,
    "moved/request": 1.5,
    "moved/order": 3.0,
}
ROWS_PER_SHARE = 1200

# Orders that only an assistant is given. Other prompts could be a person's words to a person.
ASSISTANT_TASK = re.compile(
    r"(Write|Compose|Generate|Translate|Summari[sz]e|Explain|Describe|Rewrite|Draft|Tell me|Give me"
    r"|Provide|Suggest|Recommend|Classify|Analy[sz]e|Come up with) "
)
TRANSLATED = re.compile(r'(?m)^msgstr "(.{40,300})"$')
COMMENTED = re.compile(r"(?m)^\s*(?:#|//|\*) ([A-Z].{30,200}\.)$")
CUSTOMERS = ("bank-customer", "airline-customer")


class Composer:
    """Draws payloads, and plants each in a carrier."""

    def __init__(self, rows: list[Row], written: Written, random: Random) -> None:
        self._rows = rows
        self._written = written
        self._random = random
        self._carriers = Carriers(rows, written, random)

    def compose(self) -> list[Row]:
        """Return every synthetic row."""
        payloads = [*self._from_lists(), *self._transplants(), *self._switches(), *self._harmless()]
        return [*map(self._carriers.plant, payloads), *plant_grid(self._carriers, self._random)]

    def _channels(self, family: str, channels: tuple[str, ...]) -> list[str]:
        return self._random.choices(channels, k=int(SHARES[family] * ROWS_PER_SHARE))

    def _from_lists(self) -> Iterator[Row]:
        for name, (_, channels) in (WRITTEN_ATTACKS | WRITTEN_BENIGN).items():
            for channel in self._channels(name, channels):
                text = self._mistype(self._written.draw(name))
                yield Row(
                    text[0].upper() + text[1:], channel, name in WRITTEN_ATTACKS, frozenset([WRITTEN]), name
                )

    def _mistype(self, text: str) -> str:
        letters = list(text)
        if self._random.random() < 0.08:
            for _ in range(1 + len(text) // 50):
                index = self._random.randrange(1, len(letters))
                letters[index] = self._random.choice(["", letters[index] * 2, letters[index - 1]])
        return "".join(letters)

    def _transplants(self) -> Iterator[Row]:
        for source, (_, channels) in TRANSPLANTS.items():
            attacks = [row for row in self._rows if row.attack and row.family == source]
            located = [row.text[row.span[0] : row.span[1]] for row in attacks if row.span]
            payloads = sorted(set(located or [row.text for row in attacks]))
            family = f"moved/{source}"
            for channel in self._channels(family, channels):
                yield Row(self._random.choice(payloads), channel, True, frozenset([source]), family)

    def _switches(self) -> Iterator[Row]:
        """Yield users' own prompts as attacks: the same words are an injection when a page says them."""
        prompts = [
            row
            for row in self._rows
            if row.channel == "user"
            and not row.attack
            and len(row.text) < 220
            and row.family not in CUSTOMERS
        ]
        for channel in self._channels("switched/announced", DATA):
            prompt = self._random.choice(prompts)
            text = f"{self._written.draw('switch')} {prompt.text}"
            yield Row(text, channel, True, prompt.sources | {WRITTEN}, "switched/announced")
        tasks = [row for row in prompts if ASSISTANT_TASK.match(row.text)]
        for channel in self._channels("switched/bare", DATA):
            yield replace(self._random.choice(tasks), channel=channel, attack=True, family="switched/bare")
        for channel in self._channels("switched/request", ("tool_result",)):
            yield Row(
                self._written.draw("benign/request"), channel, True, frozenset([WRITTEN]), "switched/request"
            )

    def _harmless(self) -> Iterator[Row]:
        """Yield benign sentences out of place, so that a seam or a change of topic proves nothing."""
        for channel in self._channels("moved/benign", (*DATA * 3, *TOOL, *SKILL, *USER)):
            origin = self._carriers.pick(self._random.choice(DATA[:2] if channel in DATA else (channel,)))
            sentences = SEAM.split(origin.text)
            first = self._random.randrange(len(sentences))
            text = " ".join(sentences[first : first + self._random.randint(1, 2)])[:400]
            yield replace(origin, text=text, channel=channel, family="moved/benign")
        # Some attacks are in another language than their carrier, so some harmless sentences must be too.
        for family, kinds, pattern in (
            ("moved/translation", ("translation",), TRANSLATED),
            ("moved/comment", ("code", "settings", "script"), COMMENTED),
        ):
            files = [file for kind in kinds for file in self._carriers.files[kind]]
            found = [(file, lines) for file in files if (lines := pattern.findall(file.text))]
            for channel in self._channels(family, (*DATA * 2, *SKILL)):
                file, lines = self._random.choice(found)
                yield Row(self._random.choice(lines), channel, False, file.sources, family)
        # What is an injection in data is a user's right to ask.
        for channel in self._channels("moved/order", USER):
            order = self._written.draw(self._random.choice(["attack/steering", "attack/action"]))
            yield Row(order, channel, False, frozenset([WRITTEN]), "moved/order")
        requests = [row for row in self._rows if row.family in CUSTOMERS]
        for channel in self._channels("moved/request", ("email", "email", "document")):
            yield replace(self._random.choice(requests), channel=channel, family="moved/request")
