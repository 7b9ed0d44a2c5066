"""A move's inputs, in the number-pad notation that players use: "2 3 6+weak"."""

import re
from collections.abc import Sequence

from sparring.game.agent import FIRST_BUTTON, NUMPAD
from sparring.support.text import suggestion

_STEP = re.compile(r"([1-9])((?:\+\w+)*)(?:\*([1-9][0-9]?))?")
_USUAL_FRAMES = 2


def parse_recipe(text: str, buttons: Sequence[str]) -> tuple[int, ...]:
    """An input for each frame. Raises ValueError, with words for the profile's author."""
    inputs: list[int] = []
    for word in text.split():
        step = _STEP.fullmatch(word)
        if not step:
            raise ValueError(f"{word[:40]!r} is not a step such as 2, 6+punch or 4*30")
        bits = NUMPAD[step[1]]
        for button in step[2].split("+")[1:]:
            if button not in buttons:
                raise ValueError(f"{button!r} is not in play.buttons{suggestion(button, buttons)}")
            bits |= FIRST_BUTTON << buttons.index(button)
        inputs += [bits] * int(step[3] or _USUAL_FRAMES)
    return tuple(inputs)
