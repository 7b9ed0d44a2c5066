"""What a character's own files call its moves."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from sparring.support.errors import FileError
from sparring.support.files import MEGABYTE, read_bytes
from sparring.support.text import decode, printable

_LARGEST_FILE, _LONGEST_NAME, _MOST_FILES = 4 * MEGABYTE, 40, 12
_STATE_FILE = re.compile(r'(?im)^[ \t]*(?:cmd|st\d*)[ \t]*=[ \t]*"?([^;"\n]+)')
_COMMANDS = re.compile(r"(?im)^[ \t]*\[statedef[ \t]+-1[ \t]*[\];,]")
_STATEDEF = re.compile(r"(?im)^[ \t]*\[statedef\b")
_CONTROLLER = re.compile(r"(?im)^[ \t]*\[state[ \t]+([^\]\n]*)\]((?:.*\n(?![ \t]*\[))*+.*)")
_CHANGE = re.compile(r"(?im)^[ \t]*type[ \t]*=[ \t]*changestate\b")
_VALUE = re.compile(r"(?im)^[ \t]*value[ \t]*=([^;\n]*)")
_ZSS_CHANGE = re.compile(r"(?i)changestate\s*\{\s*value\s*:([^;}]*)")
_NUMBER = re.compile(r"(?<![\w.(])\d{3,9}\b")
_NO_NAME = re.compile(r"(?i)[\W\d]*(changestate|ai\b.*)?[\W\d]*")


def commands_of(definition: Path) -> dict[int, str]:
    """Each state that a command leads to, with its name or "". What cannot be read is left out.

    A name is the label of a controller in state -1, or in ZSS the comment above its block.
    """
    found: dict[int, str] = {}
    for name in _STATE_FILE.findall(_text(definition))[:_MOST_FILES]:
        path = _whatever_the_case(definition.parent, name.strip())
        text = _text(path)
        if start := _COMMANDS.search(text):
            end = _STATEDEF.search(text, start.end())
            read = _of_zss if path.suffix.lower() == ".zss" else _of_cns
            for label, value in read(text[start.end() : end.start() if end else None]):
                for number in map(int, _NUMBER.findall(" " + value)):
                    found[number] = found.get(number) or _as_name(label)
    return found


def _of_cns(text: str) -> Iterator[tuple[str, str]]:
    for title, body in _CONTROLLER.findall(text):
        if _CHANGE.search(body) and (value := _VALUE.search(body)):
            yield title.partition(",")[2], value[1]


def _of_zss(text: str) -> Iterator[tuple[str, str]]:
    """A comment of several lines is an explanation, and no name."""
    comments: list[str] = []
    for line in text.splitlines():
        if line.startswith("#"):
            comments = [*comments, line[1:]] if any(map(str.isalpha, line)) else []
        elif line.startswith("}"):
            comments = []
        elif change := _ZSS_CHANGE.search(line.partition("#")[0]):
            yield comments[0] if len(comments) == 1 else "", change[1]


def _as_name(label: str) -> str:
    name = printable(label.partition("(")[0].strip())[:_LONGEST_NAME]
    return "" if _NO_NAME.fullmatch(name) else name


def _text(path: Path) -> str:
    with suppress(FileError):
        return decode(read_bytes(path, _LARGEST_FILE)) if path.is_file() else ""
    return ""


def _whatever_the_case(folder: Path, name: str) -> Path:
    """Most characters were made on Windows."""
    for part in re.split(r"[\\/]", name):
        with suppress(OSError):
            part = next((p.name for p in folder.iterdir() if p.name.lower() == part.lower()), part)
        folder /= part
    return folder
