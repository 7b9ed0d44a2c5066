"""How a persona's hands carry out a choice: never twice alike, and not always well."""

from typing import TypeAlias

from sparring.alpha.state import GRAB, STRONG, WEAK
from sparring.game.agent import NUMPAD
from sparring.support.random import Random

Inputs: TypeAlias = tuple[int, ...]
"""One for each frame, relative to facing."""

# A direction on the number pad, and the fewest and most frames to hold it.
_HOLDS = {
    "wait": ("5", 8, 24),
    "walk_forward": ("6", 10, 28),
    "walk_back": ("4", 10, 28),
    "crouch": ("2", 10, 26),
    "guard_high": ("4", 20, 38),
    "guard_low": ("1", 20, 42),
}
# Directions in turn, and the button that goes with the last.
_COMMANDS = {
    "dash_forward": ("5656", 0), "dash_back": ("5454", 0),
    "jump_up": ("88", 0), "jump_forward": ("99", 0), "jump_back": ("77", 0),
    "high_weak": ("5", WEAK), "high_strong": ("5", STRONG),
    "medium_weak": ("6", WEAK), "medium_strong": ("6", STRONG),
    "low_weak": ("2", WEAK), "low_strong": ("2", STRONG),
    "jump_weak": ("5", WEAK), "jump_strong": ("5", STRONG),
    "throw": ("5", GRAB), "projectile": ("236", WEAK), "anti_air": ("623", STRONG),
}  # fmt: skip


def span(random: Random, fewest: int, most: int) -> int:
    return fewest + random.next() % (most - fewest + 1)


def perform(option: str, random: Random, slips: int, pause: int) -> tuple[Inputs, bool]:
    """The inputs, and whether they must run to their end."""
    if option in _HOLDS:
        direction, fewest, most = _HOLDS[option]
        return (NUMPAD[direction],) * span(random, fewest, most), False
    directions, button = _COMMANDS[option]
    inputs: list[int] = []
    for direction in directions:
        if span(random, 1, 100) > slips:
            inputs += [NUMPAD[direction]] * span(random, 2, 4)
    if button and span(random, 1, 100) > slips:
        stick = inputs.pop() if inputs else 0
        inputs += [stick | button] * span(random, 3, 6)
    return (*inputs, *[0] * span(random, 1, pause)), True
