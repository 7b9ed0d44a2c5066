"""Typing a name."""

from collections.abc import Callable, Sequence

from sparring.view.app import App
from sparring.view.devices import KEYBOARD, TYPED, Switch
from sparring.view.scenes.menu import Item, Menu
from sparring.view.settings import LONGEST_NAME

_ERASERS = "\b\x7f"
"""What the backspace key types. A Mac's gives the second."""


class Naming(Menu):
    """`keep` may refuse the name by raising, and the typing then goes on."""

    footer = "Enter: done    Esc: back"

    def __init__(self, app: App, title: str, hint: str, keep: Callable[[str], object]) -> None:
        super().__init__(app)
        self.title, self._hint, self._keep, self._typed = title, hint, keep, ""
        self._opened_by = {key for key in app.controls.held if len(key.name) == 1}
        """A letter may have chosen this screen, and it must not begin the name."""

    def items(self) -> Sequence[Item]:
        return [Item(f"{self._typed}_", self._finish, f"Type a name. {self._hint}")]

    def press(self, switch: Switch, command: str) -> None:
        if switch.device == TYPED and not self._opened_by & self.app.controls.held:
            typed = self._typed + switch.name * switch.name.isprintable()
            self._typed = typed[:-1] if switch.name in _ERASERS else typed.lstrip()[:LONGEST_NAME]
            self.refresh()
        elif switch.device != KEYBOARD or switch.name in ("enter", "escape"):
            super().press(switch, command)

    def tick(self) -> None:
        self._opened_by &= self.app.controls.held
        super().tick()

    def _finish(self) -> None:
        if name := self._typed.strip():
            self._keep(name)
        self.app.scenes.remove(self)
        self.app.refresh()
