"""What the writers of text formats share."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.game.recording import Columns, Recording

_CHUNK = 4096


def number_cells(column: NDArray[Any]) -> Iterator[str]:
    """The shortest text that reads back as each number, and no text for what is not one."""
    for start in range(0, len(column), _CHUNK):
        chunk = column[start : start + _CHUNK]
        cells = np.where(np.isfinite(chunk), chunk.astype(str), "")
        yield from (cell.removesuffix(".0") for cell in cells.tolist())


def projectile_columns(recording: Recording, port: int) -> Columns:
    """How many items a fighter has out on each frame, and where the first of them is."""
    items = recording.projectiles
    if items is None or "owner" not in items:
        return {}
    owned = np.flatnonzero(items["owner"] == port)
    rows, first = np.unique(items["row"][owned], return_index=True)
    positions = np.full(len(recording), np.nan, np.result_type(items["x"], np.float32))
    positions[rows] = items["x"][owned[first]]
    counts = np.bincount(items["row"][owned], minlength=len(recording))
    return {"projectiles": counts, "projectile_x": positions}


def may_be_cut(last: str, earlier: str) -> bool:
    """Whether a file's very last number may have lost digits, going by the frame before it."""
    if last != earlier and earlier.startswith(last):
        return True
    digits = last.lstrip("-")
    whole = re.match(r"-?([0-9]*)", earlier)
    return digits.isdigit() and digits != "0" and len(digits) < len(whole[1] if whole else "")
