"""The [emulator] table."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from sparring.game.controller import Identifier
from sparring.profiles.profile import MAX_BUTTONS, Name
from sparring.profiles.schema.common import Table, listed

_STEP = re.compile(r"(\w+(?:\+\w+)*)(?:\*([1-9][0-9]{0,3}))?")
_TAP, _PAUSE = 4, 8
"""Frames that a button is held for, unless the script says, and that pass before the next."""


def parse_presses(script: str) -> list[tuple[list[str], int]]:
    """Read "START wait*60 DOWN+A" as the buttons that are down, and for how many frames."""
    steps: list[tuple[list[str], int]] = []
    for word in script.upper().split():
        if not (step := _STEP.fullmatch(word)):
            raise ValueError(f"{word[:40]!r} is not a step such as START, DOWN+A, B*30 or wait*60")
        frames = int(step[2] or _TAP)
        steps += (
            [([], frames)] if step[1] == "WAIT" else [(step[1].split("+"), frames), ([], _PAUSE)]
        )
    return steps


def _checked_script(script: str) -> str:
    if not parse_presses(script):
        raise ValueError("it has no step")
    return script


class PlaceTable(Table):
    address: Annotated[
        list[Annotated[int, Field(ge=0, lt=2**32)]],
        BeforeValidator(listed),
        Field(min_length=1, max_length=2),
    ]
    width: Literal[1, 2, 4] = 1
    signed: bool = False
    order: Literal["little", "big"] = "little"


class RamTable(PlaceTable):
    scale: float = 1
    offset: float = 0


class ConditionTable(RamTable):
    between: list[float] = Field(min_length=2, max_length=2)


class MenuTable(Table):
    press: Annotated[str, Field(max_length=1000), AfterValidator(_checked_script)]
    when: list[ConditionTable] = Field(default=[], max_length=8)
    pads: list[Literal[1, 2]] = [1]


class SetTable(PlaceTable):
    value: int = Field(ge=-(2**31), lt=2**32)
    when: list[ConditionTable] = Field(default=[], max_length=8)
    if_played: Literal[1, 2] | None = None


class PadTable(PlaceTable):
    bits: dict[Identifier, Annotated[int, Field(ge=1, lt=2**32)]] = Field(min_length=1)
    inverted: bool = False


class EmulatorTable(Table):
    buttons: dict[Identifier, Name] = Field(min_length=1, max_length=MAX_BUTTONS)
    fighting: list[ConditionTable] = Field(default=[], max_length=8)
    restart: int | None = Field(default=None, ge=1, le=100_000)
    menus: list[MenuTable] = Field(default=[], max_length=32)
    set: list[SetTable] = Field(default=[], max_length=32)
    pad: PadTable | None = None
    ram: dict[Identifier, RamTable] = Field(default={}, max_length=32)
