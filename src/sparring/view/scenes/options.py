"""Volumes, and which key or button does what."""

from collections.abc import Sequence
from functools import partial

from sparring.view.app import App
from sparring.view.controls import is_reserved
from sparring.view.devices import KEYBOARD, TYPED, Switch
from sparring.view.scenes.menu import Item, Menu
from sparring.view.scenes.tutorial import Tutorial
from sparring.view.settings import CONTROLS, Control, Seat
from sparring.view.sound import LOUDEST


class Options(Menu):
    title = "Options"

    def __init__(self, app: App, is_in_match: bool = False) -> None:
        super().__init__(app)
        self._is_in_match = is_in_match

    def items(self) -> Sequence[Item]:
        app, pads = self.app, f"{self.app.pads.count} of 2 pads connected."
        lesson = Item("Learn the controls", lambda: app.open(Tutorial(app)), "It takes a minute.")
        return [
            *(
                Item(
                    f"Player {seat + 1}'s {'keys' if is_keyboard else 'pad'}",
                    partial(self._open, seat, is_keyboard),
                    "Alone, you may use either player's controls." if is_keyboard else pads,
                )
                for seat in (0, 1)
                for is_keyboard in (True, False)
            ),
            *(
                Item(
                    name.title(),
                    value=str(getattr(app.settings, name)),
                    change=partial(self._louder, name),
                )
                for name in ("sound", "music")
            ),
            *[lesson] * (not self._is_in_match),
            Item("Back", app.back, "F11 fills the screen."),
        ]

    def _open(self, seat: int, is_keyboard: bool) -> None:
        self.app.open(Bindings(self.app, seat, is_keyboard))

    def _louder(self, name: str, step: int) -> None:
        settings = self.app.settings
        setattr(settings, name, max(0, min(getattr(settings, name) + step, LOUDEST)))
        self.app.settings_changed()


class Bindings(Menu):
    def __init__(self, app: App, seat: int, is_keyboard: bool) -> None:
        super().__init__(app)
        self.title = f"Player {seat + 1}'s {'keys' if is_keyboard else 'pad'}"
        self._seat, self._is_keyboard = seat, is_keyboard
        person = app.settings.people[seat]
        self._bindings = person.keys if is_keyboard else person.pad
        self._asked: Control | None = None

    def items(self) -> Sequence[Item]:
        hint = "Choose one, then press what should do it. Esc leaves it as it is."
        return [
            *(
                Item(
                    control.title(),
                    partial(setattr, self, "_asked", control),
                    hint,
                    self._label(control),
                )
                for control in CONTROLS
            ),
            Item("Use the defaults", self._use_defaults),
            Item("Back", self.app.back),
        ]

    def press(self, switch: Switch, command: str) -> None:
        if self._asked is None:
            super().press(switch, command)
        elif is_reserved(switch):
            self._asked = self._items = None
        elif switch.device != TYPED and (switch.device == KEYBOARD) == self._is_keyboard:
            control, self._asked, self._items = self._asked, None, None
            self._bind({control: switch.name})

    def _label(self, control: Control) -> str:
        name = self._bindings[control]
        if control == self._asked:
            return "Press now…"
        return (
            self.app.keyboard.label(name) if self._is_keyboard else name.replace("_", " ").title()
        )

    def _bind(self, wanted: dict[Control, str]) -> None:
        """A control of theirs that had the key takes the old one, so no key does two things."""
        app, bindings = self.app, self._bindings
        others = app.settings.people[1 - self._seat].keys if self._is_keyboard else {}
        for control, name in others.items():
            if name in wanted.values():
                owner, key = f"Player {2 - self._seat}", app.keyboard.label(name)
                app.notify(f"{key} is {owner}'s key for {control}. Change theirs first.")
                return
        for control, name in wanted.items():
            swapped = {c: bindings[control] for c, n in bindings.items() if n == name}
            bindings |= swapped | {control: name}
            for other in swapped.keys() - wanted.keys():
                app.notify(f"{other.title()} had that, and is now {self._label(other)}.")
        app.settings_changed()

    def _use_defaults(self) -> None:
        default = Seat.default(self._seat)
        self._bind(default.keys if self._is_keyboard else default.pad)


def learning_item(app: App) -> Item:
    def switch(_: int) -> None:
        app.settings.learning ^= True
        app.settings_changed()

    hint = "Your ghost learns from every round that you finish, outside training."
    return Item("Learning", None, hint, "on" if app.settings.learning else "paused", switch)
