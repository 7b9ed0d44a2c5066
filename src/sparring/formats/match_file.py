"""Our own recordings: a match's seed and inputs, and beside them all that happened.

Reading one never runs the rules, so it stays readable when they change.
"""

from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, ValidationError

from sparring.game.container import MAX_FILE, Container, damaged, parse_container, write_container
from sparring.game.program import Frozen
from sparring.game.recording import Columns, Fighter, Recording, fingerprint
from sparring.support.compiled import Ints
from sparring.support.errors import SparringError, first_problem
from sparring.support.files import AnyPath, read_bytes
from sparring.support.outputs import Loss

KIND, VERSION = "match", 2
MAX_FRAMES = 500_000
MAX_FIGHTERS = 16
_Text = Annotated[str, Field(max_length=200)]
_Table = Annotated[dict[_Text, bool], Field(max_length=128)]
"""Each column's name, and whether it holds the bits of 64-bit floats."""


class _Side(Frozen):
    port: int = Field(ge=1, le=255)
    character: _Text | None
    name: _Text | None
    team: int | None = None
    cpu: bool = False
    columns: _Table
    inputs: _Table


class _Facts(Frozen):
    game: _Text
    rules: _Text | None
    seed: int
    date: _Text | None
    winner: Annotated[int, Field(ge=0, le=255)] | None


class _Header(_Facts):
    sides: tuple[_Side, ...] = Field(min_length=1, max_length=MAX_FIGHTERS)
    stage: _Text | None = None
    projectiles: _Table | None = None


class _SideV1(Frozen):
    character: _Text | None
    name: _Text | None


class _HeaderV1(_Facts):
    sides: tuple[_SideV1, _SideV1]
    columns: tuple[_Text, ...] = Field(max_length=64)


def save_match(recording: Recording, path: AnyPath, *, force: bool = False) -> None:
    if recording.seed is None or recording.game is None:
        raise SparringError(f"{recording.file} was not played in Sparring; convert it instead")
    if len(recording) > MAX_FRAMES:
        raise SparringError(f"{path}: a match has at most {MAX_FRAMES:,} frames")
    items = recording.projectiles
    try:
        header = _Header(
            game=recording.game,
            rules=recording.version,
            seed=recording.seed,
            date=recording.date,
            winner=recording.winner,
            sides=tuple(map(_side, recording.fighters)),
            stage=recording.stage,
            projectiles=None if items is None else _kinds(items),
        )
    except ValidationError as error:
        place, problem = first_problem(error)
        raise SparringError(f"{path}: this match cannot be saved ({place}: {problem})") from error
    arrays: dict[str, Ints] = {
        "frames": recording.frames,
        "present": np.array([fighter.present for fighter in recording.fighters], np.int8),
        "projectiles": _packed(items or {}),
    }
    for fighter in recording.fighters:
        arrays[f"port{fighter.port}"] = _packed(fighter.columns)
        arrays[f"inputs{fighter.port}"] = _packed(fighter.inputs)
    container = Container(KIND, VERSION, header.model_dump_json().encode(), arrays)
    write_container(path, container, other_match_than(recording), force)


def other_match_than(recording: Recording) -> Loss:
    def loss(path: AnyPath) -> str | None:
        old = parse_match(read_bytes(path, MAX_FILE), str(path))
        return None if old.fingerprint == recording.fingerprint else "it is another match"

    return loss


def _side(fighter: Fighter) -> _Side:
    return _Side(
        port=fighter.port,
        character=fighter.character,
        name=fighter.name and fighter.name[:200],
        team=fighter.team,
        cpu=fighter.cpu,
        columns=_kinds(fighter.columns),
        inputs=_kinds(fighter.inputs),
    )


def _kinds(columns: Columns) -> dict[str, bool]:
    return {name: column.dtype.kind == "f" for name, column in columns.items()}


def _packed(columns: Columns) -> Ints:
    rows = [c.astype("<f8").view("<i8") if c.dtype.kind == "f" else c for c in columns.values()]
    return np.array(rows, np.int64) if rows else np.zeros((0, 0), np.int64)


def _unpacked(
    kinds: Mapping[str, bool], table: Ints | None, length: int | None
) -> dict[str, NDArray[Any]]:
    if table is None or table.ndim != 2 or len(table) != len(kinds):
        raise ValueError("some columns are missing")
    if kinds and length not in (None, table.shape[1]):
        raise ValueError("some columns have the wrong length")
    return {
        name: row.astype("<i8").view("<f8") if is_float else row.astype(np.int32)
        for (name, is_float), row in zip(kinds.items(), table, strict=True)
    }


def parse_match(content: bytes, file: str) -> Recording:
    container = parse_container(content, file, {KIND: VERSION})
    try:
        if container.version == 1:
            return _recording(*_upgraded(container), file)
        return _recording(_Header.model_validate_json(container.header), container.arrays, file)
    except ValueError as error:
        raise damaged(file, error) from error


def _upgraded(container: Container) -> tuple[_Header, dict[str, Ints]]:
    """Version 1 had two fighters, with whole numbers and no axes."""
    old, inputs = _HeaderV1.model_validate_json(container.header), container.arrays.get("inputs")
    if inputs is None or inputs.ndim != 2 or len(inputs) != 2:
        raise ValueError("it needs both fighters' inputs")
    columns = dict.fromkeys(old.columns, False)
    sides = tuple(
        _Side(port=port, columns=columns, inputs={"pad": False}, **dict(side))
        for port, side in enumerate(old.sides, 1)
    )
    added = {
        "frames": np.arange(inputs.shape[1]),
        "present": np.ones_like(inputs),
        "inputs1": inputs[:1],
        "inputs2": inputs[1:],
    }
    facts = old.model_dump(include=set(_Facts.model_fields))
    return _Header(sides=sides, **facts), {**container.arrays, **added}


def _recording(header: _Header, arrays: Mapping[str, Ints], file: str) -> Recording:
    frames, presence = arrays.get("frames"), arrays.get("present")
    if frames is None or frames.ndim != 1 or not 0 < len(frames) <= MAX_FRAMES:
        raise ValueError(f"it needs 1 to {MAX_FRAMES:,} frames")
    if presence is None or presence.shape != (len({s.port for s in header.sides}), len(frames)):
        raise ValueError("it does not say who is present")
    fighters = []
    for side, present in zip(header.sides, presence, strict=True):
        if "state" not in side.columns:
            raise ValueError("it has no states")
        columns = _unpacked(side.columns, arrays.get(f"port{side.port}"), len(frames))
        inputs = _unpacked(side.inputs, arrays.get(f"inputs{side.port}"), len(frames))
        fighters.append(
            Fighter(
                side.port, present != 0, columns, inputs, side.character,
                name=side.name, team=side.team, cpu=side.cpu,
            )
        )  # fmt: skip
    items = None
    if header.projectiles is not None:
        items = _unpacked(header.projectiles, arrays.get("projectiles"), None)
        if header.projectiles.get("row", True) or "x" not in items:
            raise ValueError("its projectiles need a row and an x")
        if (np.diff(items["row"].astype(np.int64), prepend=0, append=len(frames) - 1) < 0).any():
            raise ValueError("its projectiles are out of order")
    return Recording(
        file=file,
        frames=frames.astype(np.int32),
        fighters=tuple(fighters),
        fingerprint=fingerprint(fighters, len(frames)),
        projectiles=items,
        game=header.game,
        version=header.rules,
        stage=header.stage,
        date=header.date,
        seed=header.seed,
        winner=header.winner,
    )
