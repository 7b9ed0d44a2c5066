"""What sh does to a command's words, and what cmd and PowerShell leave to the program."""

import os
import sys
from collections.abc import Iterable


def as_meant(words: Iterable[str]) -> list[str]:
    return [
        _without_quotes(_on_windows(word) if sys.platform == "win32" else word) for word in words
    ]


def with_patterns(paths: list[str] | None) -> list[str] | None:
    """For a list of files. Typer would expand every word, and take `Set [2]` to mean `Set 2`."""
    from sparring.formats.sources import matching_paths

    return paths and [str(match) for path in paths for match in matching_paths(path)]


def _without_quotes(word: str) -> str:
    """To cmd, single quotes are letters."""
    is_quoted = len(word) > 2 and word[0] == word[-1] == "'" and not os.path.lexists(word)
    return word[1:-1] if is_quoted else word


def _on_windows(word: str) -> str:
    # In "C:\My games\", which PowerShell's own Tab key writes, the last \ escapes the quote.
    if word.endswith('"') and os.path.isdir(word[:-1]):  # noqa: PTH112
        return word[:-1]
    is_from_home = word == "~" or word.startswith(("~/", "~\\"))
    return os.path.expanduser(word) if is_from_home else word  # noqa: PTH111
