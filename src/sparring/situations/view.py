"""A recording as one fighter sees it: the stage, their own fields and their opponent's.

Controller inputs are not among them, so no situation can give the move away.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.core.compiled import Ints, compiled
from sparring.core.profile import Profile
from sparring.core.program import LARGEST, MISSING
from sparring.core.recording import Columns, Fighter, Recording


def fighter_view(profile: Profile, recording: Recording, port: int) -> Ints:
    """A row for each register that the game fills, and a column for each frame."""
    own = recording.fighter(port)
    field_count = len(profile.fields)
    view = np.full((1 + 2 * field_count, len(recording)), MISSING, np.int32)
    if recording.stage in profile.stages:
        view[0] = profile.stages.index(recording.stage)
    own_fields, opponent_fields = view[1 : 1 + field_count], view[1 + field_count :]
    _fill(own_fields, profile, own.columns, own.present)
    for enemy, is_nearest in _opponents(recording, own):
        _fill(opponent_fields, profile, enemy.columns, is_nearest)
        _fill_projectiles(opponent_fields, profile, recording, enemy, own, is_nearest)
        _fill_projectiles(own_fields, profile, recording, own, enemy, is_nearest & own.present)
    return view


def _opponents(recording: Recording, own: Fighter) -> list[tuple[Fighter, NDArray[np.bool_]]]:
    """Each enemy, with the frames on which they are the nearest one."""
    enemies = [
        fighter
        for fighter in recording.fighters
        if fighter is not own and (own.team is None or fighter.team != own.team)
    ]
    if len(enemies) < 2:
        return [(enemy, enemy.present) for enemy in enemies]
    distances = np.zeros((len(enemies), len(recording)))
    with np.errstate(all="ignore"):  # a damaged file can hold any float
        for distance, enemy in zip(distances, enemies, strict=True):
            for axis in ("x", "y", "z"):
                if axis in own.columns and axis in enemy.columns:
                    distance += np.square(enemy.columns[axis] - own.columns[axis].astype(float))
            distance[~enemy.present] = np.inf
    nearest = distances.argmin(axis=0)
    return [(enemy, (nearest == index) & enemy.present) for index, enemy in enumerate(enemies)]


def _fill(fields: Ints, profile: Profile, columns: Columns, where: NDArray[np.bool_]) -> None:
    for field, (name, unit) in zip(fields, profile.fields, strict=True):
        if name in columns:
            _scale(columns[name], profile.resolution if unit == "amount" else 1, where, field)


def _fill_projectiles(
    fields: Ints,
    profile: Profile,
    recording: Recording,
    owner: Fighter,
    target: Fighter,
    where: NDArray[np.bool_],
) -> None:
    items = recording.projectiles
    if items is None or "owner" not in items:
        return
    is_owned = items["owner"] == owner.port
    if "kind" in items:
        is_owned &= ~np.isin(items["kind"], profile.held_items)
    owned = np.flatnonzero(is_owned)
    rows = items["row"][owned]
    counts = np.bincount(rows, minlength=len(recording)).astype(np.int32)
    _fill(fields, profile, {"projectiles": counts}, where)
    if not len(owned) or "x" not in target.columns:
        return
    with np.errstate(all="ignore"):
        gaps = np.abs(items["x"][owned] - target.columns["x"][rows].astype(float))
    # Sorted by row and then by gap, each row's first is its nearest.
    nearest = owned[np.lexsort((gaps, rows))][np.flatnonzero(np.diff(rows, prepend=-1))]
    positions = {}
    for axis in items.keys() & {"x", "y"}:
        column = positions[f"projectile_{axis}"] = np.zeros(len(recording), items[axis].dtype)
        column[counts > 0] = items[axis][nearest]
    _fill(fields, profile, positions, where & (counts > 0))


@compiled
def _scale(column: NDArray[Any], factor: int, where: NDArray[np.bool_], field: Ints) -> None:
    for row in range(min(len(column), len(where), len(field))):
        value = np.rint(np.float64(column[row]) * factor)
        if where[row] and abs(value) <= LARGEST:
            field[row] = np.int32(value)
