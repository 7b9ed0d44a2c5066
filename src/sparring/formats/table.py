"""A recording as a table, with a row per fighter present in a frame."""

from collections.abc import Iterator, Sequence
from itertools import repeat

from sparring.formats.cells import number_cells, projectile_columns
from sparring.game.recording import Columns, Fighter, Recording
from sparring.support.text import csv_text

LEADING_COLUMNS = ("frame", "port", "state", "x", "y")


def column_names(recording: Recording) -> list[str]:
    names = (name for fighter in recording.fighters for name in _columns(recording, fighter))
    return list(dict.fromkeys((*LEADING_COLUMNS, *names, *["stage"] * bool(recording.stage))))


def table_rows(recording: Recording, names: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """The cells of the columns in `names`. What the recording lacks is empty."""
    sides = []
    for fighter in recording.fighters:
        columns = {**_columns(recording, fighter), "frame": recording.frames}
        constants = {"port": str(fighter.port), "stage": csv_text(recording.stage or "")}
        cells = [
            number_cells(columns[name])
            if name in columns
            else repeat(constants.get(name, ""), len(recording))
            for name in names
        ]
        sides.append(zip(fighter.present, zip(*cells, strict=True), strict=True))
    for frame in zip(*sides, strict=True):
        yield from (row for present, row in frame if present)


def _columns(recording: Recording, fighter: Fighter) -> Columns:
    return {**fighter.columns, **projectile_columns(recording, fighter.port), **fighter.inputs}
