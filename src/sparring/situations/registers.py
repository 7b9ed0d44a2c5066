"""A recording as one fighter sees it: the stage, their own fields and their opponent's.

Controller inputs are not among them, so no situation can give the move away.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sparring.game.program import LARGEST, MISSING
from sparring.game.recording import Columns, Fighter, Recording
from sparring.profiles.profile import Profile, Unit
from sparring.support.compiled import Flags, Ints, compiled, inlined

Fields: TypeAlias = Sequence[tuple[str, Unit]]
TEAMMATE = "teammate_"
"""A field with this before its name is the teammate's."""


def fighter_view(
    profile: Profile,
    recording: Recording,
    port: int,
    enemy: Fighter | None = None,
    fields: Fields | None = None,
) -> Ints:
    """A row for each register that the game fills, and a column for each frame.

    The opponent is one fighter throughout: `enemy`, or else the one who is most often nearest.
    """
    own, fields = recording.fighter(port), fields or profile.fields
    if enemy is None and recording.enemies_of(port):
        enemy = recording.opponent_of(port)
    view = np.full((1 + 2 * len(fields), len(recording)), MISSING, np.int32)
    if recording.stage in profile.stages:
        view[0] = profile.stages.index(recording.stage)
    fill_own, fill_enemy = (
        partial(_fill, registers, fields, profile.resolution) for registers in np.split(view[1:], 2)
    )
    fill_own(own.columns, own.present)
    _fill_teammate(fill_own, recording, own)
    if enemy:
        _fill_teammate(fill_enemy, recording, enemy)
        both = own.present & enemy.present
        fill_enemy(enemy.columns, enemy.present)
        _fill_projectiles(fill_enemy, profile, recording, enemy, own, both)
        _fill_projectiles(fill_own, profile, recording, own, enemy, both)
    return view


def delayed(view: Ints, delay: int) -> Ints:
    """The same view, with the opponent seen some frames late."""
    late, first = view.copy(), 1 + len(view) // 2
    late[first:] = MISSING
    late[first:, delay:] = view[first:, : max(view.shape[1] - delay, 0)]
    return late


def state_view(profile: Profile, recording: Recording, port: int) -> Ints:
    """Just the fighter's own state and character, which are all that the scanner reads."""
    own, view = recording.fighter(port), np.full((2, len(recording)), MISSING, np.int32)
    _fill(view, profile.fields, profile.resolution, own.columns, own.present)
    return view


def _fill(registers: Ints, fields: Fields, resolution: int, columns: Columns, where: Flags) -> None:
    for register, (name, unit) in zip(registers, fields, strict=False):
        if (column := columns.get(name)) is None:
            continue
        if unit != "amount" and column.dtype == np.int32:
            np.copyto(register, column, where=where)
        else:
            _scale(column, resolution if unit == "amount" else 1, where, register)


def _fill_teammate(
    fill: Callable[[Columns, Flags], None], recording: Recording, fighter: Fighter
) -> None:
    """On each row the first who is present, as `Frame.teammate` gives."""
    for ally in reversed(recording.teammates_of(fighter.port)):
        fill({TEAMMATE + name: column for name, column in ally.columns.items()}, ally.present)


def _fill_projectiles(
    fill: Callable[[Columns, Flags], None],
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
    fill({"projectiles": counts}, where)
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
    fill(positions, where & (counts > 0))


def projectile_fields(
    profile: Profile, items: Sequence[Mapping[str, Any]], owner: int, target: Mapping[str, Any]
) -> dict[str, float]:
    """For one live frame, what `_fill_projectiles` gives for a recording."""
    owned = [
        item
        for item in items
        if item.get("owner") == owner and item.get("kind") not in profile.held_items
    ]
    if not owned or target.get("x") is None:
        return {"projectiles": len(owned)}
    nearest = min(owned, key=lambda item: abs(item["x"] - target["x"]))
    place = {f"projectile_{axis}": nearest[axis] for axis in ("x", "y") if axis in nearest}
    return {"projectiles": len(owned), **place}


@compiled
def _scale(column: NDArray[Any], factor: int, where: NDArray[np.bool_], field: Ints) -> None:
    for row in range(min(len(column), len(where), len(field))):
        if where[row]:
            field[row] = scaled(column[row], factor)


@inlined
def scaled(number: float, factor: int) -> int:
    value = np.rint(np.float64(number) * factor)
    return int(value) if abs(value) <= LARGEST else MISSING
