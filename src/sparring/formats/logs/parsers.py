"""From bytes to a sheet: separated values, a workbook, JSON, Parquet, or lines of a pattern."""

import re

import polars as pl

from sparring.formats.logs.json_log import is_json, json_sheet, keys_in
from sparring.formats.logs.separated import separated_sheet
from sparring.formats.logs.sheet import FAILURES, LINE, MAX_COLUMNS, Sheet, check_size, numbered
from sparring.formats.logs.workbook import workbook_text
from sparring.game.layout import Layout
from sparring.support.errors import FileError
from sparring.support.text import counted, decode


def open_sheet(content: bytes, file: str, layout: Layout) -> Sheet:
    for field, names in layout.columns:
        if field in ("state", "x") and not all(names):
            problem = (
                f"`{field}` under [log.columns] needs a column for every fighter. "
                "What only one of them does can be named under [log.inputs]"
            )
            raise FileError(file, "cannot be laid out", problem)
    try:
        sheet = _parse(content, file, layout)
        sheet.cells, sheet.decimal = _flattened(sheet.cells), layout.decimal
    except FAILURES as error:
        raise FileError(file, "bad log", str(error).split("\n")[0][:200]) from error
    if not len(sheet.cells):
        raise FileError(file, "a log with no frames")
    return sheet


def _parse(content: bytes, file: str, layout: Layout) -> Sheet:
    if content.startswith(b"PAR1"):
        return _parquet(content, file)
    if content.startswith(b"PK\3\4"):
        content, warnings = workbook_text(content, file)
        sheet = separated_sheet(content, file, layout)
        sheet.place, sheet.warnings = "row", warnings
        return sheet
    text = decode(content)
    if layout.pattern:
        return _matching(text, file, layout.pattern)
    return json_sheet(text, file) if is_json(text) else separated_sheet(text.encode(), file, layout)


def _parquet(content: bytes, file: str) -> Sheet:
    table = pl.scan_parquet(content)
    check_size(file, table.select(pl.len()).collect().item(), len(table.collect_schema()))
    return Sheet(file, numbered(table.collect(), 1), place="row")


def _lines(text: str) -> pl.DataFrame:
    lines = pl.Series("text", [text]).str.split("\n").explode().str.strip_chars()
    return numbered(lines.to_frame(), 1).filter(pl.col("text") != "")


def _matching(text: str, file: str, pattern: str) -> Sheet:
    """Polars matches in linear time, so a stranger's pattern cannot hang it."""
    lines = _lines(text)
    try:
        is_frame = lines["text"].str.contains(pattern)
        cells = (
            lines.filter(is_frame)
            .with_columns(pl.col("text").str.extract_groups(pattern))
            .unnest("text")
        )
    except FAILURES as error:
        raise FileError(file, "bad pattern", " ".join(str(error).split())[-120:]) from error
    odd = lines.filter(~is_frame)
    if not len(cells):
        raise FileError(file, "not a recording", "no line fits the profile's pattern")
    warnings = (
        [f"{counted(len(odd), 'line')} did not fit the pattern, first line {odd[LINE][0]}"]
        if len(odd)
        else []
    )
    return Sheet(file, cells, warnings)


def _flattened(cells: pl.DataFrame) -> pl.DataFrame:
    """Objects and short lists, even as JSON within a cell, become columns such as `p1.x`."""
    pending, flat = list(cells), list[pl.Series]()
    while pending and len(pending) + len(flat) <= MAX_COLUMNS:
        column = pending.pop(0)
        first = column[0] if column.dtype == pl.String and len(column) else None
        if isinstance(first, str) and first.startswith("{") and len(first) < 2000:
            text = (
                column.str.replace_all("'", '"')
                .str.replace_all("True", "true")
                .str.replace_all("False", "false")
            )
            if keys := [key for key in keys_in(text[0]) if re.fullmatch(r"[\w ]+", key)]:
                flat += [
                    text.str.extract(rf'"{key}"\s*:\s*"?([^,}}"]*)').alias(f"{column.name}.{key}")
                    for key in keys
                ]
                continue
        if isinstance(column.dtype, pl.Struct):
            pending[:0] = [
                part.alias(f"{column.name}.{part.name}") for part in column.struct.unnest()
            ]
        elif isinstance(column.dtype, pl.List | pl.Array):
            column = column.arr.to_list() if isinstance(column.dtype, pl.Array) else column
            count = min(int(column.list.len().fill_null(0).to_numpy().max(initial=0)), 4)
            pending[:0] = [
                column.list.get(n, null_on_oob=True).alias(f"{column.name}.{n + 1}")
                for n in range(count)
            ]
        else:
            flat.append(column)
    return pl.DataFrame(flat + pending)
