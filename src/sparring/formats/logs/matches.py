"""The matches within a log, and who is in each."""

from dataclasses import replace

import numpy as np

from sparring.formats.logs.grid import Grid, ports_of
from sparring.formats.logs.spellings import MATCH, spelt_as, words_of
from sparring.game.layout import Layout
from sparring.game.recording import Fighter, Recording, fingerprint
from sparring.profiles.profile import Vitality
from sparring.support.compiled import Ints
from sparring.support.text import fold

_SHORTEST = 10
"""The mean frames of a match. A column that changes more often is something else."""


def matches_in(
    log: Recording, grid: Grid, layout: Layout, frames: Ints, vitality: Vitality
) -> tuple[Recording, ...]:
    """None if it is one match. `frames` has the grid's frame for each row of `log`."""
    is_new = np.zeros(len(log) - 1, bool)
    for column in match_columns(grid):
        is_new |= np.diff(np.append(0, grid.changes(column).cumsum())[frames]) > 0
    if layout.round and grid.sheet.holds_numbers(layout.round):
        is_new |= np.diff(grid.shared(layout.round)[frames]) < 0
    rows = np.flatnonzero(np.any([fighter.present for fighter in log.fighters], axis=0))
    is_first = np.diff(np.append(0, is_new.cumsum())[rows]) > 0
    if vitality.lives and all(vitality.lives in fighter.columns for fighter in log.fighters):
        lives = sum(fighter.columns[vitality.lives][rows] for fighter in log.fighters)
        is_first |= (np.diff(lives) > 0) & (np.diff(rows) > 1) & (not layout.round)
    if not 0 < is_first.sum() < len(log) / _SHORTEST:
        return ()
    matches: list[Recording] = []
    for own in np.split(rows, np.flatnonzero(is_first) + 1):
        match, its = log.part(slice(own[0], own[-1] + 1)), frames[own]
        fighters = tuple(named(f, grid, layout, its) for f in match.fighters if f.present.any())
        matches.append(
            replace(
                match,
                fighters=fighters,
                fingerprint=fingerprint(fighters, len(match)),
                stage=stage_in(grid, its),
                warnings=() if matches else log.warnings,
            )
        )
    return tuple(matches)


def match_columns(grid: Grid) -> list[str]:
    named = spelt_as(MATCH, {"".join(words_of(name)): name for name in grid.sheet.names})
    return [name for name in named if grid.changes(name).sum() < grid.rows.shape[1] / _SHORTEST]


def named(fighter: Fighter, grid: Grid, layout: Layout, frames: Ints) -> Fighter:
    side, characters = grid.ports.index(fighter.port), dict(layout.columns).get("character")
    is_named = characters and characters[0] and grid.sheet.is_text(characters[0])
    label = grid.labels[side][:100] if grid.labels and not ports_of(grid.labels) else None
    return replace(
        fighter,
        character=grid.usual(characters, side, frames) if is_named else None,
        name=grid.usual(layout.name, side, frames) or label,
    )


def stage_in(grid: Grid, frames: Ints) -> str | None:
    """If a column names the same one on all these frames."""
    name = next((name for name in grid.sheet.names if fold(name) == "stage"), None)
    if name is None or not grid.sheet.is_text(name):
        return None
    stages = grid.sheet.texts(name, grid.rows[:, frames].max(axis=0)).drop_nulls().unique()
    return str(stages[0])[:100] if len(stages) == 1 else None
