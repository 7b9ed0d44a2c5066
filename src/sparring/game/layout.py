"""Where a game's log keeps each field, and the states that stand in where its own say little."""

import zlib
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from sparring.game.program import Frozen, Int32
from sparring.support.text import fold

Text = Annotated[str, Field(min_length=1, max_length=200)]
Column = Annotated[str, Field(max_length=200)]
"""`name&4` is a bit of a column, and `name&jump` a word in it. "" is for an input not logged."""
Sides = Annotated[tuple[Column, ...], Field(min_length=1, max_length=8)]
"""A column for each fighter, or one if each row is of one fighter."""
Port = Annotated[int, Field(ge=1, le=8)]
MAX_STEP = 120
WAYS = ("left", "right", "up", "down")
"""In the order of an input's bits."""

FIRST_MOTION = 2_000_000_000
MOTIONS = (
    "stand",
    "walk_forward",
    "walk_back",
    "crouch",
    "jump_up",
    "jump_forward",
    "jump_back",
    "hurt",
)
"""States from FIRST_MOTION on. A press of each button follows them."""


class Motion(Frozen):
    """Which states say so little that inputs and motion must say more."""

    states: tuple[Int32, ...] = Field(max_length=64)
    ground: float
    presses: bool = False
    """Whether presses are states too, as where the game gives none at all."""
    tolerance: float = Field(default=1e-4, ge=0)
    """A change of place that is no larger is rounding, and not motion."""


class Layout(Frozen):
    columns: tuple[tuple[Text, Sides], ...] = Field(max_length=64)
    inputs: tuple[tuple[Text, Sides], ...] = Field(default=(), max_length=20)
    """WAYS and then the buttons in order, as far as they are known; or `pad` for all."""
    frame: Text | None = None
    port: Text | None = None
    name: Sides | None = None
    round: Text | None = None
    countdown: Text | None = None
    only_if: tuple[Text, ...] = Field(default=(), max_length=8)
    unless: tuple[Text, ...] = Field(default=(), max_length=8)
    limits: tuple[tuple[Text, float, float], ...] = Field(default=(), max_length=8)
    header: tuple[Text, ...] = Field(default=(), max_length=1000)
    pattern: str | None = Field(default=None, max_length=4000)
    decimal: Literal[".", ","] | None = None
    ports: tuple[Port, ...] = Field(default=(), max_length=8)
    """This and what follows came with version 2 of the formats."""
    step: int | None = Field(default=None, ge=1, le=MAX_STEP)
    """How many frames a row stands for, if the frame numbers are not to say."""
    faces_right: Text | None = None
    axes: tuple[tuple[Text, Sides], ...] = Field(default=(), max_length=8)
    ranges: tuple[tuple[Text, float, float], ...] = Field(default=(), max_length=8)
    """What an axis reads at left and right, at down and up, or let go and fully pressed."""

    def fights_on_at_zero(self, health: str) -> bool:
        """Whether it takes less than no health to be knocked out, as in Street Fighter II."""
        return any(field == health and low == 0 for field, low, _ in self.limits)

    @model_validator(mode="after")
    def _can_find_moves(self) -> Self:
        if self.columns and not dict(self.columns).keys() & {"state", "x"}:
            raise ValueError("a log's columns need `state`, or `x` to find moves by")
        if len(set(self.ports)) < len(self.ports):
            raise ValueError("two fighters have one port")
        if any(low == high for _, low, high in self.ranges):
            raise ValueError("a range needs two different ends")
        return self


def number_of(name: str) -> int:
    """Of a state or a character that a log gives by name."""
    return zlib.crc32(fold(name).encode(errors="replace")) % 10**9


def scaled_axis(name: str, values: Any, low: float, high: float) -> Any:
    """From a log's own range to -1 to 1 for a stick, or to 0 to 1 for a trigger."""
    least = -1 if name.endswith(("_x", "_y")) else 0
    return least + (values - low) * (1 - least) / (high - low)
