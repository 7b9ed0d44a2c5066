"""An agent's input, as the pipe must have it for the game to record that same input.

A replay has a stick as a whole number of steps out of 80, and the trigger out of 140. The pipe
takes 0 to 1 for the whole range of a controller's byte, which is wider.
"""

from melee import Button
from sparring.game.controller import Controller
from sparring.game.input import axes_of

_STICK_STEPS, _TRIGGER_STEPS = 80, 140
_NUDGE = 0.25
"""Of a step. One build of Dolphin rounds down and the other to nearest, and this suits both."""
_STICKS = {"stick": Button.BUTTON_MAIN, "c_stick": Button.BUTTON_C}
_BUTTONS = [Button(name) for name in (*"ABXYZLR", "START")]


def stick_on_pipe(position: float) -> float:
    return 0.5 + (round(position * _STICK_STEPS) + _NUDGE) / 254


def trigger_on_pipe(position: float) -> float:
    return (round(position * _TRIGGER_STEPS) + _NUDGE) / 255


class Pad:
    """What one port holds. libmelee's menu helper takes it for one of its own controllers."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.release_all()

    @property
    def prev(self) -> "Pad":
        """The helper reads this before it presses anything."""
        return self

    def release_all(self) -> None:
        self.button = dict.fromkeys(_BUTTONS, False)
        self._sticks = dict.fromkeys(_STICKS.values(), (0.5, 0.5))
        self._trigger = 0.0

    def press_button(self, button: Button) -> None:
        self.button[button] = True

    def release_button(self, button: Button) -> None:
        self.button[button] = False

    def tilt_analog(self, stick: Button, x: float, y: float) -> None:
        self._sticks[stick] = x, y

    def hold(self, controller: Controller, pressed: int) -> None:
        """Start is not among the game's buttons, so an agent can neither pause nor quit."""
        down, axes = controller.down(pressed), axes_of(pressed)
        self.button = {button: button.value.lower() in down for button in _BUTTONS}
        for name, stick in _STICKS.items():
            x, y = axes.get(f"{name}_x", 0), axes.get(f"{name}_y", 0)
            self.tilt_analog(stick, stick_on_pipe(x), stick_on_pipe(y))
        self._trigger = trigger_on_pipe(axes.get("trigger", 0))

    def commands(self) -> bytes:
        """All of it, so that a lost write does no lasting harm. It fits Windows' 256 bytes."""
        lines = [f"{'PRESS' if down else 'RELEASE'} {b.value}" for b, down in self.button.items()]
        lines += [f"SET {stick.value} {x:.5f} {y:.5f}" for stick, (x, y) in self._sticks.items()]
        # The game takes the deeper of the two triggers, so one is enough.
        return "\n".join([*lines, f"SET L {self._trigger:.5f}\n"]).encode()
