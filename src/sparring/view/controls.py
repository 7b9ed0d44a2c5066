"""From switches to a fighter's inputs and a menu's commands."""

from collections import deque
from collections.abc import Iterable

from sparring.alpha.state import GRAB, STRONG, WEAK
from sparring.game.agent import DOWN, LEFT, RIGHT, UP
from sparring.game.frame import Frame
from sparring.view.devices import KEYBOARD, TYPED, Change, Switch
from sparring.view.settings import Control, Settings

_BITS: dict[Control, int] = {
    "up": UP, "down": DOWN, "left": LEFT, "right": RIGHT,
    "weak": WEAK, "strong": STRONG, "throw": GRAB,
}  # fmt: skip
WAYS = ("up", "down", "left", "right")
_FIXED_KEYS = {"escape": "pause", "enter": "accept", "tab": "overlay", "f11": "full_screen"}
_FIXED_BUTTONS = {"start": "pause", "select": "overlay"}
_MENU_KEYS = {"space": "accept", **{f"arrow_{way}": way for way in WAYS}}
_MENU_BUTTONS = {"a": "accept", "b": "back", **{p + w: w for w in WAYS for p in ("", "stick_")}}
_AS_COMMAND = {"weak": "accept", "strong": "back", **{way: way for way in WAYS}}


def is_reserved(switch: Switch) -> bool:
    return switch.name in (_FIXED_KEYS if switch.device == KEYBOARD else _FIXED_BUTTONS)


class Controls:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._waiting: deque[Change] = deque()
        self._down: set[Switch] = set()
        self._tapped: set[Switch] = set()

    def add(self, changes: Iterable[Change]) -> None:
        self._waiting += changes

    def tick(self, ticks_left: int) -> list[Switch]:
        """Take this tick's share of what has happened, and return what went down.

        After a slow picture several ticks are due, and sharing keeps a motion's inputs in order.
        """
        changes = [self._waiting.popleft() for _ in range(-(-len(self._waiting) // ticks_left))]
        pressed = [switch for switch, is_down in changes if is_down]
        for switch, is_down in changes:
            (self._down.add if is_down and switch.device != TYPED else self._down.discard)(switch)
        self._tapped = set(pressed)  # however short a tap is, it lasts one tick
        return pressed

    def bits(self, seat: int | None) -> int:
        """The input of the person in a seat. With no seat, every key and pad is theirs."""
        pad = 0
        for switch in self._down | self._tapped:
            for owner in (0, 1) if seat is None else (seat,):
                control = self._control(switch, owner)
                pad |= _BITS[control] if control else 0
        return pad

    def holds(self, key: str, button: str) -> bool:
        """By a key's own name, or a pad's button's."""
        return any(
            name == (key if device == KEYBOARD else button)
            for device, name in self._down | self._tapped
            if device != TYPED
        )

    @property
    def held(self) -> frozenset[Switch]:
        return frozenset(self._down)

    def command(self, switch: Switch) -> str:
        """What a press means in a menu, if anything."""
        if switch.device == TYPED:
            return ""
        if switch.device != KEYBOARD:
            return (_FIXED_BUTTONS | _MENU_BUTTONS).get(switch.name, "")
        bound = _AS_COMMAND.get(self._control(switch, 0) or "", "")
        return (_FIXED_KEYS | _MENU_KEYS).get(switch.name, bound)

    def _control(self, switch: Switch, seat: int) -> Control | None:
        if switch.device not in (KEYBOARD, seat):
            return None
        person = self.settings.people[seat]
        bindings = person.keys if switch.device == KEYBOARD else person.pad
        for control, name in bindings.items():
            if switch.name == name or (switch.device == seat and switch.name == f"stick_{control}"):
                return control
        return None


class Person:
    """Whoever is at the controls, as an agent."""

    def __init__(self, controls: Controls, seat: int | None) -> None:
        self._controls, self._seat = controls, seat

    def reset(self, seed: int) -> None:
        pass

    def act(self, frame: Frame) -> int:
        return self._controls.bits(self._seat)

    def snapshot(self) -> None:
        """A person cannot be rolled back."""

    def restore(self, snapshot: None) -> None:
        pass
