"""One run of Slippi Dolphin, on a copy of the user's settings."""

import base64
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple, Self

from sparring.bridges.melee import pipes
from sparring.bridges.melee.errors import DolphinError, SessionOverError
from sparring.bridges.melee.installation import CHOOSE_ISHIIRUKA, Installation
from sparring.bridges.melee.pad import Pad
from sparring.bridges.melee.settings import copy_settings
from sparring.bridges.melee.stream import Stream, free_port

_FRAME_SECONDS = 1 / 60
_START_SECONDS, _PIPE_SECONDS = 60, 5


class Events(NamedTuple):
    data: bytes
    is_in_game: bool


def check_alone() -> None:
    if pipes.are_taken():
        raise DolphinError(
            "another Slippi Dolphin is open, and it would get the ghost's inputs. "
            "Close it, even if it only plays replays, and try again"
        )


class Dolphin:
    """Use it in a `with` block, at whose end Dolphin is closed and the copy is removed."""

    def __init__(self, installation: Installation, ports: Sequence[int], delay: int = 0) -> None:
        self.delay, self._installation, self._stream_port = delay, installation, free_port()
        with ExitStack() as stack:
            scratch = tempfile.TemporaryDirectory(prefix="sparring-", ignore_cleanup_errors=True)
            self._home = home = Path(stack.enter_context(scratch))
            self.usual_delay = copy_settings(installation, home, ports, self._stream_port, delay)
            self._pipes = {p: stack.enter_context(closing(pipes.Pipe(home, p))) for p in ports}
            self._cleaning = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleaning.close()

    def start(self, disc: Path) -> None:
        # On Windows, Ishiiruka garbles a -u that is not ASCII, as the user's own name may not be.
        home = self._home.name if sys.platform == "win32" else self._home
        self._process = subprocess.Popen(
            [self._installation.program, "-e", disc, "-u", home], cwd=self._home.parent,
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
        )  # fmt: skip
        self._cleaning.enter_context(self._process)
        self._cleaning.callback(self._process.kill)  # it does not heed a request
        self._stream = self._cleaning.enter_context(closing(Stream(self._stream_port)))
        self._wait_for(lambda: self._stream.is_connected, _START_SECONDS, "did not answer")

    def plug_in(self) -> None:
        self._wait_for(
            lambda: all(pipe.connect() for pipe in self._pipes.values()),
            _PIPE_SECONDS,
            "has no pipe for the ghost's controller",
        )
        self.send([Pad(port) for port in self._pipes])

    def send(self, pads: Sequence[Pad]) -> None:
        """Each pad in one write, so that a Dolphin that does not wait never reads half of one.

        Ishiiruka stops waiting at the first FLUSH, so by then every pipe must have its pad.
        """
        for pad in pads:
            self._pipes[pad.port].write(pad.commands())
        for pad in pads:
            self._pipes[pad.port].write(b"FLUSH\n")

    def receive(self) -> Iterator[Events]:
        """All that has come, or nothing after a frame's time."""
        messages = self._stream.receive(_FRAME_SECONDS)
        if not messages and self._process.poll() is not None:
            raise SessionOverError
        for message in messages:
            if message.get("dolphin_closed"):
                raise SessionOverError
            if data := base64.b64decode(message.get("payload", "")):
                yield Events(data, message["type"] == "game_event")

    def _wait_for(self, is_ready: Callable[[], bool], seconds: float, problem: str) -> None:
        deadline = time.monotonic() + seconds
        while not is_ready():
            if (code := self._process.poll()) is not None:
                problem = f"closed as it started, with code {code}"
            if code is not None or time.monotonic() > deadline:
                is_doubtful = self._installation.is_doubtful
                advice = (
                    CHOOSE_ISHIIRUKA if is_doubtful else "Check that Slippi Launcher can run it"
                )
                raise DolphinError(f"Dolphin {problem}. {advice}")
            time.sleep(_FRAME_SECONDS)
