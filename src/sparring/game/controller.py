"""A game's controller: its buttons, its analog axes, and where a recording keeps them."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from sparring.game.agent import FIRST_BUTTON, STICK
from sparring.game.input import Input
from sparring.game.layout import WAYS
from sparring.game.program import Frozen
from sparring.game.recording import Fighter
from sparring.support.compiled import Ints

MAX_BUTTONS = 16
MAX_AXES = 8
Identifier = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,39}$")]


class Axis(Frozen):
    """It rests at 0 and reaches 1, or -1. `NAME_x` and `NAME_y` are one stick."""

    name: Identifier
    cuts: tuple[Annotated[float, Field(ge=-1, le=1)], ...] = Field(min_length=1, max_length=14)
    """Where the game begins to treat it differently. A value on a cut counts as beyond it."""
    steps: int = Field(ge=1, le=10_000)
    """How many positions the game tells apart between 0 and 1."""

    @property
    def is_horizontal(self) -> bool:
        return self.name.endswith("_x")

    @model_validator(mode="after")
    def _has_sound_cuts(self) -> Self:
        if 0 in self.cuts or any(low >= high for low, high in pairwise(self.cuts)):
            raise ValueError("an axis's cuts must rise, and none may be 0")
        if self.is_horizontal and self.cuts != tuple(-cut for cut in reversed(self.cuts)):
            raise ValueError("a horizontal axis's cuts must be the same on both sides")
        return self


class Controller(Frozen):
    buttons: tuple[Identifier, ...] = Field(min_length=1, max_length=MAX_BUTTONS)
    axes: tuple[Axis, ...] = Field(default=(), max_length=MAX_AXES)
    digital_stick: bool = True
    masks: tuple[Annotated[int, Field(ge=1, lt=2**31)], ...] = ()
    """Each button's bit in the input column `buttons`, for recordings that have no `pad`."""

    @property
    def bits(self) -> dict[str, int]:
        """Each direction's and button's bit in an input."""
        ways = {way: 1 << at for at, way in enumerate(WAYS) if self.digital_stick}
        return ways | {name: FIRST_BUTTON << at for at, name in enumerate(self.buttons)}

    def input(self, down: Iterable[str], axes: Mapping[str, float] | None = None) -> Input:
        return Input(sum(self.bits[name] for name in set(down)), axes)

    def down(self, pressed: int) -> list[str]:
        return [name for name, bit in self.bits.items() if pressed & bit]

    def pads_of(self, fighter: Fighter) -> Ints | None:
        """The digital bits on each row, or None if the recording lacks part of the controller."""
        inputs = fighter.inputs
        if any(axis.name not in inputs for axis in self.axes):
            return None
        if "pad" in inputs:
            known = (FIRST_BUTTON << len(self.buttons)) - 1 - STICK * (not self.digital_stick)
            return np.asarray(inputs["pad"].astype(np.int32) & known)
        if not self.masks or "buttons" not in inputs:
            return None
        held = inputs["buttons"].astype(np.int32)
        pads = [(held & mask != 0) * (FIRST_BUTTON << at) for at, mask in enumerate(self.masks)]
        return np.asarray(np.sum(pads, axis=0), np.int32)

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        if self.masks and len(self.masks) != len(self.buttons):
            raise ValueError("there must be a mask for each button")
        if len({axis.name for axis in self.axes}) < len(self.axes):
            raise ValueError("two axes have one name")
        return self
