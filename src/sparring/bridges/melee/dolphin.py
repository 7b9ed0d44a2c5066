"""One run of Slippi Dolphin, on a copy of the user's settings."""

import base64
import configparser
import os
import shutil
import socket
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from melee.console import SlippiVersionTooLow
from melee.slippstream import EnetDisconnected

import melee
from sparring.bridges.melee.event_reader import EventReader
from sparring.bridges.melee.installation import Installation
from sparring.support.errors import FileError, SparringError
from sparring.support.files import AnyPath
from sparring.support.listener import Listener

_POLL_SECONDS = 0.25
_PAUSE_SECONDS, _SILENCE_SECONDS = 1.5, 20
"""How long nothing must come before the user is told: in a game, and outside one."""
_MENU_EVENT = b"\x3e"
_ONLINE_MODE = 8


class SessionOverError(Exception):
    """Dolphin was closed, or the last game that was asked for has ended."""


class Dolphin:
    def __init__(
        self,
        console: melee.Console,
        controllers: Sequence[melee.Controller],
        games: int | None,
        listener: Listener,
    ) -> None:
        self.controllers, self.events = controllers, EventReader()
        self.scene = 0
        """Of the last menu: its screen in the high byte, and its mode of play in the low."""
        self._console, self._games, self._listener = console, games, listener
        # libmelee has no public way to the game's own bytes, so its source of messages is tapped.
        self._dispatch = console._slippstream.dispatch
        console._slippstream.dispatch = self._next_message

    def step(self) -> melee.GameState | None:
        """Send what the controllers hold, and wait for a frame. That of a menu is returned, and
        that of a game is left in `events`."""
        if len(self.controllers) > 1 and sys.platform != "win32":
            # Dolphin goes on at the first FLUSH, so every pipe must have its presses by then.
            for controller in self.controllers:
                controller.pipe.flush()
        try:
            return self._console.step()
        except EnetDisconnected as error:
            raise SessionOverError from error
        except SlippiVersionTooLow as error:
            raise SparringError(f"this Slippi is too old ({error.message}): update it") from error

    def _next_message(self, *_: Any, **__: Any) -> Any:
        """libmelee gets the menus and each game's start. At a game's frame it gets None, which
        ends its step and saves the half millisecond that it would spend on parsing."""
        while True:
            message, events = self._wait(), self.events
            payload = base64.b64decode(message.get("payload", ""))
            if message.get("dolphin_closed"):
                raise SessionOverError
            if message["type"] == "menu_event":
                if not payload.startswith(_MENU_EVENT):  # the tail of a game that has ended
                    return None
                self.scene = int.from_bytes(payload[1:3], "big")
                if self.scene & 0xFF == _ONLINE_MODE:
                    raise SparringError(
                        "online play was opened, so Dolphin was closed. Use VS. Mode"
                    )
                return message
            if message["type"] == "game_event":
                begun = events.games_begun
                wants_input = events.read(payload)
                if events.games_ended == self._games:
                    raise SessionOverError
                if events.games_begun > begun:
                    return message
                if wants_input:
                    return None

    def _wait(self) -> Any:
        """Here, and not by calling `step` again, which would send the game a second FLUSH."""
        waited, is_in_game = 0.0, self.events.is_in_game
        while (message := self._dispatch(True, _POLL_SECONDS)) is None:
            if self._console._process.poll() is not None:
                raise SessionOverError
            waited += _POLL_SECONDS
            if is_in_game and waited == _PAUSE_SECONDS:
                self._listener.note("The game is paused. Play goes on when it does.")
            elif not is_in_game and waited == _SILENCE_SECONDS:
                self._listener.note("Nothing is coming from Dolphin. Is Melee running in it?")
        return message


@contextmanager
def running_dolphin(
    installation: Installation,
    ports: Sequence[int],
    games: int | None,
    replays: AnyPath | None,
    listener: Listener,
) -> Iterator[Dolphin]:
    """Dolphin is closed, and the copy is removed, however the block ends."""
    with ExitStack() as stack:
        home = stack.enter_context(
            tempfile.TemporaryDirectory(prefix="sparring-", ignore_cleanup_errors=True)
        )
        console, controllers = _set_up(installation, Path(home), ports, replays)
        if sys.platform != "win32":
            # With a reader of our own, no write to a pipe hangs or fails if Dolphin has gone.
            for controller in controllers:
                stack.callback(os.close, os.open(controller.pipe_path, os.O_RDONLY | os.O_NONBLOCK))
        console.run(iso_path=str(installation.disc))
        stack.callback(console.stop)
        for controller in controllers:
            stack.callback(controller.disconnect)
        if not console.connect() or not all(controller.connect() for controller in controllers):
            code = console._process.poll()
            cause = "did not answer" if code is None else f"closed as it started, with code {code}"
            raise SparringError(f"Dolphin {cause}. Check that it runs from Slippi Launcher")
        yield Dolphin(console, controllers, games, listener)


def _set_up(
    installation: Installation, home: Path, ports: Sequence[int], replays: AnyPath | None
) -> tuple[melee.Console, list[melee.Controller]]:
    """Only Config is copied. It has the player's controller, and not their Slippi account."""
    config = installation.user_folder / "Config" if installation.user_folder else None
    if config:
        try:
            shutil.copytree(config, home / "Config", copy_function=shutil.copyfile)
        except OSError as error:
            raise FileError(config, "cannot be copied", str(error)) from error
    try:
        console = melee.Console(
            path=str(installation.program),
            dolphin_home_path=str(home),
            tmp_home_directory=False,
            slippi_port=_free_port(),
            blocking_input=True,
            online_delay=0,  # Slippi applies it to offline games too
            fullscreen=None if config else False,
            save_replays=True if replays else None,
            replay_dir=replays and str(Path(replays).absolute()),
        )
        return console, [melee.Controller(console, p, fix_analog_inputs=False) for p in ports]
    except (configparser.Error, UnicodeError) as error:
        problem = str(error).replace(str(home / "Config") + os.sep, "").splitlines()[0]
        raise FileError(config or home, "Dolphin's settings cannot be read", problem) from error
    except OSError as error:
        raise FileError(installation.program, "cannot be run", error.strerror or "") from error
    except (AssertionError, LookupError, RuntimeError, ValueError) as error:
        detail = "it does not answer --version as Slippi's builds do"
        raise FileError(installation.program, "not Slippi Dolphin", detail) from error


def _free_port() -> int:
    """The usual one may belong to another Dolphin, in the middle of an online game."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
