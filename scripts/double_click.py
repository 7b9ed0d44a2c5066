"""What a double click runs in the download. A line that calls `launch` is added to it."""

import ctypes
import subprocess
import sys
import tempfile
from collections import deque
from pathlib import Path

_LINES_SHOWN = 15
_ERROR_ICON = 0x10


def launch(title: str, command: str) -> None:
    """With a hidden console, so that no program that it starts opens one. A failure gets a box."""
    python = Path(sys.executable).with_name("python.exe")
    # Not a pipe, which any program that outlives Sparring would keep open.
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as output:
        code = subprocess.call(
            [python, "-X", "utf8", "-m", "sparring", command, *sys.argv[1:]],
            stdin=subprocess.DEVNULL, stdout=output, stderr=output,
            creationflags=subprocess.CREATE_NO_WINDOW,
        )  # fmt: skip
        output.seek(0)
        said = "".join(deque(output, _LINES_SHOWN))
    if code:
        ctypes.windll.user32.MessageBoxW(
            None, said or f"It stopped with code {code}.", title, _ERROR_ICON
        )
    sys.exit(code)
