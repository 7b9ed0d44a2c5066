"""What a double click runs in the download. A line that calls `launch` is added to it."""

import ctypes
import subprocess
import sys
from collections import deque
from pathlib import Path

_LINES_SHOWN = 15
_ERROR_ICON = 0x10


def launch(title: str, command: str) -> None:
    """With a hidden console, so that no program that it starts opens one. A failure gets a box."""
    python = Path(sys.executable).with_name("python.exe")
    with subprocess.Popen(
        [python, "-X", "utf8", "-m", "sparring", command, *sys.argv[1:]],
        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        creationflags=subprocess.CREATE_NO_WINDOW, encoding="utf-8", errors="replace",
    ) as sparring:  # fmt: skip
        said = "".join(deque(sparring.stdout, _LINES_SHOWN))
    if sparring.returncode:
        message = said or f"It stopped with code {sparring.returncode}."
        ctypes.windll.user32.MessageBoxW(None, message, title, _ERROR_ICON)
    sys.exit(sparring.returncode)
