"""JSON Lines, or one JSON document with the frames somewhere inside it."""

import io
import json
import re
from array import array
from collections.abc import Iterator
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
import polars as pl

from sparring.formats.logs.sheet import LINE, Sheet, check_size
from sparring.support.errors import FileError
from sparring.support.text import excerpt

MAX_DEPTH = 12
_OBJECTS, _VALUES = 4, 32
"""How many items of a list within a frame become columns: of objects, and of plain values."""
_FEW = 8
"""A list of no more objects than this may be the fighters, and not the frames."""
_START = re.compile(r"\s*(\{|\[\s*[\[{\]])")
_COMMENTS = re.compile(r"\A(\s*(//|#).*\n){0,50}")
"""Above the JSON, as a title."""
_Row: TypeAlias = dict[str, Any]
_Route: TypeAlias = tuple[str | None, ...]
"""The keys that lead to the frames. None stands for each item of a list."""


class _Columns:
    """Gathers rows whose keys may come and go, and refuses too many as soon as they appear."""

    def __init__(self, file: str) -> None:
        self._file, self._places = file, array("I")
        self._columns: dict[str, tuple[array[int], list[Any]]] = {}

    def add(self, place: int, row: _Row) -> None:
        self._add_object("", row, 0)
        self._places.append(place)
        check_size(self._file, len(self._places), len(self._columns))

    def _add_object(self, prefix: str, values: _Row, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise FileError(self._file, "too large", f"a frame may nest {MAX_DEPTH} deep")
        row = len(self._places)
        for key, value in values.items():
            name = prefix + key
            if type(value) is list:
                is_nested = any(isinstance(item, dict | list) for item in value)
                items = enumerate(value[: _OBJECTS if is_nested else _VALUES], 1)
                self._add_object(f"{name}.", {str(n): item for n, item in items}, depth + 1)
                # A list of words, such as the buttons that are down, is also one cell.
                value = " ".join(value) if value and {*map(type, value)} == {str} else None
            if type(value) is dict:
                self._add_object(f"{name}.", value, depth + 1)
            elif value is not None:
                if name not in self._columns:
                    check_size(self._file, row, len(self._columns) + 1)
                    self._columns[name] = array("I"), []
                rows, cells = self._columns[name]
                rows.append(row)
                cells.append(value)

    def cells(self) -> pl.DataFrame:
        columns, count = {}, len(self._places)
        for name, (rows, values) in self._columns.items():
            at = np.full(count, len(values))
            at[np.array(rows)] = np.arange(len(values))
            columns[_sound(name)] = _series([*values, None]).gather(at)
        return pl.DataFrame({**columns, LINE: pl.Series(self._places)})


def _sound(text: str) -> str:
    """JSON can spell half of a character, which no table can hold."""
    return text.encode(errors="replace").decode()


def _series(values: list[Any]) -> pl.Series:
    kinds = {*map(type, values)} - {type(None)}
    if kinds == {bool}:
        return pl.Series(values, dtype=pl.Boolean)
    if kinds == {int} and max(map(abs, values[:-1])) < 2**63:
        return pl.Series(values, dtype=pl.Int64)
    if kinds <= {int, float} and all(type(v) is float or abs(v) < 2**63 for v in values[:-1]):
        return pl.Series(
            np.nan_to_num(np.array(values, float), nan=np.nan, posinf=np.nan, neginf=np.nan)
        )
    spellings = {text: _sound(text) for text in {str(value) for value in values[:-1]}}
    return pl.Series([*(spellings[str(value)] for value in values[:-1]), None], dtype=pl.String)


def is_json(text: str) -> bool:
    return bool(_START.match(_without_title(text[:10_000])))


def _without_title(text: str) -> str:
    return _COMMENTS.sub(lambda title: "\n" * title[0].count("\n"), text, count=1)


def keys_in(text: str) -> list[str]:
    """Those of a JSON object, or none if the text is anything else."""
    return list(_object(text) or ())


def _object(text: str) -> _Row | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def json_sheet(text: str, file: str) -> Sheet:
    text = _without_title(text)
    first, _, rest = text.strip().partition("\n")
    if rest and _object(first) is not None:
        return _from_lines(text, file)
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        is_cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        problem = "the JSON is cut off before its end" if is_cut else f"not JSON: {error.msg}"
        raise FileError(file, "bad log", problem, f"line {error.lineno}") from None
    except (ValueError, RecursionError):
        raise FileError(file, "too large", "a number is too long, or it nests too deep") from None
    columns = _Columns(file)
    for place, row in enumerate(_frames(document, file), 1):
        columns.add(place, row)
    return Sheet(file, columns.cells(), place="record")


def _from_lines(text: str, file: str) -> Sheet:
    columns, warnings = _Columns(file), []
    for number, line in enumerate(io.StringIO(text), 1):
        if (row := _object(line)) is not None:
            columns.add(number, row)
        elif line.strip() and line.endswith("\n"):
            problem = f"{excerpt(line)} is not a JSON object"
            raise FileError(file, "bad log", problem, f"line {number}")
        elif line.strip():
            warnings.append("its last line is cut off, and is left out")
    return Sheet(file, columns.cells(), warnings)


def _frames(document: Any, file: str) -> Iterator[_Row]:
    if rows := _from_columns(document):
        return rows
    count, route = _longest(document, 0)
    if not count:
        raise FileError(file, "not a recording", "the JSON holds no list of frames")
    groups = list(_groups(document, route, {}))
    # Several lists are rounds, unless each is one fighter's.
    key = "port" if {"players", "fighters"} & {*route} else "round"
    return (
        {**({key: number} if len(groups) > 1 else {}), **outer, **frame}
        for number, (outer, frames) in enumerate(groups, 1)
        for frame in frames
        if isinstance(frame, dict)
    )


def _items(node: Any) -> list[Any] | None:
    """Of a list, or of an object whose keys are numbers, as Lua and pandas write."""
    if isinstance(node, dict) and node and all(key.isdecimal() and len(key) < 19 for key in node):
        return [node[key] for key in sorted(node, key=int)]
    return node if isinstance(node, list) else None


def _from_columns(document: Any) -> Iterator[_Row] | None:
    """A list for each column, or the names and then the rows, as data frames are saved."""
    if not isinstance(document, dict) or _items(document):
        return None
    names, rows = document.get("columns"), document.get("data")
    if isinstance(names, list) and isinstance(rows, list) and {*map(type, rows)} == {list}:
        return (dict(zip(map(str, names), row, strict=False)) for row in rows)
    columns = {name: items for name, value in document.items() if (items := _items(value))}
    lengths = {*map(len, columns.values())}
    if len(columns) < 2 or len(lengths) > 1 or min(lengths) <= _FEW:
        return None
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def _longest(node: Any, depth: int) -> tuple[int, _Route]:
    """The length of the longest list of objects within `node`, and the way to it."""
    best: tuple[int, _Route] = 0, ()
    items = _items(node)
    if items is not None:
        best = sum(isinstance(item, dict) for item in items), ()
        children: Any = ((None, item) for item in islice(items, _FEW))
    else:
        children = node.items() if isinstance(node, dict) else ()
    for key, child in children if depth < MAX_DEPTH else ():
        count, route = _longest(child, depth + 1)
        if count > best[0] and (count > _FEW or not (items and best[0])):
            best = count, (key, *route)
    return best


def _groups(node: Any, route: _Route, outer: _Row) -> Iterator[tuple[_Row, list[Any]]]:
    """Each list of frames, with the small facts that stand around it, such as the frame rate."""
    if not route:
        yield outer, _items(node) or []
    elif route[0] is None:
        for item in _items(node) or ():
            yield from _groups(item, route[1:], outer)
    elif isinstance(node, dict):
        facts = {key: value for key, value in islice(node.items(), _VALUES) if _is_small(value)}
        facts.pop(route[0], None)
        yield from _groups(node.get(route[0]), route[1:], outer | facts)


def _is_small(value: Any, depth: int = 0) -> bool:
    if not isinstance(value, dict):
        return not isinstance(value, list) and len(str(value)) <= 100
    return depth < 2 and len(value) <= _FEW and all(_is_small(v, depth + 1) for v in value.values())
