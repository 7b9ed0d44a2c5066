"""The app on a thread of the test's own process, with a data folder and a desktop of its own."""

import queue
import threading
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlencode, urlsplit

import pytest

import sparring


def eventually(condition, seconds=240):
    """The limit only ends a test that would hang."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.15)
    return result


class Client:
    def __init__(self, address):
        self.address, self._parts = address, urlsplit(address)

    def request(self, screen, method="GET", body=None, headers=None):
        """A `screen` that begins with / is the whole path."""
        path = screen if screen.startswith("/") else self._parts.path + screen
        with closing(HTTPConnection(self._parts.netloc)) as connection:
            connection.request(method, path, body, headers or {})
            reply = connection.getresponse()
            content = reply.read()
        text = content.decode(errors="replace")
        return SimpleNamespace(
            status=reply.status, headers=reply.headers, content=content, text=text
        )

    def page(self, screen="", showing=""):
        def shown():
            text = self.request(screen).text
            assert "Sparring failed" not in text, text
            return text if showing in text else None

        return eventually(shown)

    def press(self, action, **fields):
        return self.request(action, "POST", urlencode(fields, doseq=True)).text


@contextmanager
def running(*arguments, **options):
    heard = queue.SimpleQueue()

    def run():
        try:
            sparring.open_app(*arguments, **options, browser=False, on_ready=heard.put)
        except Exception as error:
            heard.put(error)

    (thread := threading.Thread(target=run, daemon=True)).start()
    if isinstance(address := heard.get(), Exception):
        raise address
    try:
        yield Client(address)
    finally:
        with suppress(OSError):
            Client(address).press("quit")
        thread.join()


@contextmanager
def own_computer(home):
    """Slippi's folder is then `Slippi` in `home`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARRING_HOME", str(home / "data"))
        patch.setattr("sparring.formats.slippi.launcher.launcher_folder", lambda: home / "launcher")
        for name in ("XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_APPDATA"):  # a worker finds no Dolphin
            patch.setenv(name, str(home / "config"))
        patch.setattr("platformdirs.user_desktop_path", lambda: home / "Desktop")
        patch.setattr("platformdirs.user_documents_path", lambda: home)
        patch.setattr("pathlib.Path.home", lambda: home)
        patch.setattr("sparring.app.worker._NICENESS", 0)  # or other tests would starve it
        yield home
