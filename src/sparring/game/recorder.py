"""Gathers live frames, and the inputs that led to them, into a recording."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from math import nan
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.game.frame import Frame
from sparring.game.input import axes_of
from sparring.game.program import LARGEST
from sparring.game.recording import Columns, Fighter, Recording, fingerprint
from sparring.game.values import as_number
from sparring.support.errors import SparringError


class _Table:
    """Rows of values by name. The names may come in any order, and may come and go."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._pick: Callable[[Mapping[str, Any]], Any] = lambda _: ()

    def row(self, values: Mapping[str, Any]) -> tuple[Any, ...]:
        if len(values) == len(self.names) > 1:
            try:
                return self._pick(values)  # type: ignore[no-any-return]
            except KeyError:
                pass
        if new := [name for name in values if name not in self.names]:
            self.names += new
            self._pick = itemgetter(*self.names)
        return tuple(values.get(name, nan) for name in self.names)

    def columns(self, rows: Sequence[tuple[Any, ...]]) -> dict[str, NDArray[Any]]:
        width = len(self.names)
        whole = [row if len(row) == width else row + (nan,) * (width - len(row)) for row in rows]
        return {
            name: _column(name, values)
            for name, values in zip(self.names, zip(*whole, strict=True), strict=False)
        }


def _column(name: str, values: Sequence[Any]) -> NDArray[Any]:
    column = np.array(values)
    if column.dtype.kind not in "biuf":
        try:
            column = np.array([float(as_number(value)) for value in values])
        except (TypeError, ValueError) as error:
            raise SparringError(f"the game's {name!r} is not a number or a name") from error
    fits = (np.abs(column.astype(float)) <= LARGEST).all()
    is_whole = fits and (column.dtype.kind != "f" or name in ("state", "character"))
    return column.astype(np.int32 if is_whole else np.float64)


class _Row(NamedTuple):
    number: int
    fighters: dict[int, tuple[Any, ...]]
    inputs: Mapping[int, int]
    projectiles: list[tuple[Any, ...]] | None


class Recorder:
    def __init__(self) -> None:
        self._rows: list[_Row] = []
        self._fighters, self._projectiles = _Table(), _Table()
        self._stage: str | None = None
        self._teams: Mapping[int, int] = {}

    def __len__(self) -> int:
        return len(self._rows)

    def add(self, frame: Frame, inputs: Mapping[int, int]) -> None:
        """`inputs` has, by port, those that led to this frame, as far as they are known."""
        items, row = frame.projectiles, self._fighters.row
        self._stage, self._teams = frame.stage, frame.teams
        self._rows.append(
            _Row(
                frame.number,
                {port: row(values) for port, values in frame.fighters.items()},
                inputs,
                None if items is None else [self._projectiles.row(item) for item in items],
            )
        )

    def so_far(self) -> "Recorder":
        """A copy that later frames do not change."""
        twin = copy(self)
        twin._rows = self._rows.copy()
        return twin

    def truncate(self, rows: int) -> None:
        del self._rows[rows:]

    def recording(
        self,
        file: str,
        characters: Mapping[int, str | None],
        names: Mapping[int, str | None],
        **facts: Any,
    ) -> Recording:
        """`facts` are more of the recording's fields, such as `game` and `winner`."""
        ports = sorted({port for row in self._rows for port in row.fighters})
        fighters = tuple(self._fighter(p, characters.get(p), names.get(p)) for p in ports)
        return Recording(
            **{"frames": np.array([row.number for row in self._rows], np.int32), **facts},
            file=file,
            fighters=fighters,
            fingerprint=fingerprint(fighters, len(self)),
            projectiles=self._projectile_columns(),
            stage=self._stage,
        )

    def _fighter(self, port: int, character: str | None, name: str | None) -> Fighter:
        present = np.array([port in row.fighters for row in self._rows])
        absent = (0,) * len(self._fighters.names)
        columns = self._fighters.columns([row.fighters.get(port, absent) for row in self._rows])
        inputs: dict[str, NDArray[Any]] = {}
        if any(port in row.inputs for row in self._rows):
            pressed = [row.inputs.get(port, 0) for row in self._rows]
            positions = [axes_of(each) for each in pressed]
            inputs["pad"] = np.array(pressed, np.int32)
            for axis in dict.fromkeys(axis for axes in positions for axis in axes):
                inputs[axis] = np.array([axes.get(axis, 0) for axes in positions], np.float64)
        team = self._teams.get(port)
        return Fighter(port, present, columns, inputs, character, name=name, team=team)

    def _projectile_columns(self) -> Columns | None:
        if all(row.projectiles is None for row in self._rows):
            return None
        listed = [(at, item) for at, row in enumerate(self._rows) for item in row.projectiles or ()]
        return {
            "row": np.array([at for at, _ in listed], np.int32),
            **({} if listed else {"x": np.zeros(0), "owner": np.zeros(0, np.int32)}),
            **self._projectiles.columns([item for _, item in listed]),
        }
