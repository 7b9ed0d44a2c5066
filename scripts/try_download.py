"""Unzips the Windows download in a new Wine prefix, and uses each program as a player does.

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
from getpass import getuser
from pathlib import Path

from PIL import ImageGrab

import sparring
from scripts.download import ARCHIVE, write_replays
from scripts.windows_python import run
from scripts.wine import Program, Wine, wine_in

_FOLDER = "drive_c/Álvaro/My downloads"
_SECONDS = 900
_FEWEST_COLOURS = 1000
"""Of the arena. An empty window or a box with an error has a few."""


@contextmanager
def _virtual_screen() -> Iterator[None]:
    command = "Xvfb -displayfd 1 -screen 0 1400x900x24 -nolisten tcp -noreset"
    with subprocess.Popen(command.split(), stdout=subprocess.PIPE, text=True) as server:
        os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
        try:
            yield
        finally:
            server.terminate()


def _wait_for(has_happened: Callable[[], object], what: str, program: Program) -> None:
    deadline = time.monotonic() + _SECONDS
    while not has_happened():
        if program.poll() is not None or time.monotonic() > deadline:
            ImageGrab.grab().save(ARCHIVE.with_name("failure.png"))
            sys.exit(f"there was no {what}. dist/failure.png shows the screen")
        time.sleep(1)


def _try_app(wine: Wine, folder: Path, user: Path) -> None:
    """Wine hands an address to a program of Linux's. This one only writes it down."""
    write_replays(user / "Documents/Slippi", range(10, 14))
    browser, address = user / "browser", user / "address"
    browser.write_text(f'#!/bin/sh\necho "$1" > {address}.new\nmv {address}.new {address}\n')
    browser.chmod(0o755)
    wine("reg", "add", r"HKCU\Software\Wine\WineBrowser", "/v", "Browsers", "/d", browser).wait()
    _wait_for(address.exists, "browser", app := wine(folder / "Sparring.exe"))
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def has_plan() -> bool:
        with opener.open(address.read_text().strip()) as page:
            return b"from your last 4 games" in page.read()

    _wait_for(has_plan, "plan on the app's first page", app)
    print("Sparring.exe opened the browser, found Slippi's replays and made a plan")


def _try_game(wine: Wine, folder: Path, user: Path) -> None:
    game = wine(folder / "Alpha Fighter.exe", "persona:rushdown", SDL_AUDIODRIVER="dummy")
    _wait_for(lambda: not ImageGrab.grab().getcolors(_FEWEST_COLOURS), "window", game)
    run("xdotool", "mousemove", "600", "300", "click", "1", "keydown", "j")
    _wait_for(lambda: any(user.rglob("*.ghost")), "ghost after a match", game)
    ImageGrab.grab().save(ARCHIVE.with_name("alpha-fighter.png"))
    if not sparring.read(next(user.rglob("*.match"))).fighter(1).inputs["pad"].any():
        sys.exit("the keys did not reach the game")
    print("Alpha Fighter.exe played a match with real keys: see dist/alpha-fighter.png")


def main() -> None:
    with tempfile.TemporaryDirectory() as prefix, _virtual_screen():
        shutil.unpack_archive(ARCHIVE, folder := Path(prefix, _FOLDER))
        shipped, user = set(folder.rglob("*.nbc")), Path(prefix, "drive_c/users", getuser())
        for attempt in (_try_app, _try_game):
            with wine_in(Path(prefix)) as wine:
                attempt(wine, folder / "Sparring", user)
        if names := [path.name for path in set(folder.rglob("*.nbc")) - shipped]:
            sys.exit(f"a player would wait for {', '.join(names)}. Have warm_up.py reach them")


if __name__ == "__main__":
    main()
