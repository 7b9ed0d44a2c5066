"""Unzips the Windows download in a new Wine prefix, and starts each program as a double click does.

    python -m scripts.try_download

It leaves a picture of the game's window in `dist`, to be looked at.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import ImageGrab

from scripts.download import ARCHIVE
from scripts.wine import Wine, wine_in

_FOLDER = "drive_c/users/Álvaro/My downloads"
_SECONDS = 900
_FEWEST_COLOURS = 1000
"""Of the title screen. An empty window or a box with an error has a few."""


@contextmanager
def _virtual_screen() -> Iterator[None]:
    command = "Xvfb -displayfd 1 -screen 0 1400x900x24 -nolisten tcp -noreset"
    with subprocess.Popen(command.split(), stdout=subprocess.PIPE, text=True) as server:
        os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
        try:
            yield
        finally:
            server.terminate()


def _start(wine: Wine, program: Path, has_opened: Callable[[], bool]) -> None:
    running, deadline = wine(program), time.monotonic() + _SECONDS
    while not has_opened():
        if running.poll() is not None or time.monotonic() > deadline:
            ImageGrab.grab().save(ARCHIVE.with_name("failure.png"))
            sys.exit(f"{program.name} did not open. dist/failure.png shows the screen")
        time.sleep(2)


def _try_app(wine: Wine, folder: Path) -> None:
    """Wine hands an address to a program of Linux's. This one only writes it down."""
    browser, address = folder.parents[4] / "browser", folder.parents[4] / "address"
    browser.write_text(f'#!/bin/sh\necho "$1" > {address}.new\nmv {address}.new {address}\n')
    browser.chmod(0o755)
    wine("reg", "add", r"HKCU\Software\Wine\WineBrowser", "/v", "Browsers", "/d", browser).wait()
    _start(wine, folder / "Sparring.exe", address.exists)
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
    )
    with opener.open(address.read_text().strip()) as page:
        if b"Sparring" not in page.read():
            sys.exit("the app gave a page that is not its own")
    print("Sparring.exe opened the browser, and served its first page")


def _try_game(wine: Wine, folder: Path) -> None:
    _start(
        wine, folder / "Alpha Fighter.exe", lambda: not ImageGrab.grab().getcolors(_FEWEST_COLOURS)
    )
    ImageGrab.grab().save(ARCHIVE.with_name("alpha-fighter.png"))
    print("Alpha Fighter.exe drew its window: see dist/alpha-fighter.png")


def main() -> None:
    with tempfile.TemporaryDirectory() as prefix, _virtual_screen():
        for attempt in (_try_app, _try_game):
            with wine_in(Path(prefix)) as wine:
                if not (folder := Path(prefix, _FOLDER)).exists():
                    shutil.unpack_archive(ARCHIVE, folder)
                attempt(wine, folder / "Sparring")


if __name__ == "__main__":
    main()
