"""Separated values, as programs write them and as spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from functools import partial

import polars as pl

from sparring.formats.cells import may_be_cut
from sparring.formats.logs.sheet import FAILURES, Sheet, check_size, numbered
from sparring.game.layout import Layout
from sparring.support.errors import FileError
from sparring.support.text import counted, fold

_SEPARATORS = "\t;|,"
_SAMPLE = 2**16
_VALUE = re.compile(r"[-+]?[0-9][0-9.,e+-]*|true|false|")
_COMMA = re.compile(r"[-+]?[0-9.]+,([0-9]{1,2}|[0-9]{4,})")
_POINTS = re.compile(r"[0-9]\.[0-9]{3}(?![0-9])")


def separated_sheet(content: bytes, file: str, layout: Layout) -> Sheet:
    sample_text = content[:_SAMPLE].decode(errors="replace")
    sample = sample_text.split("\n")[:200]
    separator, width = _shape(sample, file)
    rows = [_cells(line, separator) for line in sample]
    # A title is shorter than the table, or is padded with empty cells.
    first = next(
        (
            n
            for n, row in enumerate(rows)
            if len(row) >= width - 1 and 2 * sum(map(bool, row)) > width
        ),
        0,
    )
    header, skipped = rows[first], first + 1
    if 2 * sum(bool(_VALUE.fullmatch(fold(cell))) for cell in header) > width:
        if len(layout.header) != width:
            detail = f"it has {width} columns; name them with --columns, or `header` under [log]"
            raise FileError(file, "a log with no header", detail, f"line {skipped}")
        header, skipped = list(layout.header), first
    header += [""] * (width - len(header))
    names = [name or f"column {place}" for place, name in enumerate(header, 1)]
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise FileError(
                file, "bad log", "two columns have this name", f"line {first + 1}, column {name}"
            )
    check_size(file, content.count(b"\n"), width)
    warnings, end = [], content.rfind(b"\n") + 1
    last = _cells(content[end:].decode(errors="replace"), separator)
    tail = content[max(end - _SAMPLE, 0) : end].decode(errors="replace").split("\n")[1:-1][-50:]
    earlier = [row[-1] for line in tail if (row := _cells(line, separator))] if any(last) else []
    if any(last) and (len(last) < width or _is_cut(last[-1], earlier, content[end:])):
        content, warnings = content[:end], ["its last line is cut off, and is left out"]
    read = partial(
        pl.read_csv,
        content,
        has_header=False,
        separator=separator,
        skip_lines=skipped,
        raise_if_empty=False,
    )
    # Points are kept as written wherever they may part thousands.
    may_group = separator == ";" or any(_COMMA.fullmatch(cell) for row in rows for cell in row)
    is_doubtful = (may_group or layout.decimal == ",") and bool(_POINTS.search(sample_text))
    try:  # a clean table is parsed at once, and any other as text
        cells = read(new_columns=names, infer_schema=not is_doubtful)
    except FAILURES:
        cells = pl.DataFrame()
    if cells.width != width or cells[names[-1]].null_count():
        _check_widths(content, file, separator, skipped, width)
    if cells.width != width:
        cells = read(schema=dict.fromkeys(names, pl.String))
    cells = _without_filler(numbered(cells, skipped + 1), names)
    return Sheet(file, cells, warnings, may_group_by_points=may_group)


def _without_filler(cells: pl.DataFrame, names: Sequence[str]) -> pl.DataFrame:
    """Blank rows, and the header again, as where two logs were joined."""
    texts = [cells[name].str.strip_chars() for name in names[:3] if cells[name].dtype == pl.String]
    unwanted = pl.repeat(False, len(cells), eager=True)
    if len(texts) == 3:
        unwanted = texts[1].eq_missing(names[1]) & texts[2].eq_missing(names[2])
    if cells[names[-1]].null_count():
        unwanted |= cells[list(names[1:])].select(pl.all_horizontal(pl.all().is_null())).to_series()
    return cells.filter(~unwanted) if unwanted.any() else cells


def _is_cut(cell: str, earlier: Sequence[str], line: bytes) -> bool:
    """`earlier` are the last cells of the rows before, whose last two may be a fighter's each."""
    usual = earlier[-2:] if cell[-1:].isdigit() else earlier
    is_stump = cell not in usual and any(may_be_cut(cell, other) for other in usual)
    return is_stump or line.count(b'"') % 2 == 1


def _cells(line: str, separator: str) -> list[str]:
    try:
        return [
            cell.strip()
            for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        ]
    except csv.Error:
        return []


def _shape(lines: Sequence[str], file: str) -> tuple[str, int]:
    """The separator that cuts the most lines alike, and into how many cells."""
    shapes = []
    for separator in _SEPARATORS:
        widths = Counter(width for line in lines if (width := len(_cells(line, separator))) > 2)
        for width, count in widths.most_common(1):
            shapes.append((count, separator, width))
    if not shapes or max(shapes)[0] < 2:
        detail = (
            "not a Slippi replay, a saved match, a battle log or a table; "
            "a text log needs a pattern"
        )
        raise FileError(file, "not a recording", detail)
    _, separator, width = max(shapes, key=lambda shape: shape[0])
    return separator, width


def _check_widths(content: bytes, file: str, separator: str, skipped: int, width: int) -> None:
    rows = csv.reader(io.StringIO(content.decode(), newline="\n"), delimiter=separator)
    try:
        for row in rows:
            if rows.line_num > skipped and len(row) != width and any(cell.strip() for cell in row):
                raise csv.Error(
                    f"it has {counted(len(row), 'cell')}, where the others have {width}"
                )
    except csv.Error as error:
        raise FileError(file, "bad log", str(error), f"line {rows.line_num}") from None
