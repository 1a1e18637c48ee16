"""Chooses the word pieces: common whole words first, then the encoder's own commonest pieces."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

SIZE = 54_000
# Words of the honest corpus that fewer projects use are their own jargon.
LEAST_PROJECTS = 8
OPENING = "▁"
MAX_PIECE = 18

# The shapes of src/detectors/model/vocabulary.ts, in order, each as a word that resembles it.
SHAPES = ("", "", "?", "12", "a1b2", "website", "email address")

SCRIPTS = (
    *("LATIN", "CYRILLIC", "GREEK", "ARABIC", "HEBREW", "DEVANAGARI"),
    *("THAI", "HANGUL", "HIRAGANA", "KATAKANA", "CJK"),
)
UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
WORD = re.compile(r"(?:[^\W\d_\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]|[\u0900-\u0963])+")
SYMBOLS = "!\"#$%&'()*+,-./:;<=>?@[]^_`{|}~¿¡«»•–—…€£→。，、：！？「」（）؟،।"


def _usable(spelling: str) -> bool:
    return 0 < len(spelling) <= MAX_PIECE and all(
        unicodedata.category(letter)[0] in "LM" and unicodedata.name(letter, "").startswith(SCRIPTS)
        for letter in spelling
    )


def _words(texts: Iterable[str], least: int) -> list[str]:
    counts = Counter(word for text in texts for word in sorted(set(WORD.findall(text.lower()))))
    return [OPENING + word for word, count in counts.most_common() if count >= least and _usable(word)]


def _encoder_pieces(encoder: Path) -> list[str]:
    scored = json.loads((encoder / "tokenizer.json").read_text(encoding="utf-8"))["model"]["vocab"]
    pieces = [piece.lower() for piece, _ in sorted(scored, key=lambda entry: -entry[1])]
    pieces = [piece.lstrip(OPENING) if UNSPACED.search(piece) else piece for piece in pieces]
    return [piece for piece in pieces if _usable(piece.removeprefix(OPENING))]


def choose_pieces(
    benign: Iterable[str], projects: Iterable[str], written: Iterable[str], encoder: Path
) -> list[str]:
    """List the pieces in token order. No benchmark's attack has a say, nor the grid: none can leak."""
    inherited = _encoder_pieces(encoder)
    letters = [piece for piece in inherited[:90_000] if len(piece.removeprefix(OPENING)) == 1]
    symbols = [OPENING + symbol for symbol in SYMBOLS]
    words = [*_words(benign, 8), *_words(projects, LEAST_PROJECTS), *_words(written, 1)]
    ranked = [*symbols, *words, *letters, *inherited]
    return [*SHAPES, *dict.fromkeys(ranked)][:SIZE]
