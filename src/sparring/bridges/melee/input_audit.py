"""Whether the game records the inputs that were sent, and on the frames that they were for."""

from collections import deque
from collections.abc import Mapping
from math import hypot
from typing import Any, NamedTuple

from sparring.game.controller import Controller
from sparring.game.input import axes_of

_TOLERANCE = 0.05
_DEAD_ZONE = 0.32
"""A little more than the game's, in which a stick or a trigger is recorded as 0."""
_SETS_TRIGGER = frozenset("lrz")
_OLDER_INPUTS = 4
"""An input is late if the game still has one of the last few before it, and otherwise wrong."""


class _Sent(NamedTuple):
    due: int
    """The frame that should record it."""
    buttons: int
    axes: dict[str, float]


class InputAudit:
    """Of one port. `frames` are those that were checked."""

    def __init__(self, controller: Controller, delay: int) -> None:
        self.frames = self.late = self.wrong = 0
        self._controller, self._delay = controller, delay
        self._masks = dict(zip(controller.buttons, controller.masks, strict=True))
        self._all_buttons = sum(controller.masks)
        self._sent = deque[_Sent](maxlen=delay + 1 + _OLDER_INPUTS)

    def begin_game(self) -> None:
        self._sent.clear()

    def send(self, number: int, pressed: int) -> None:
        """Note the answer to a frame, with its sticks held to a circle as the game holds them."""
        down, given = self._controller.down(pressed), axes_of(pressed)
        axes = {} if _SETS_TRIGGER.intersection(down) else {"trigger": given.get("trigger", 0)}
        for names in (("stick_x", "stick_y"), ("c_stick_x", "c_stick_y")):
            radius = max(hypot(*(given.get(name, 0) for name in names)), 1)
            axes |= {name: given.get(name, 0) / radius for name in names}
        buttons = sum(self._masks[name] for name in down)
        self._sent.append(_Sent(number + 1 + self._delay, buttons, axes))

    def check(self, number: int, recorded: Mapping[str, Any]) -> None:
        due = (sent for sent in reversed(self._sent) if sent.due <= number)
        if (newest := next(due, None)) is None:
            return
        self.frames += 1
        if self._is_recorded(newest, recorded):
            self.late += newest.due < number  # the frame before was never answered
        elif any(self._is_recorded(older, recorded) for older in due):
            self.late += 1
        else:
            self.wrong += 1

    def _is_recorded(self, sent: _Sent, recorded: Mapping[str, Any]) -> bool:
        return recorded["buttons"] & self._all_buttons == sent.buttons and all(
            abs(recorded[name] - position) <= (_TOLERANCE if recorded[name] else _DEAD_ZONE)
            for name, position in sent.axes.items()
        )
