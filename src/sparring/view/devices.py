"""The keyboard and the pads, as one stream of switches that go down and up."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from panda3d import core as p3d

from sparring.view.sdl import controller, pygame

KEYBOARD, TYPED = -1, -2
_PAD_BUTTONS = (
    "a", "b", "x", "y", "select", "spec", "start", "left_stick", "right_stick",
    "left_bumper", "right_bumper", "up", "down", "left", "right",
)  # fmt: skip
_AXES = (
    (0, -1, "stick_left"), (0, 1, "stick_right"), (1, -1, "stick_up"), (1, 1, "stick_down"),
    (4, 1, "left_trigger"), (5, 1, "right_trigger"),
)  # fmt: skip
_DEAD_ZONE = 13_000
_MARKS = {
    ",": "comma", ".": "period", "/": "slash", "\\": "backslash", ";": "semicolon", ":": "colon",
    "'": "quote", "`": "backquote", "-": "minus",
}  # fmt: skip
"""Keys whose marks would be taken for punctuation."""


class Switch(NamedTuple):
    device: int
    """KEYBOARD, a pad's number from 0, or TYPED for a character of text."""
    name: str


class Change(NamedTuple):
    switch: Switch
    is_down: bool


class Keyboard:
    """A key is named by its place on a US keyboard, so the defaults suit every layout."""

    def __init__(self, window: p3d.GraphicsWindow) -> None:
        self._window, self._layout = window, window.get_keyboard_map()
        self._down: set[str] = set()

    def label(self, name: str) -> str:
        """What is printed on that key."""
        label = self._layout.get_mapped_button_label(name) if len(name) == 1 else ""
        label = str(label or name)
        return _MARKS.get(label, label).replace("_", " ").capitalize()

    def changes(self) -> Iterator[Change]:
        for event in self._window.get_input_device(0).get_button_events().events:
            if event.type == event.T_keystroke:
                yield Change(Switch(TYPED, chr(event.keycode)), True)
            elif event.type in (event.T_raw_down, event.T_raw_up):
                name, is_down = event.button.name, event.type == event.T_raw_down
                if is_down != (name in self._down):  # a held key repeats
                    self._down ^= {name}
                    yield Change(Switch(KEYBOARD, name), is_down)
        if not self._window.get_properties().foreground:  # another window gets the release
            while self._down:
                yield Change(Switch(KEYBOARD, self._down.pop()), False)


class Pads:
    """Any pad that SDL has a mapping for. They may be plugged in and out at any time."""

    def __init__(self) -> None:
        self._pads: list[controller.Controller | None] = [None, None]
        self._down: set[Switch] = set()
        self._works = False
        with suppress(pygame.error):
            pygame.display.init()
            controller.init()
            self._works = True
            self._adopt()

    @property
    def count(self) -> int:
        return len(self._pads) - self._pads.count(None)

    def changes(self) -> Iterator[Change]:
        if self._works and any(e.type == pygame.CONTROLLERDEVICEADDED for e in pygame.event.get()):
            self._adopt()
        down: set[Switch] = set()
        for number, pad in enumerate(self._pads):
            if pad and pad.attached():
                names = [name for index, name in enumerate(_PAD_BUTTONS) if pad.get_button(index)]
                names += [
                    name for axis, way, name in _AXES if way * pad.get_axis(axis) > _DEAD_ZONE
                ]
                down.update(Switch(number, name) for name in names)
            else:
                self._pads[number] = None
        changed, self._down = sorted(down ^ self._down), down
        return (Change(switch, switch in down) for switch in changed)

    def _adopt(self) -> None:
        """A new pad takes the first free place, so nobody's pad changes sides."""
        for index in range(controller.get_count()):
            with suppress(pygame.error):
                if None in self._pads and controller.is_controller(index):
                    pad = controller.Controller(index)  # the same object, if it is open already
                    if pad not in self._pads:
                        self._pads[self._pads.index(None)] = pad
