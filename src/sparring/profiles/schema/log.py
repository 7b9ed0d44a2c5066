"""The [log], [motion] and [standard] tables, which a drafted profile rests on."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, field_validator

from sparring.game.controller import MAX_AXES, Identifier
from sparring.game.layout import MAX_STEP, Column, Port, Text
from sparring.game.program import Int32
from sparring.profiles.profile import (
    MAX_BUTTONS,
)
from sparring.profiles.schema.common import Table, listed

Columns = Annotated[list[Column], BeforeValidator(listed), Field(min_length=1, max_length=8)]
Pair = Annotated[list[float], Field(min_length=2, max_length=2)]


class LogTable(Table):
    columns: dict[Identifier, Columns] = Field(default={}, max_length=64)
    inputs: dict[Identifier, Columns] = Field(default={}, max_length=4 + MAX_BUTTONS)
    limits: dict[Identifier, Pair] = {}
    frame: Text | None = None
    port: Text | None = None
    name: Columns | None = None
    round: Text | None = None
    countdown: Text | None = None
    only_if: Columns | None = None
    unless: Columns | None = None
    header: list[Text] = []
    pattern: str | None = None
    decimal: Literal[".", ","] | None = None
    ports: list[Port] = []
    step: int | None = Field(default=None, ge=1, le=MAX_STEP)
    faces_right: Annotated[Text, BeforeValidator(lambda value: str(value).lower())] | None = None
    axes: dict[Identifier, Columns] = Field(default={}, max_length=MAX_AXES)
    ranges: dict[Identifier, Pair] = {}


class MotionTable(Table):
    states: list[Int32] = [0]
    ground: float = 0
    presses: bool = False
    tolerance: float = Field(default=1e-4, ge=0)


class StandardTable(Table):
    walls: Pair | None = None
    distances: list[float] = Field(default=[], max_length=15)
    heights: list[float] = Field(default=[], max_length=3)
    ledges: list[float] = Field(default=[], max_length=8)
    y_is_down: bool = False
    teams: bool = False

    @field_validator("ledges")
    @classmethod
    def _bound_floors(cls, ledges: list[float]) -> list[float]:
        if len(ledges) % 2 or ledges != sorted(set(ledges)):
            raise ValueError("it needs the left and the right end of each floor, in rising order")
        return ledges
