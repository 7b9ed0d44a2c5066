"""What a controller says on one frame."""

from collections.abc import Mapping
from typing import Self


class Input(int):
    """The bits of a digital input, with the positions of a controller's analog axes beside them.

    It is an `int`, so a game with no axes takes it as it is. It also compares as one.
    """

    axes: Mapping[str, float]

    def __new__(cls, bits: int = 0, axes: Mapping[str, float] | None = None) -> Self:
        made = super().__new__(cls, bits)
        made.axes = axes or {}
        return made

    def __repr__(self) -> str:
        return f"Input({int(self)}, {dict(self.axes)})"


def axes_of(pressed: int) -> Mapping[str, float]:
    """A plain integer leaves every axis at rest."""
    return pressed.axes if isinstance(pressed, Input) else {}
