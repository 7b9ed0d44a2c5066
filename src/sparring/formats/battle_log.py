"""The battle log of Thunputtarakul and Kotrajaras (section 2.1), read and written.

Frame Data no: 00001
P1:Ani=002,X=120,Y=40,bullet=0,damage=0,HP=90
P2:Ani=002,X=240,Y=40,bullet=0,damage=0,HP=90
"""

import io
import re
from array import array
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.formats.cells import may_be_cut, number_cells, projectile_columns
from sparring.game.program import LARGEST
from sparring.game.recording import Fighter, Recording, fingerprint
from sparring.support.errors import FileError
from sparring.support.text import counted, decode, excerpt, is_filler

MAX_FRAMES = 2_000_000
MAX_KEYS = 64
MAX_VALUES = 50_000_000
"""Frames times the keys of all fighters, present in them or not."""
_PAPER_KEYS = {
    "state": "Ani", "x": "X", "y": "Y", "bullet": "bullet", "damage": "damage", "health": "HP",
}  # fmt: skip
_COLUMN_NAMES = {key.lower(): column for column, key in _PAPER_KEYS.items()}
_HEADING = re.compile(r"frame\s*data\s*no\s*[:.]?\s*(-?[0-9]{1,9})$", re.IGNORECASE)
_HEADINGS = re.compile(r"^[ \t]*+frame\s*data\s*no", re.IGNORECASE | re.MULTILINE)
_FIGHTER = re.compile(r"p\s*([1-8])\s*:(.*)", re.IGNORECASE)
_KEY = re.compile(r"[a-z][a-z0-9_]{0,39}")
# A comma before a digit is a decimal comma, as no key starts with a digit.
_SEPARATOR = re.compile(r"[;\t]|,(?![0-9])|(?<=[0-9]) +(?=[A-Za-z])")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")


def looks_like_log(head: bytes) -> bool:
    return any(_HEADING.match(line.strip()) for line in decode(head).split("\n"))


class _Side:
    """One port's lines so far. Every line must have the keys of the first."""

    def __init__(self, keys: list[str]) -> None:
        if "state" not in keys:
            raise ValueError("it has no Ani")
        if len(keys) > MAX_KEYS:
            raise ValueError(f"it has over {MAX_KEYS} values")
        self.keys = keys
        self.rows = array("i")
        self.values = array("d")

    def add(self, row: int, values: dict[str, float]) -> None:
        if self.rows and self.rows[-1] == row:
            raise ValueError("this fighter is in the frame twice")
        if odd := values.keys() ^ self.keys:
            key = min(odd)
            problem = "is missing" if key in self.keys else "is not on this fighter's first line"
            raise ValueError(f"{_PAPER_KEYS.get(key, key)} {problem}")
        self.rows.append(row)
        self.values.extend(values[key] for key in self.keys)

    def fighter(self, port: int, frames: int) -> tuple[Fighter, NDArray[Any] | None]:
        """The fighter in the first `frames` rows, and their bullet column."""
        rows = np.array(self.rows)
        table = np.zeros((len(self.keys), frames + 1))
        table[:, rows] = np.reshape(self.values, (len(rows), -1)).T
        columns = {
            key: column.astype(np.int32) if (column == np.rint(column)).all() else column
            for key, column in zip(self.keys, table[:, :frames], strict=True)
        }
        bullets = columns.pop("bullet", None)
        inputs = {"pad": columns.pop("pad").astype(np.int32)} if "pad" in columns else {}
        return Fighter(port, np.isin(np.arange(frames), rows), columns, inputs), bullets


def parse_log(content: bytes, file: str) -> Recording:
    numbers = array("i")
    sides: dict[int, _Side] = {}
    warnings: list[str] = []
    text, cut_off = decode(content), False
    _check_size(text, file)
    for line_number, raw_line in enumerate(io.StringIO(text), 1):
        line = raw_line.strip()
        try:
            if not raw_line.endswith("\n") and _ends_within_a_number(text, raw_line):
                raise ValueError("its last number is cut")
            if heading := _HEADING.match(line):
                numbers.append(int(heading[1]))
            elif numbers and not is_filler(line):
                _add_line(sides, len(numbers) - 1, line)
            elif _FIGHTER.match(line) and "=" in line:
                raise ValueError("a fighter comes before the first 'Frame Data no:' line")
        except ValueError as error:
            if raw_line.endswith("\n") or len(numbers) < 2:
                place = f"line {line_number}"
                detail = f"{error}: {excerpt(line)}"
                raise FileError(file, "damaged battle log", detail, place) from error
            cut_off = True

    last = len(numbers) - 1
    in_last = [side.rows[-1] == last for side in sides.values() if side.rows[-1] >= last - 1]
    if last > 0 and not (in_last and all(in_last)):
        numbers.pop()
        cut_off = True
    if cut_off:
        warnings.append(f"cut off; read up to frame {numbers[-1]}")
    if len(numbers) * sum(len(side.keys) for side in sides.values()) > MAX_VALUES:
        raise FileError(file, "too large", f"the limit is {MAX_VALUES:,} values")
    if not sides:
        raise FileError(file, "a battle log with no fighters")
    return _assemble(file, np.array(numbers, np.int32), sides, warnings)


def _check_size(text: str, file: str) -> None:
    """At once, as parsing up to a limit takes most of a minute."""
    has_room = text.count("\n") >= MAX_FRAMES
    if has_room and next(islice(_HEADINGS.finditer(text), MAX_FRAMES, None), None):
        raise FileError(file, "too large", f"the limit is {MAX_FRAMES:,} frames")
    if text.count("=") > MAX_VALUES:
        raise FileError(file, "too large", f"the limit is {MAX_VALUES:,} values")


def _ends_within_a_number(text: str, last_line: str) -> bool:
    """Going by the same fighter's line in the frame before."""
    fighter, colon, _ = last_line.partition(":")
    start = text.rfind(f"\n{fighter}{colon}", 0, -len(last_line) - 1)
    if start < 0 or "=" not in last_line:
        return False
    earlier = text[start + 1 : text.index("\n", start + 1)]
    return may_be_cut(last_line.rpartition("=")[2], earlier.rpartition("=")[2].strip())


def _add_line(sides: dict[int, _Side], row: int, line: str) -> None:
    match = _FIGHTER.match(line)
    if not match:
        raise ValueError("expected 'Frame Data no:' or a fighter such as 'P1:'")
    values = {}
    for pair in filter(str.strip, _SEPARATOR.split(match[2])):
        key, _, text = (part.strip() for part in pair.partition("="))
        column = _COLUMN_NAMES.get(key.lower(), key.lower())
        if not _KEY.fullmatch(column) or column in values or column in ("frame", "port"):
            raise ValueError(f"{excerpt(key)} is repeated or cannot be a key")
        values[column] = _number(key, text)
    if not values.get("state", 0.0).is_integer():
        raise ValueError("Ani is not a whole number")
    port = int(match[1])
    if port not in sides:
        sides[port] = _Side(list(values))
    sides[port].add(row, values)


def _number(key: str, text: str) -> float:
    if _THOUSANDS.fullmatch(text):
        raise ValueError(f"the comma in {key} may mark thousands or decimals")
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        raise ValueError(f"{key} is not a number") from None
    if not abs(value) <= LARGEST:
        raise ValueError(f"{key} is out of range")
    return value


def _assemble(
    file: str, frames: NDArray[np.int32], sides: dict[int, _Side], warnings: list[str]
) -> Recording:
    built = [sides[port].fighter(port, len(frames)) for port in sorted(sides)]
    fighters = tuple(fighter for fighter, _ in built if fighter.present.any())
    bullets = {fighter.port: column for fighter, column in built if column is not None}
    is_playing = np.any(
        [fighter.present for fighter, _ in built], axis=0
    )  # an empty frame parts rounds
    if len(jumps := np.flatnonzero((np.diff(frames) != 1) & is_playing[:-1])):
        warnings.append(
            f"its frame numbers jump in {counted(len(jumps), 'place')}, first from "
            f"{frames[jumps[0]]} to {frames[jumps[0] + 1]}; it is read as continuous play"
        )
    projectiles = None
    if bullets:
        positions = np.column_stack(list(bullets.values()))
        rows, side = np.nonzero(positions)
        projectiles = {"row": rows, "x": positions[rows, side], "owner": np.array([*bullets])[side]}
    return Recording(
        file=file,
        frames=frames,
        fighters=fighters,
        fingerprint=fingerprint(fighters, len(frames)),
        projectiles=projectiles,
        warnings=tuple(warnings),
    )


def log_lines(recording: Recording) -> Iterator[str]:
    """The paper's keys that the recording has, in the paper's order, then its other columns."""
    sides = [(fighter, _fighter_lines(recording, fighter)) for fighter in recording.fighters]
    for row, number in enumerate(recording.frames.tolist()):
        yield f"Frame Data no: {number:05d}\n"
        for fighter, lines in sides:
            line = next(lines)
            if fighter.present[row]:
                yield line


def _fighter_lines(recording: Recording, fighter: Fighter) -> Iterator[str]:
    columns = {**fighter.columns, **{n: c for n, c in fighter.inputs.items() if n == "pad"}}
    if projectiles := projectile_columns(recording, fighter.port):
        columns["bullet"] = np.nan_to_num(projectiles["projectile_x"])
    names = [name for name in {**_PAPER_KEYS, **columns} if name in columns]
    keys = [_PAPER_KEYS.get(name, name) for name in names[1:]]
    for state, *cells in zip(*(number_cells(columns[name]) for name in names), strict=True):
        pairs = "".join(f",{key}={cell or 0}" for key, cell in zip(keys, cells, strict=True))
        yield f"P{fighter.port}:Ani={state.zfill(3)}{pairs}\n"
