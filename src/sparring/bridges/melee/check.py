"""Each step from Slippi Launcher's settings to an input in the game, tried in turn."""

import tempfile
import time
from collections.abc import Callable, Generator, Iterator
from pathlib import Path

from sparring.bridges.melee.dolphin import Dolphin, check_alone
from sparring.bridges.melee.errors import DolphinError, SessionOverError
from sparring.bridges.melee.installation import find_disc, find_installation
from sparring.bridges.melee.menus import STUCK
from sparring.bridges.melee.session import Seat, Session
from sparring.game.controller import Controller
from sparring.game.frame import Frame
from sparring.support.files import AnyPath, make_folder
from sparring.support.listener import Listener

STEPS = (
    "The disc image is Melee 1.02",
    "Slippi Dolphin is installed",
    "No other Dolphin is open",
    "Your settings can be copied",
    "Replays can be saved",
    "Dolphin starts and answers",
    "Dolphin has pipes for controllers",
    "Melee shows its menus",
    "The menus take presses",
    "A game starts",
    "The game records the inputs that are sent",
    "Inputs arrive in time",
)
_FRAMES = 600
_STEP_SECONDS = 90
_MOST_WRONG, _MOST_LATE = 0.02, 0.1
_AXES = ("stick_x", "stick_y", "c_stick_x", "c_stick_y", "trigger")
_POSITIONS = (0.5, 0, -0.5, 0, 0.4, 0, -0.4)


class _Pattern:
    """Every button and axis in turn. Each frame's input differs from the several before it."""

    def __init__(self, controller: Controller) -> None:
        self._controller = controller

    def act(self, frame: Frame) -> int:
        buttons, number = self._controller.buttons, frame.number
        axes = {name: _POSITIONS[(number + n) % len(_POSITIONS)] for n, name in enumerate(_AXES)}
        axes["trigger"] = abs(axes["trigger"])
        return self._controller.input([buttons[number // 3 % len(buttons)]], axes)

    def reset(self, seed: int) -> None:
        pass

    def snapshot(self) -> None:
        pass

    def restore(self, snapshot: object) -> None:
        pass


class _Unheard(Listener):
    def warn(self, message: str) -> None:
        """A step says the same."""


def try_steps(
    ghost: Seat | None,
    controller: Controller,
    dolphin: AnyPath | None,
    iso: AnyPath | None,
    user_folder: AnyPath | None,
    replays: Path,
) -> Generator[str, None, None]:
    """What each of `STEPS` found, with no name or path. A step that fails raises its error."""
    disc = find_disc(iso)
    yield ""
    found = find_installation(dolphin, user_folder, _Unheard())
    yield f"{'mainline' if found.is_mainline else 'Ishiiruka'}, version {found.version}"
    check_alone()
    yield ""
    seats = [Seat(port, _Pattern(controller), "Pattern", "mario") for port in (1, 2)]
    seats[1] = ghost or seats[1]
    with Dolphin(found, [seat.port for seat in seats]) as running:
        yield "" if found.user_folder else "none were found, so only a GameCube adapter will work"
        make_folder(replays)
        tempfile.TemporaryFile(dir=replays).close()
        yield ""
        running.start(disc)
        yield ""
        running.plug_in()
        yield ""
        yield from _try_play(Session(running, seats, controller, _Unheard(), "final_destination"))


def _try_play(session: Session) -> Iterator[str]:
    menus = session.menus
    problem = "Dolphin sends no menus. Check that Melee runs from Slippi Launcher"
    _play_until(session, lambda: menus.frames > 0, problem)
    yield ""
    _play_until(session, lambda: menus.has_picked or menus.is_stuck, STUCK)
    if not menus.has_picked:
        raise DolphinError(STUCK)
    yield f"a character was picked after {menus.frames:,} frames"
    problem = 'no game came from Dolphin. Turn on its Gecko code "Required: Slippi Recording"'
    _play_until(session, lambda: session.frames > 0, problem)
    yield f"replay format {session.events.version}"
    began, problem = time.monotonic(), "the game stopped, or is very slow. Do not pause it"
    _play_until(session, lambda: session.frames >= _FRAMES, problem)
    speed = session.frames / max(time.monotonic() - began, 1e-3)
    inputs = sum(audit.frames for audit in session.audits)
    figures = f"{session.wrong:,} of {inputs:,} were wrong"
    if not inputs or session.wrong > _MOST_WRONG * inputs:
        raise DolphinError(f"{figures}. Turn off any Gecko codes that change the controllers")
    yield figures
    figures = f"{session.late:,} of {inputs:,} were late, at {speed:.0f} frames a second"
    if session.late > _MOST_LATE * inputs:
        raise DolphinError(f"{figures}. Close other programs, and plug a laptop in")
    yield figures


def _play_until(session: Session, is_done: Callable[[], bool], problem: str) -> None:
    deadline = time.monotonic() + _STEP_SECONDS
    while not is_done():
        if time.monotonic() > deadline:
            raise DolphinError(problem)
        try:
            session.step()
        except SessionOverError:
            raise DolphinError("Dolphin closed. Leave it alone until the check ends") from None
