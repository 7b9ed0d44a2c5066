"""The pipes from which Dolphin reads a controller. Only on Windows does Dolphin make them."""

import os
import sys
from contextlib import suppress
from pathlib import Path

DOLPHIN_WAITS = sys.platform != "win32"
"""For each frame's input. On Windows, Ishiiruka cannot."""


def pipe_name(port: int) -> str:
    return f"slippibot{port}"


if sys.platform == "win32":
    import _winapi

    def are_taken() -> bool:
        """Every Ishiiruka makes all four as it starts, and the first to do so keeps them."""
        try:
            _winapi.WaitNamedPipe(_address(1), 1)
        except OSError as error:  # one that is in use gives a timeout
            return not isinstance(error, FileNotFoundError)
        return True

    def _address(port: int) -> str:
        return rf"\\.\pipe\{pipe_name(port)}"

    class Pipe:
        def __init__(self, home: Path, port: int) -> None:
            self._address = _address(port)
            self._file: int | None = None

        def connect(self) -> bool:
            if self._file is None:
                with suppress(OSError):
                    self._file = os.open(self._address, os.O_WRONLY | os.O_BINARY)
            return self._file is not None

        def write(self, commands: bytes) -> None:
            """Dolphin makes its pipes anew when it looks for controllers, so this tries again."""
            for _ in range(2):
                if self.connect() and self._file is not None:
                    with suppress(OSError):
                        os.write(self._file, commands)
                        return
                self.close()

        def close(self) -> None:
            if self._file is not None:
                os.close(self._file)
                self._file = None

else:

    def are_taken() -> bool:
        return False

    class Pipe:
        def __init__(self, home: Path, port: int) -> None:
            path = home / "Pipes" / pipe_name(port)
            path.parent.mkdir(exist_ok=True)
            os.mkfifo(path)
            # With a reader of our own, no write fails before Dolphin comes or after it goes.
            self._reader = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
            self._file = os.open(path, os.O_WRONLY | os.O_NONBLOCK)

        def connect(self) -> bool:
            return True

        def write(self, commands: bytes) -> None:
            with suppress(BlockingIOError):  # it is full, so Dolphin is not reading
                os.write(self._file, commands)

        def close(self) -> None:
            os.close(self._file)
            os.close(self._reader)
