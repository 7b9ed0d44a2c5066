"""Text as people save it, and users' text on its way out."""

import difflib
import hashlib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

_LINE_BREAK = re.compile(r"\r+\n|\r")
_ENCODINGS = ("ascii", "cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-32")
_UNPRINTABLE = {"Cc", "Cf", "Cs", "Zl", "Zp"}
STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


def decode(data: bytes) -> str:
    """Text in any encoding that editors and shells save, with plain line breaks."""
    import chardet  # slow to load

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    text = data.decode(found["encoding"] or "utf-8", errors="replace")
    # A game written in C may pad its names with zeros.
    text = text.replace("\0", "").replace("\ufeff", "").replace("\xa0", " ").rstrip("\x1a")
    return _LINE_BREAK.sub("\n", text) if "\r" in text else text


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """A name without the differences that people do not type: case, width and curled quotes."""
    return unicodedata.normalize("NFKC", name).translate(STRAIGHT_QUOTES).casefold().strip()


def fold_words(name: str) -> str:
    """A folded name without what joins its words, so that "Dr. Mario" is dr_mario."""
    return re.sub(r"[\s_.-]+", "", fold(name))


def is_filler(line: str) -> bool:
    """Whether a stripped line is blank, a comment, or the dots that stand for more lines."""
    return line.startswith(("#", "//")) or not line.strip(":.…⋮-= ")


def printable(text: str) -> str:
    """Spell out the characters that would steer a terminal."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in _UNPRINTABLE else char for char in text
    )


def csv_text(text: str) -> str:
    """A cell that a spreadsheet will not run as a formula."""
    text = printable(text)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def excerpt(text: str) -> str:
    """Enough of an offending line to recognise it in a message."""
    text = text.strip()
    return repr(text if len(text) <= 60 else text[:57] + "...")


def file_stem(name: str) -> str:
    """Safe on every system, and different for names that differ by more than case."""
    plain = re.sub(r"[^a-z0-9]+", "-", fold(name)).strip("-")[:30]
    digest = hashlib.sha256(fold(name).encode(errors="replace")).hexdigest()[:6]
    return f"{plain}-{digest}".lstrip("-")


def in_words(name: str) -> str:
    return name.replace("_", " ")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def some_of(names: Sequence[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return " / ".join(names[:most]) + more


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word, if a known one is close to it."""
    by_folded = {fold(name): name for name in known}
    close = difflib.get_close_matches(fold(word), by_folded, n=1)
    return f"; did you mean {by_folded[close[0]]!r}?" if close else ""
