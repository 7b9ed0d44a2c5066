"""Starts the game with two pipes that its Lua can open by name, as it has no sockets.

The game is a process apart, so Ctrl-C or a closed terminal ends only Sparring. Its reads and
writes then fail at once, and never wait.
"""

import os
import secrets
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from sparring.support.errors import FileError

_BUFFER = 1 << 16


def _start(command: Sequence[str], folder: Path, names: Sequence[str], **how: Any) -> Any:
    places = dict(zip(("SPARRING_FRAMES", "SPARRING_ANSWERS"), names, strict=True))
    how |= dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    try:
        process = subprocess.Popen(command, cwd=folder, env=os.environ | places, **how)
    except OSError as error:
        raise FileError(command[0], "cannot be run", error.strerror or "") from error
    threading.Thread(target=process.wait, daemon=True).start()  # it may outlive its caller
    return process


if sys.platform == "win32":
    import _winapi
    import msvcrt

    _LOCAL_ONLY = 8

    class Game:
        def __init__(self, command: Sequence[str], folder: Path) -> None:
            self._names = [rf"\\.\pipe\sparring-{secrets.token_hex(16)}" for _ in range(2)]
            access = _winapi.PIPE_ACCESS_DUPLEX | _winapi.FILE_FLAG_FIRST_PIPE_INSTANCE
            self._handles = [
                _winapi.CreateNamedPipe(name, access, _LOCAL_ONLY, 1, _BUFFER, _BUFFER, 0, 0)
                for name in self._names
            ]
            flags = subprocess.DETACHED_PROCESS | subprocess.CREATE_NEW_PROCESS_GROUP
            self.process: subprocess.Popen[bytes] = _start(
                command, folder, self._names, creationflags=flags
            )

        def connect(self) -> tuple[BinaryIO, BinaryIO]:
            """Its messages and their answers, for the caller to close. It waits for the mod."""
            for handle in self._handles:
                with suppress(OSError):  # the mod was there first
                    _winapi.ConnectNamedPipe(handle, False)
            lines, answers = (msvcrt.open_osfhandle(handle, 0) for handle in self._handles)
            return os.fdopen(lines, "rb"), os.fdopen(answers, "wb", buffering=0)

        def stop_waiting(self) -> None:
            """End a `connect` that no mod will answer."""
            for name in self._names:
                with suppress(OSError):
                    os.close(os.open(name, os.O_RDONLY))

else:

    class Game:
        """Its FIFOs have no file, so none is left behind, and opening one never waits."""

        def __init__(self, command: Sequence[str], folder: Path) -> None:
            (self._lines, writes), (reads, self._answers) = os.pipe(), os.pipe()
            names = [f"/dev/fd/{end}" for end in (writes, reads)]
            try:
                self.process: subprocess.Popen[bytes] = _start(
                    command, folder, names, pass_fds=(writes, reads), start_new_session=True
                )
            finally:
                os.close(writes)
                os.close(reads)

        def connect(self) -> tuple[BinaryIO, BinaryIO]:
            return os.fdopen(self._lines, "rb"), os.fdopen(self._answers, "wb", buffering=0)

        def stop_waiting(self) -> None:
            pass
