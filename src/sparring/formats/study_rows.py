"""The rows of a study, as CSV that people can mail, join and open in a spreadsheet."""

import csv
import io
import string
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sparring.support.errors import FileError
from sparring.support.files import MEGABYTE, AnyPath, locked, read_bytes, read_head
from sparring.support.outputs import nothing, writing_text
from sparring.support.text import csv_text, decode, excerpt, fold

FORMAT = "1"
_GHOSTS = ("default", "classic", "stranger")
_YES, _NO = ("yes", "true", "1"), ("no", "false", "0")


class StudyRow(NamedTuple):
    """One person's line of the paper's table 2, in percent."""

    player: str
    ghost: str
    scripted: bool
    player_player_a: float
    ghost_player_a: float
    player_player_b: float
    ghost_player_b: float
    score: float | None


_COLUMNS = (*StudyRow._fields, "format")


class _Sheet(NamedTuple):
    text: str
    delimiter: str
    header: Sequence[str]
    """The last one, where files were joined."""
    rows: list[StudyRow]


def read_rows(path: AnyPath) -> list[StudyRow]:
    return _read(path).rows


def add_rows(rows: Iterable[StudyRow], path: AnyPath) -> None:
    """Below all that the file says, and in its own columns."""
    with locked(path):
        old = _read(path) if read_head(path) else _Sheet(",".join(_COLUMNS), ",", _COLUMNS, [])
        text = io.StringIO()
        table = csv.writer(text, delimiter=old.delimiter, lineterminator="\n")
        for row in rows:
            cells = _cells(row, "," if old.delimiter == ";" else ".")
            table.writerow(cells.get(column, "") for column in old.header)
        whole = old.text.rstrip("\n") + "\n" + text.getvalue()
        with writing_text(path, nothing) as file:
            file.write("\ufeff" * (not whole.isascii()) + whole)  # Excel needs the mark


def _cells(row: StudyRow, point: str) -> dict[str, str]:
    player, ghost, scripted, *numbers = row
    figures = ("" if number is None else f"{number:.2f}".replace(".", point) for number in numbers)
    cells = csv_text(player), csv_text(ghost), "yes" if scripted else "no", *figures, FORMAT
    return dict(zip(_COLUMNS, cells, strict=True))


def _read(path: AnyPath) -> _Sheet:
    text = decode(read_bytes(path, 16 * MEGABYTE))
    heading = next((line for line in text.split("\n") if "ghost_player_a" in fold(line)), "")
    delimiter = max(",;\t|", key=heading.count)
    lines = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows, header = [], None
    try:
        for cells in lines:
            if set(_COLUMNS) <= {fold(cell) for cell in cells}:  # files that were joined repeat it
                header = [fold(cell) for cell in cells]
            elif header and any(cell.strip() for cell in cells):
                rows.append(_row(header, cells))
    except (ValueError, csv.Error) as error:
        raise FileError(path, "bad study rows", str(error), f"line {lines.line_num}") from error
    if header is None:
        raise FileError(path, "not a study's rows", f"it needs the columns {', '.join(_COLUMNS)}")
    return _Sheet(text, delimiter, header, rows)


def _row(header: Sequence[str], cells: Sequence[str]) -> StudyRow:
    named = {name: cell.strip() for name, cell in zip(header, cells, strict=False)}
    if not named.keys() >= set(_COLUMNS):
        raise ValueError("it has too few cells")
    if named["format"].replace(",", ".").removesuffix(".0") != FORMAT:
        raise ValueError(f"its format is {excerpt(named['format'])}; this Sparring reads {FORMAT}")
    a, ghost_a, b, ghost_b = (_percent(name, named[name]) for name in StudyRow._fields[3:7])
    score = _percent("score", named["score"]) if named["score"] else None
    ghost = _one_of(_GHOSTS, "ghost", named["ghost"])
    scripted = _one_of((*_YES, *_NO), "scripted", named["scripted"] or "no") in _YES
    return StudyRow(named["player"], ghost, scripted, a, ghost_a, b, ghost_b, score)


def _one_of(words: Sequence[str], name: str, cell: str) -> str:
    """Rows are grouped by these, so any other word would make a group of its own."""
    word = fold(cell).strip(string.punctuation + " ")
    if word not in words:
        raise ValueError(f"{name} is {excerpt(cell)}, not {' or '.join(words)}")
    return word


def _percent(name: str, cell: str) -> float:
    try:
        if 0 <= (number := float(cell.replace(",", ".").removesuffix("%"))) <= 100:
            return number
    except ValueError:
        pass
    raise ValueError(f"{name} is {excerpt(cell)}, not a number from 0 to 100")
