"""From the inputs that came before a move to its recipe, its height and its role."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from sparring.drafting.verdict import FEW, Verdict
from sparring.game.agent import DOWN, FIRST_BUTTON, NUMPAD, STICK
from sparring.profiles.standard import RECIPES

_DIGITS = {bits: digit for digit, bits in NUMPAD.items()}
_ROLES = {
    "projectile": "projectile",
    "jump": "jump_in",
    "guard": "guard_high",
    "jump_forward": "jump_in",
    "dash_back": "back_dash",
}
_JUMPS = {"jump": "5", "jump_up": "5", "jump_forward": "6", "jump_back": "4"}
"""Where the stick is, in a game that jumps by a button."""
_MOST_RUNS = 300


def describe_inputs(v: Verdict, buttons: Sequence[str]) -> None:
    inputs = v.runs.inputs[:_MOST_RUNS].tolist()
    commands = Counter(filter(None, (_command(before, buttons) for before in inputs)))
    is_pressed = v.share(v.runs.pressed >= FIRST_BUTTON) >= 0.7
    if v.name in RECIPES and not (is_pressed and commands):
        is_down = v.name == "guard" and v.share(v.runs.held & DOWN) >= 0.7
        v.keys["recipe"] = _usual_stick(v) if is_down else RECIPES[v.name]
        if v.name in _JUMPS and "jump" in buttons:
            v.keys["recipe"] = f"{_JUMPS[v.name]}+jump*5 5"
    elif commands.total() >= max(2, sum(map(any, inputs)) / 2) and (
        is_pressed or v.stance == "attacking"
    ):
        # A motion is part of the move only if it nearly always comes before it.
        motion, count = Counter(command[-3:] for command in commands.elements()).most_common(1)[0]
        press = Counter(command[-1] for command in commands.elements()).most_common(1)[0][0]
        is_motion = (
            len(motion) == 3
            and count >= max(FEW, 0.6 * commands.total())
            and "5" not in motion[1][0] + motion[2][0]
        )
        steps = (*(f"{way}*2" for way in motion[:-1]), motion[-1]) if is_motion else (press,)
        v.keys["recipe"] = " ".join((*steps, *["5"] * (v.name != "guard")))
    if v.stance == "attacking":
        recipe, is_aloft = str(v.keys.get("recipe", "5")), v.share(v.runs.is_aloft) > 0.5
        # One that leaves the fighter in the air is no everyday strike, least of all by a ledge.
        is_flight = (
            v.share(v.runs.takes_off & (v.runs.climb > 0)) > 0.5 * v.share(~v.runs.is_aloft) > 0
        )
        if v.name == "projectile" or "*" in recipe or is_flight:
            v.keys["special"] = True
        else:
            v.keys["height"] = "jump" if is_aloft else "low" if NUMPAD[recipe[0]] & DOWN else "high"
    if v.name in _ROLES:
        v.keys["role"] = _ROLES[v.name]


def mark_recovery(verdicts: Sequence[Verdict]) -> None:
    """The pressed move that lifts a fighter furthest in mid-air is their way back to the stage."""
    climbs = {
        v: float(v.runs.climb[v.runs.is_aloft].mean())
        for v in verdicts
        if "+" in str(v.keys.get("recipe", ""))
        and not v.name.startswith(("jump", "double_jump"))
        and v.runs.is_aloft.sum() >= FEW
        and v.runs.leaps[v.runs.is_aloft].mean() > 0.6
    }
    if climbs and climbs[best := max(climbs, key=climbs.__getitem__)] > 0:
        best.keys["role"] = "recovery"


def _usual_stick(v: Verdict) -> str:
    return _DIGITS.get(Counter((v.runs.held & STICK).tolist()).most_common(1)[0][0], "2")


def _command(inputs: Sequence[int], buttons: Sequence[str]) -> tuple[str, ...]:
    """The stick's last few places, and then its place and the button at the last press."""
    for row in range(len(inputs) - 1, 0, -1):
        pressed = [
            name
            for place, name in enumerate(buttons)
            if inputs[row] & ~inputs[row - 1] & FIRST_BUTTON << place
        ]
        if pressed:
            ways = [
                _DIGITS.get(stick, "5")
                for stick, _ in groupby(bits & STICK for bits in inputs[: row + 1])
            ]
            return (*ways[:-1], f"{ways[-1]}+{pressed[0]}")
    return ()
