"""Downloads a source package with its ecosystem's own tool, and so from whatever registry that is set to."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

ARCHIVES = (".tar.gz", ".tgz", ".crate", ".tar.xz", ".tar.bz2", ".zip", ".jar")


def _run(folder: Path, *command: str, **variables: str) -> str:
    return subprocess.run(
        command, cwd=folder, env=os.environ | variables, check=True, capture_output=True, text=True
    ).stdout


def _pypi(name: str, version: str, folder: Path) -> None:
    # pip reads a source distribution's metadata with its build backend, which requirements.txt installs.
    options = ("--no-deps", "--no-binary", name, "--no-build-isolation", "--disable-pip-version-check")
    _run(folder, sys.executable, "-m", "pip", "download", *options, f"{name}=={version}")


def _npm(name: str, version: str, folder: Path) -> None:
    _run(folder, "npm", "pack", "--ignore-scripts", f"{name}@{version}")


def _go(name: str, version: str, folder: Path) -> None:
    module = json.loads(_run(folder, "go", "mod", "download", "-json", f"{name}@{version}"))
    shutil.copy(module["Zip"], folder)


def _crates(name: str, version: str, folder: Path) -> None:
    _run(folder, "cargo", "info", f"{name}@{version}")
    home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
    shutil.copy(next(home.glob(f"registry/cache/*/{name}-{version}.crate")), folder)


def _maven(name: str, version: str, folder: Path) -> None:
    goal = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy"
    options = (f"-Dartifact={name}:{version}:jar:sources", f"-DoutputDirectory={folder}")
    _run(folder, "mvn", "--batch-mode", goal, *options, MAVEN_OPTS="-XX:TieredStopAtLevel=1")


@cache
def _apt_options(state: Path) -> tuple[str, ...]:
    """Index the source packages of the machine's own Debian mirrors, without changing its settings."""
    for part in ("sources", "lists/partial"):
        (state / part).mkdir(parents=True, exist_ok=True)
    sources = Path("/etc/apt/sources.list.d/debian.sources").read_text()
    (state / "sources/debian.sources").write_text(re.sub(r"(?m)^Types:.*", "Types: deb-src", sources))
    options = (
        f"-oDir::Etc::SourceParts={state}/sources",
        "-oDir::Etc::SourceList=/dev/null",
        f"-oDir::State::Lists={state}/lists",
        f"-oDir::Cache={state}",
    )
    _run(state, "apt-get", *options, "update")
    return options


def _debian(name: str, version: str, folder: Path) -> None:
    # Mirrors drop a revision once it is patched, so the pin is a release and not a version number.
    options = _apt_options(folder.parent / "apt")
    _run(folder, "apt-get", *options, "source", "--download-only", f"{name}/{version}")


FETCHERS: dict[str, Callable[[str, str, Path], None]] = {
    "pypi": _pypi,
    "npm": _npm,
    "go": _go,
    "crates": _crates,
    "maven": _maven,
    "debian": _debian,
}


def fetch(ecosystem: str, name: str, version: str, downloads: Path) -> list[Path]:
    """Return a release's archives, downloading them unless an earlier run finished doing so."""
    folder = downloads / re.sub(r"[^\w.-]", "_", f"{ecosystem}-{name}-{version}")
    if not (folder / "complete").exists():
        folder.mkdir(parents=True, exist_ok=True)
        FETCHERS[ecosystem](name, version, folder)
        (folder / "complete").touch()
    return sorted(path for path in folder.iterdir() if path.name.endswith(ARCHIVES))
