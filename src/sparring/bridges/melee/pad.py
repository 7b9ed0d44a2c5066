"""An agent's input, as the pipe must have it for the game to record that same input.

A replay has a stick as a whole number of steps out of 80, and the trigger out of 140. The pipe
takes 0 to 1 for the whole range of a controller's byte, which is wider.
"""

import melee
from sparring.game.controller import Controller
from sparring.game.input import axes_of

_STICK_STEPS, _TRIGGER_STEPS = 80, 140
_NUDGE = 0.25
"""Of a step. One build of Dolphin rounds down and the other to nearest, and this suits both."""
_STICKS = {"stick": melee.Button.BUTTON_MAIN, "c_stick": melee.Button.BUTTON_C}


def stick_on_pipe(position: float) -> float:
    return 0.5 + (round(position * _STICK_STEPS) + _NUDGE) / 254


def trigger_on_pipe(position: float) -> float:
    return (round(position * _TRIGGER_STEPS) + _NUDGE) / 255


def hold(controller: melee.Controller, pad: Controller, pressed: int) -> None:
    """Start is not among the buttons, so an agent can neither pause nor quit."""
    down, axes = pad.down(pressed), axes_of(pressed)
    for name in pad.buttons:
        change = controller.press_button if name in down else controller.release_button
        change(melee.Button(name.upper()))
    for name, stick in _STICKS.items():
        x, y = axes.get(f"{name}_x", 0), axes.get(f"{name}_y", 0)
        controller.tilt_analog(stick, stick_on_pipe(x), stick_on_pipe(y))
    # The game takes the deeper of the two triggers, so one is enough.
    controller.press_shoulder(melee.Button.BUTTON_L, trigger_on_pipe(axes.get("trigger", 0)))
