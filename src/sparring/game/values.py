"""The values that a live game may give."""

from math import nan
from typing import Any

from sparring.game.layout import number_of


def as_number(value: Any) -> float:
    """A state or a character may be given by name, as in a log."""
    return nan if value is None else number_of(value) if isinstance(value, str) else value
