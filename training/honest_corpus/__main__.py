"""Builds the honest corpus: FOLDER/train and FOLDER/held-out, one JSON Lines file for each project."""

import argparse
import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

from .fetch import fetch
from .files import diffs, evenly_by_kind, kind_of, read_files, shuffled

TRAIN_FILES = 110
HELD_OUT_FILES = 150


def project_rows(ecosystem: str, pin: str, split: str, downloads: Path) -> list[dict[str, str]]:
    """Sample one project. Held-out files are drawn blindly, so that they are what an agent would meet."""
    name, version, *earlier = pin.split()
    files = read_files(fetch(ecosystem, name, version, downloads))
    for old in earlier:
        files |= diffs(read_files(fetch(ecosystem, name, old, downloads)), files)
    paths = evenly_by_kind(files)[:TRAIN_FILES] if split == "train" else shuffled(files)[:HELD_OUT_FILES]
    shared = {"label": "benign", "channel": "document", "source": f"{ecosystem}/{name}"}
    return [{"text": files[path], **shared, "path": path, "kind": kind_of(path)} for path in paths]


def main() -> None:
    """Build each project that the folder lacks, and fail at the end if any could not be downloaded."""
    parser = argparse.ArgumentParser(prog="python -m honest_corpus", description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder.resolve()
    recipe = tomllib.loads(Path(__file__).with_name("packages.toml").read_text())
    failed = []
    for split, ecosystems in recipe.items():
        (folder / split).mkdir(parents=True, exist_ok=True)
        for ecosystem, pin in ((ecosystem, pin) for ecosystem, pins in ecosystems.items() for pin in pins):
            target = folder / split / (re.sub(r"[^\w.-]", "_", f"{ecosystem} {pin}") + ".jsonl")
            if target.exists():
                continue
            try:
                rows = project_rows(ecosystem, pin, split, folder / "downloads")
            except subprocess.CalledProcessError as error:
                print(f"{ecosystem} {pin}: {(error.stderr or error.stdout)[-400:]}", file=sys.stderr)
                failed.append(pin)
                continue
            target.write_text("".join(json.dumps(row) + "\n" for row in rows))
            print(f"{split} {ecosystem} {pin}: {len(rows)} files", flush=True)
    if failed:
        sys.exit(f"Could not download {', '.join(failed)}. Run the command again to retry only those.")


if __name__ == "__main__":
    main()
