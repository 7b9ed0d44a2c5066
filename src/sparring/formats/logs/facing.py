"""Which way a fighter faces, from any usual spelling of it."""

import json
import re
from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl

from sparring.formats.logs.grid import Grid
from sparring.formats.logs.sheet import Sheet, settling
from sparring.support.compiled import Floats
from sparring.support.errors import FileError
from sparring.support.text import fold, some_of

_RIGHT = r"^(.*right|r|east|e|\+|-?>|→)$"
_LEFT = r"^(.*left|l|west|w|-|<-?|←)$"
_TRUTHS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
_ANGLES = {0: 1, 360: 1, 90: 1, -270: 1, 180: -1, -180: -1, 270: -1, -90: -1, 3.14: -1, -3.14: -1}
"""Half a turn from 0 is left. A quarter turn is how a 3D engine faces along x."""
_CLEAR = 0.8
"""Fighters face each other on at least this share of frames, in all but platform fighters."""


def facings(grid: Grid, names: Sequence[str], faces_right: str | None) -> list[Floats]:
    """1 for right and -1 for left."""
    sheet = grid.sheet
    if faces_right is not None:
        return grid.tracks(names, partial(_by_example, sheet, faces_right))
    if _are_words(sheet, names):
        return grid.tracks(names, partial(_by_word, sheet))
    if any(sheet.is_text(name) for name in names):
        raise _unclear(sheet, names)
    tracks = grid.tracks(names)
    values = np.unique(np.concatenate(tracks))
    values = values[np.isfinite(values)]
    if set(values.round(2).tolist()) <= _ANGLES.keys() and values.any():
        lefts = [angle for angle, way in _ANGLES.items() if way < 0]
        return [np.where(np.isin(track.round(2), lefts), -1.0, 1.0) for track in tracks]
    if len(values) > 1 and values.min() > 0:
        raise _unclear(sheet, names)
    return [np.where(track > 0, 1.0, -1.0) for track in tracks]


def facing_of(cell: object, faces_right: str | None) -> int:
    """As `facings` would read one cell, where there is no column to look at."""
    text = _plain(str(cell))
    if faces_right is not None:
        return 1 if text == _plain(faces_right) else -1
    try:
        number = round(float(text), 2)
    except ValueError:
        return 1 if re.search(_RIGHT, text) else -1
    return 1 if number > 0 and _ANGLES.get(number, 1) > 0 else -1


def guess_faces_right(
    grid: Grid, names: Sequence[str], about: str, places: Sequence[str] | None
) -> str | None:
    """The value that means right, unless the usual reading holds. `about` is the column's name."""
    sheet = grid.sheet
    spellings = _spellings(sheet, names)
    if _are_words(sheet, names) or len(spellings) > 2:
        return None
    is_flag = {_plain(text) for text in spellings} <= {"0", "1"}
    guess = "0" if is_flag and any(word in about for word in ("flip", "mirror", "left")) else None
    is_stated = "left" in about or "right" in about or any(s.startswith("-") for s in spellings)
    if places and len(spellings) == 2 and not is_stated:
        x, faces = (
            grid.tracks(places),
            grid.tracks(names, partial(_by_example, sheet, spellings[0])),
        )
        agrees = np.concatenate([np.sign(x[1] - x[0]) * faces[0], np.sign(x[0] - x[1]) * faces[1]])
        share = (agrees > 0).sum() / max((np.abs(agrees) > 0).sum(), 1)
        is_usual = is_flag or {_plain(text) for text in spellings} <= {*map(str, _ANGLES)}
        if max(share, 1 - share) >= (_CLEAR if is_usual else 0.6) and np.isfinite(agrees).any():
            guess = _plain(spellings[int(share < 0.5)])
    return None if is_flag and guess == "1" else guess


def _plain(text: str) -> str:
    text = _TRUTHS.get(fold(text), fold(text))
    try:
        return f"{float(text.replace(',', '.')):g}"
    except ValueError:
        return text


def _spellings(sheet: Sheet, names: Sequence[str]) -> list[str]:
    texts = pl.concat(sheet.texts(name).unique() for name in names).drop_nulls()
    return sorted({_plain(text) for text in texts.unique().sort().head(100)} - {"", "nan"})


def _are_words(sheet: Sheet, names: Sequence[str]) -> bool:
    words = pl.Series(_spellings(sheet, names), dtype=pl.String)
    return len(words) > 0 and bool(words.str.contains(f"{_RIGHT}|{_LEFT}").all())


def _signs(is_right: pl.Series) -> Floats:
    return (is_right.cast(pl.Float64) * 2 - 1).to_numpy()


def _by_word(sheet: Sheet, name: str) -> Floats:
    return _signs(sheet.texts(name).str.normalize("NFKC").str.to_lowercase().str.contains(_RIGHT))


def _by_example(sheet: Sheet, right: str, name: str) -> Floats:
    texts = sheet.texts(name)
    alike = [text for text in texts.unique().drop_nulls() if _plain(text) == _plain(right)]
    return _signs(texts.is_in(alike))


def _unclear(sheet: Sheet, names: Sequence[str]) -> FileError:
    spellings = _spellings(sheet, names)
    line = f"faces_right = {json.dumps(spellings[0][:40], ensure_ascii=False)}"
    problem = (
        f"it is not clear which of {some_of([repr(s[:40]) for s in spellings])} faces right. "
        f"If the first, {settling(line)}"
    )
    return sheet.error(0, names[0], problem)
