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
_LATEST_PRESS = 15
"""Frames before a move within which its button went down."""
_LONGEST_STEP = 8
"""Frames. A direction that is held for longer can only begin a motion."""


def describe_inputs(v: Verdict, buttons: Sequence[str]) -> None:
    inputs = v.steered.inputs[:_MOST_RUNS].tolist()
    commands = Counter(filter(None, (_command(before, buttons) for before in inputs)))
    is_pressed = v.share(v.steered.pressed >= FIRST_BUTTON) >= 0.7
    if v.name in RECIPES and not (is_pressed and commands):
        is_down = v.name == "guard" and v.share(v.steered.held & DOWN) >= 0.7
        v.keys["recipe"] = _usual_stick(v) if is_down else RECIPES[v.name]
        if v.name in _JUMPS and "jump" in buttons:
            v.keys["recipe"] = f"{_JUMPS[v.name]}+jump*5 5"
    elif v.name == "walk":
        v.keys["recipe"] = RECIPES["walk_forward"]
    elif commands.total() >= max(2, sum(any(each[-_LATEST_PRESS:]) for each in inputs) / 2) and (
        is_pressed or v.stance == "attacking"
    ):
        press = Counter(command[-1] for command in commands.elements()).most_common(1)[0][0]
        *ways, press = _motion(commands) or (press,)
        steps = (*(f"{way}*2" for way in ways), press)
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


def _motion(commands: Counter[tuple[str, ...]]) -> tuple[str, ...]:
    """The longest that nearly always comes before the move, of three steps or more."""
    found: tuple[str, ...] = ()
    for length in range(3, max(map(len, commands)) + 1):
        motion, count = Counter(c[-length:] for c in commands.elements()).most_common(1)[0]
        is_usual = len(motion) == length and count >= max(FEW, 0.6 * commands.total())
        if not is_usual or "5" in motion[-2][0] + motion[-1][0]:
            break
        found = found if found and motion[0] == "5" else motion
    return found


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
    return _DIGITS.get(Counter((v.steered.held & STICK).tolist()).most_common(1)[0][0], "2")


def _command(inputs: Sequence[int], buttons: Sequence[str]) -> tuple[str, ...]:
    """The stick's last few places, and then its place and the button at the last press."""
    for row in range(len(inputs) - 1, len(inputs) - _LATEST_PRESS, -1):
        pressed = [
            name
            for place, name in enumerate(buttons)
            if inputs[row] & ~inputs[row - 1] & FIRST_BUTTON << place
        ]
        if pressed:
            steps = groupby(bits & STICK for bits in inputs[: row + 1])
            holds = [(_DIGITS.get(stick, "5"), len(list(frames))) for stick, frames in steps]
            long = [at for at, (_, frames) in enumerate(holds[:-1]) if frames > _LONGEST_STEP]
            first = max(long, default=0)
            ways = [way for way, _ in holds[first + (len(holds) - first > 3) :]]
            return (*ways[:-1], f"{ways[-1]}+{pressed[0]}")
    return ()
