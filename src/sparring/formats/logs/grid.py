"""A sheet by fighter and frame, whether it has a row for each frame or for each fighter."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from sparring.formats.logs.sheet import Sheet
from sparring.game.layout import Layout
from sparring.support.compiled import Flags, Floats, Ints
from sparring.support.errors import FileError


class Grid:
    def __init__(self, sheet: Sheet, layout: Layout, count: int) -> None:
        """`count` is how many fighters a row holds, if there is no `port` column."""
        self.sheet, self._is_long = sheet, layout.port is not None
        self.labels: list[str] = []
        """What the `port` column calls each fighter."""
        if layout.port is None:
            if count < 2:
                problem = "[log] needs a column for each fighter, or `port`"
                raise FileError(sheet.file, "cannot be laid out", problem)
            self.rows: Ints = np.broadcast_to(
                np.arange(len(sheet.cells)), (count, len(sheet.cells))
            )
        else:
            self.labels = sorted(sheet.texts(layout.port).fill_null("").unique())
            self.rows = _rows_by_port(sheet, layout, layout.port, self.labels)
        """For each fighter, the sheet's row for each frame, or -1."""
        self.ports = layout.ports or ports_of(self.labels) or tuple(range(1, len(self.rows) + 1))
        if len(self.ports) != len(self.rows):
            problem = f"`ports` under [log] needs {len(self.rows)} numbers"
            raise FileError(sheet.file, "cannot be laid out", problem)
        self.first_rows = np.max(self.rows, axis=0) if self._is_long else slice(None)

    def shared(self, name: str) -> Floats:
        """A column that is about the frame, and not about one fighter."""
        return self.sheet.codes(name)[self.first_rows]

    def changes(self, name: str) -> Flags:
        """Whether a shared column differs from each frame to the next, whatever it holds."""
        return np.asarray(np.diff(_numbered(self.sheet.texts(name))[self.first_rows]) != 0)

    def tracks(
        self, names: Sequence[str], read: Callable[[str], Floats] | None = None
    ) -> list[Floats]:
        """Each fighter's values, by frame."""
        read = read or self.sheet.numbers
        if self._is_long:
            values = read(names[0])
            return [np.where(rows < 0, np.nan, values[rows]) for rows in self.rows]
        return [read(name) if name else np.full(self.rows.shape[1], np.nan) for name in names]

    def usual(
        self, names: Sequence[str] | None, side: int, frames: Ints | slice = slice(None)
    ) -> str | None:
        """A fighter's commonest text in a column, on these frames."""
        if not names or not (name := names[min(side, len(names) - 1)]):
            return None
        rows = self.rows[side][frames]
        common = self.sheet.texts(name, rows[rows >= 0]).drop_nulls().mode()
        return str(common.sort()[0])[:100] or None if len(common) else None


def ports_of(labels: Sequence[str]) -> tuple[int, ...]:
    """The numbers in labels such as 2 or "P3". Ports start at 1, so a count from 0 is moved up."""
    found = [re.fullmatch(r"\D*0?([0-8])(?:\.0+)?\D*", label) for label in labels]
    numbers = [int(match[1]) for match in found if match]
    ports = tuple(number + (0 in numbers) for number in numbers)
    return ports if len(set(ports)) == len(labels) and 9 not in ports else ()


def _numbered(texts: pl.Series) -> Ints:
    """Each text's place in the order of first appearance."""
    known = texts.fill_null(strategy="forward").fill_null("")
    kinds = known.unique(maintain_order=True)
    return known.replace_strict(kinds, range(len(kinds))).to_numpy()


def _rows_by_port(sheet: Sheet, layout: Layout, port: str, labels: Sequence[str]) -> Ints:
    texts = sheet.texts(port).fill_null("")
    if not 2 <= len(labels) <= 8 or "" in labels:
        row = (texts == labels[0]).arg_max() or 0
        raise sheet.error(row, port, "it must name one of 2 to 8 fighters")
    sides = texts.replace_strict(labels, range(len(labels))).to_numpy().astype(np.int64)
    numbers = sheet.numbers(layout.frame) if layout.frame else None
    rounds = _numbered(sheet.texts(layout.round)) if layout.round else np.zeros_like(sides)
    order = np.arange(len(sides))
    if 4 * np.count_nonzero(np.diff(sides)) < len(sides):  # all of one fighter, then the next
        keys = _moments(sides, numbers, rounds)
        order = np.lexsort((sides, *keys[::-1]))
        is_next = (np.diff(keys[:, order]) != 0).any(axis=0)
    elif numbers is None:
        is_next = np.diff(sides) <= 0
    else:
        is_next = (np.diff(numbers) != 0) | (np.diff(rounds) != 0)
    frames = np.append(0, np.cumsum(is_next))
    rows = np.full((len(labels), frames[-1] + 1), -1)
    rows[sides[order], frames] = order
    if len(twice := order[rows[sides[order], frames] != order]):
        raise sheet.error(int(twice[0]), port, "this fighter is in the frame twice")
    if not ((rows >= 0).sum(axis=0) > 1).any():
        raise sheet.error(0, port, "no two fighters are ever in one frame")
    is_cut = rows.shape[1] > 1 and ((rows[:, -1] < 0) & (rows[:, -2] >= 0)).any()
    return rows[:, :-1] if is_cut else rows


def _moments(sides: Ints, numbers: Floats | None, rounds: Ints) -> Floats:
    """For each row: how often its fighter's frames have begun again, and its frame."""
    keys = np.zeros((3, len(sides)))
    for side in np.unique(sides):
        rows = np.flatnonzero(sides == side)
        own = np.arange(len(rows)) if numbers is None else numbers[rows]
        is_new = np.append(True, np.diff(rounds[rows]) != 0)
        is_restart = is_new | np.append(False, np.diff(own) < 0)
        if numbers is None:
            own = own - np.maximum.accumulate(own * is_new)
        keys[:, rows] = np.cumsum(is_restart), rounds[rows], own
    # A round's label that never comes back says more, as some fighters may sit a round out.
    if len(np.unique(rounds)) >= keys[0].max():
        keys[0] = 0
    return keys
