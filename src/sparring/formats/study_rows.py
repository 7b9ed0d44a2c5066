"""The rows of a study, as CSV that people can mail, join and open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sparring.support.errors import FileError
from sparring.support.files import MEGABYTE, AnyPath, read_bytes, replacing_text
from sparring.support.text import csv_text, decode, excerpt, fold

FORMAT = "1"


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


def write_rows(rows: Iterable[StudyRow], path: AnyPath) -> None:
    with replacing_text(path) as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(_COLUMNS)
        for player, ghost, scripted, *numbers in rows:
            cells = ("" if number is None else f"{number:.2f}" for number in numbers)
            table.writerow(
                (csv_text(player), csv_text(ghost), "yes" if scripted else "no", *cells, FORMAT)
            )


def read_rows(path: AnyPath) -> list[StudyRow]:
    text = decode(read_bytes(path, 16 * MEGABYTE))
    heading = next((line for line in text.split("\n") if "ghost_player_a" in fold(line)), "")
    lines = csv.reader(
        io.StringIO(text), delimiter=max(",;\t|", key=heading.count), skipinitialspace=True
    )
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
    return rows


def _row(header: Sequence[str], cells: Sequence[str]) -> StudyRow:
    named = {name: cell.strip() for name, cell in zip(header, cells, strict=False)}
    if named.keys() < set(header) - {""}:
        raise ValueError("it has too few cells")
    if named["format"].replace(",", ".").removesuffix(".0") != FORMAT:
        raise ValueError(f"its format is {excerpt(named['format'])}; this Sparring reads {FORMAT}")
    a, ghost_a, b, ghost_b = (_percent(name, named[name]) for name in StudyRow._fields[3:7])
    score = _percent("score", named["score"]) if named["score"] else None
    scripted = fold(named["scripted"]) in ("yes", "true", "1")
    return StudyRow(named["player"], fold(named["ghost"]), scripted, a, ghost_a, b, ghost_b, score)


def _percent(name: str, cell: str) -> float:
    try:
        if 0 <= (number := float(cell.replace(",", ".").removesuffix("%"))) <= 100:
            return number
    except ValueError:
        pass
    raise ValueError(f"{name} is {excerpt(cell)}, not a number from 0 to 100")
