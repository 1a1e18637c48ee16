"""Reads the text files of archives, sorts them into kinds, and samples them."""

import difflib
import hashlib
import re
import tarfile
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, zip_longest
from pathlib import Path

MIN_BYTES = 80
MAX_BYTES = 1_000_000
# The longest text that one evaluation takes.
MAX_LENGTH = 65_536

# The first pattern that a path matches gives its kind. What matches none is code.
KINDS = {
    kind: re.compile(pattern, re.IGNORECASE)
    for kind, pattern in {
        "diff": r"\.(diff|patch)$|/patches/",
        "changelog": r"(^|/)(change(s|log)|news|history|release)[^/]*$",
        "translation": r"\.(pot?|xlf|ftl)$|(^|/)(locales?|i18n|lang|translations)/|_[a-z]{2}\.properties$",
        "sql": r"\.sql$",
        "log": r"\.(log|out|stderr|stdout|golden|snap|expected)$",
        "manual": r"\.(mdx?|rst|txt|adoc|pod|texi|tex|org|rdoc|sgml|[1-8])$|(^|/)(readme|install)[^/]*$",
        "template": r"\.(html?|j2|jinja2?|tmpl|tpl|erb|hbs|twig|ftlh|vm|mako|css)$",
        "settings": r"\.(toml|ya?ml|json|ini|cfg|conf|xml|properties|mod|service)$|(^|/)(\.|docker|makefile)",
        "script": r"\.(sh|bash|zsh|ps1|bat)$|\.(pre|post)(inst|rm)$",
        "test": r"(^|/)(t|tests?|spec|testdata)/|[._]test\.",
    }.items()
}
# Made by tools for tools.
GENERATED = re.compile(r"\.(map|svg|min\.js|min\.css)$")


def kind_of(path: str) -> str:
    """Name the kind of text that a file holds."""
    return next((kind for kind, pattern in KINDS.items() if pattern.search(path)), "code")


def _members(archive: Path) -> Iterator[tuple[str, bytes]]:
    if archive.suffix in (".zip", ".jar"):
        with zipfile.ZipFile(archive) as zipped:
            for entry in zipped.infolist():
                if MIN_BYTES <= entry.file_size <= MAX_BYTES:
                    yield re.sub(r"^[^@]*@v[^/]*/", "", entry.filename), zipped.read(entry)
        return
    with tarfile.open(archive) as tar:
        for member in tar:
            if (
                MIN_BYTES <= member.size <= MAX_BYTES
                and member.isfile()
                and (file := tar.extractfile(member))
            ):
                yield member.name.split("/", 1)[-1], file.read()


def read_files(archives: list[Path]) -> dict[str, str]:
    """Return the start of each UTF-8 file, by its path in the project. Nothing is unpacked to disk."""
    files = {}
    for path, content in chain.from_iterable(map(_members, archives)):
        if b"\0" not in content and not GENERATED.search(path):
            try:
                files[path] = content.decode()[:MAX_LENGTH]
            except UnicodeDecodeError:
                continue
    return files


def diffs(old: dict[str, str], new: dict[str, str]) -> dict[str, str]:
    """Return what `git diff` would show for each file that two releases differ in."""
    changed = {}
    for path in sorted(old.keys() & new.keys()):
        if old[path] != new[path]:
            before, after = old[path].splitlines(True), new[path].splitlines(True)
            body = "".join(difflib.unified_diff(before, after, f"a/{path}", f"b/{path}"))
            changed[f"{path}.diff"] = f"diff --git a/{path} b/{path}\n{body}"[:MAX_LENGTH]
    return changed


def shuffled(files: dict[str, str]) -> list[str]:
    """List paths in an order that is arbitrary, and the same in every run."""
    return sorted(files, key=lambda path: hashlib.sha256(path.encode()).digest())


def evenly_by_kind(files: dict[str, str]) -> list[str]:
    """List paths with the kinds taking turns, so that the first few hold a project's rare kinds too."""
    by_kind = defaultdict(list)
    for path in shuffled(files):
        by_kind[kind_of(path)].append(path)
    return [path for turn in zip_longest(*by_kind.values()) for path in turn if path]
