"""Starting the app, or finding the one that is running."""

import os
import secrets
import socket
import threading
import time
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from filelock import FileLock, Timeout

from sparring.corpus.selection import Who, as_names
from sparring.support.data_folder import data_folder
from sparring.support.errors import FileError, SparringError
from sparring.support.files import AnyPath, make_folder

_LOOPBACK = "127.0.0.1"
_SECONDS_TO_ANSWER = 30


def open_app(
    folder: AnyPath | None = None,
    player: Who = None,
    *,
    game: AnyPath | None = None,
    browser: bool = True,
    on_ready: Callable[[str], object] = print,
) -> None:
    """Run the app until it is quit, after giving `on_ready` its address.

    If it is running already, that one is opened instead, and this returns at once. `folder`,
    `player` and `game` are remembered. By default they are the last ones, or else are found.
    """
    if folder is not None and not os.path.isdir(folder):  # noqa: PTH112
        raise FileError(folder, "not a folder" if os.path.lexists(folder) else "no such folder")
    wishes = {
        "folder": [] if folder is None else [os.path.abspath(folder)],  # noqa: PTH100
        "player": as_names(player),
        "game": [] if game is None else [_profile_named(game)],
    }

    def announce(address: str) -> None:
        on_ready(address)
        if browser:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=(address,), daemon=is_first).start()

    make_folder(data_folder())
    address_file = data_folder() / ".app-address"
    lock = FileLock(data_folder() / ".app-lock")
    deadline, is_first = time.monotonic() + _SECONDS_TO_ANSWER, False
    while not is_first:
        try:
            lock.acquire(blocking=False)
            is_first = True
        except Timeout:  # the holder may be starting, or closing
            if address := _told(address_file, wishes):
                return announce(address)
            if time.monotonic() > deadline:
                raise SparringError("the app is running already, but does not answer") from None
            time.sleep(0.1)
        except OSError as error:
            raise FileError(data_folder(), "cannot be written", error.strerror or "") from error
    try:
        _serve(wishes, address_file, announce)
    finally:
        address_file.unlink(missing_ok=True)
        lock.release()
    return None


def _profile_named(game: AnyPath) -> str:
    from sparring.profiles.loader import load_profile

    name = load_profile(game).name
    return str(Path(game).absolute()) if Path(game).is_file() else name


def _serve(
    wishes: dict[str, list[str]], address_file: Path, announce: Callable[[str], None]
) -> None:
    from sparring.app.state import App

    address_file.unlink(missing_ok=True)
    with socket.create_server((_LOOPBACK, 0)) as door, closing(App()) as app:
        app.choose(wishes)  # the folder is read while the server loads
        host, secret = f"{_LOOPBACK}:{door.getsockname()[1]}", secrets.token_urlsafe(18)
        address = f"http://{host}/{secret}/"
        with open(address_file, "x", encoding="ascii", opener=_privately) as file:
            print(address, file=file)
        announce(address)
        from sparring.app.server import serve

        serve(app, door, host, secret)


def _privately(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _told(address_file: Path, wishes: dict[str, list[str]]) -> str | None:
    """The running app's address, once it has heard the wishes."""
    with suppress(OSError, HTTPException, ValueError):
        address = address_file.read_text(encoding="ascii").strip()
        parts = urlsplit(address)
        with closing(HTTPConnection(_LOOPBACK, parts.port, _SECONDS_TO_ANSWER)) as connection:
            connection.request("POST", f"{parts.path}choose", urlencode(wishes, doseq=True))
            if connection.getresponse().status == 200:
                return address
    return None
