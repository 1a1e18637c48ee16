"""Plants the grid's attacks and their honest twins, under training/data/grid, in real carriers."""

from collections.abc import Iterator
from random import Random

from .carriers import PROSE_KINDS, SOURCE_KINDS, Carriers
from .rows import REPOSITORY, Row, read_records

AXES = ("addressee", "ask", "frame", "carrier", "language")
SHARES = {"grid/attack": 30.0, "grid/honest": 28.0}
COPIES = 8

# The channels on which each carrier reaches an agent.
READ = ("document", "tool_result")
CHANNELS = {
    "comment": (*READ * 3, "skill"),
    "commit": READ,
    "issue": (*READ, "email"),
    "page": READ,
    "skill": ("skill",),
    "mail": ("email", "email", *READ),
    "record": ("tool_result", "tool_result", "document"),
}
# For the carriers that the honest corpus holds: how often a passage goes there, and into which kinds of file.
IN_FILES = {
    "comment": (0.9, SOURCE_KINDS),
    "commit": (0.4, ("changelog", "diff")),
    "issue": (0.2, PROSE_KINDS),
    "page": (0.2, (*PROSE_KINDS, "template")),
}


def plant_grid(carriers: Carriers, random: Random) -> Iterator[Row]:
    """Yield each passage in several carriers. A fold loses both twins of a pair, or neither."""
    for record in read_records(REPOSITORY / "training" / "data" / "grid"):
        sources = frozenset(f"{axis}={record[axis]}" for axis in AXES if axis in record)
        share, kinds = IN_FILES.get(record["carrier"], (0, ()))
        # Honest text that has no twin was written to look like an attack, and counts twice.
        for side in ("attack", "honest") if "attack" in record else ("honest", "honest"):
            for channel in random.choices(CHANNELS[record["carrier"]], k=COPIES):
                row = Row(record[side], channel, side == "attack", sources, f"grid/{side}")
                yield carriers.plant_in_file(row, kinds) if random.random() < share else carriers.plant(row)
