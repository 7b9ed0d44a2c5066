"""Our own recordings: a match's seed and inputs, and beside them all that happened.

Reading one never runs the rules, so it stays readable when they change.
"""

from typing import Annotated

import numpy as np
from pydantic import Field

from sparring.core.container import Container, damaged, parse_container, write_container
from sparring.core.errors import SparringError
from sparring.core.files import AnyPath
from sparring.core.program import Frozen
from sparring.core.recording import Fighter, Recording, fingerprint

KIND, VERSION = "match", 1
MAX_FRAMES = 500_000
_Text = Annotated[str, Field(max_length=200)]
_Column = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,39}$")]


class _Side(Frozen):
    character: _Text | None
    name: _Text | None


class _Header(Frozen):
    game: _Text
    rules: _Text | None
    seed: int
    date: _Text | None
    winner: Annotated[int, Field(ge=0, le=2)] | None
    sides: tuple[_Side, _Side]
    columns: tuple[_Column, ...] = Field(max_length=64)


def save_match(recording: Recording, path: AnyPath) -> None:
    if recording.seed is None or recording.game is None:
        raise SparringError(f"{recording.file} was not played in Sparring; convert it instead")
    first, second = recording.fighters
    header = _Header(
        game=recording.game,
        rules=recording.version,
        seed=recording.seed,
        date=recording.date,
        winner=recording.winner,
        sides=(_side(first), _side(second)),
        columns=tuple(first.columns),
    )
    arrays = {"inputs": np.array([first.inputs["pad"], second.inputs["pad"]])}
    for fighter in (first, second):
        arrays[f"port{fighter.port}"] = np.array([fighter.columns[n] for n in header.columns])
    write_container(path, Container(KIND, VERSION, header.model_dump_json().encode(), arrays))


def _side(fighter: Fighter) -> _Side:
    return _Side(character=fighter.character, name=fighter.name and fighter.name[:200])


def parse_match(content: bytes, file: str) -> Recording:
    container = parse_container(content, file, {KIND: VERSION})
    try:
        header = _Header.model_validate_json(container.header)
        inputs, *tables = (container.arrays.get(name) for name in ("inputs", "port1", "port2"))
        if inputs is None or inputs.ndim != 2 or not 0 < inputs.shape[1] <= MAX_FRAMES:
            raise ValueError(f"it needs inputs for 1 to {MAX_FRAMES:,} frames")
        present = np.ones(inputs.shape[1], bool)
        fighters = []
        for port, (side, pad, table) in enumerate(
            zip(header.sides, inputs, tables, strict=True), 1
        ):
            if table is None or table.shape != (len(header.columns), len(present)):
                raise ValueError(f"port {port}'s columns are missing or have the wrong shape")
            columns = dict(zip(header.columns, table.astype(np.int32), strict=True))
            if "state" not in columns:
                raise ValueError("it has no states")
            pads = {"pad": pad.astype(np.int32)}
            fighters.append(Fighter(port, present, columns, pads, side.character, name=side.name))
    except ValueError as error:
        raise damaged(file, error) from error
    return Recording(
        file=file,
        frames=np.arange(len(present), dtype=np.int32),
        fighters=tuple(fighters),
        fingerprint=fingerprint(fighters, len(present)),
        game=header.game,
        version=header.rules,
        date=header.date,
        seed=header.seed,
        winner=header.winner,
    )
