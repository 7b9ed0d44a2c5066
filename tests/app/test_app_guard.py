"""Who gets in, what is served, and what a second start does."""

import os
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

import sparring
from helpers import replays
from helpers.running_app import Client, own_computer, running


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with own_computer(tmp_path_factory.mktemp("computer")) as home, running() as client:
        client.home = home
        yield client


def test_the_address_is_on_loopback_and_has_a_secret(app):
    parts = urlsplit(app.address)
    assert parts.hostname == "127.0.0.1"
    assert len(parts.path) > 20
    assert app.request("").status == 200
    for path in ("/", "/games", "/app.js", "/news", parts.path[:-2] + "/", parts.path[:-1] + "x/"):
        reply = app.request(path)
        assert reply.status == 403
        assert parts.path[1:-2] not in reply.text


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.example"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ],
)
def test_another_site_can_neither_read_nor_start_anything_even_with_the_secret(app, headers):
    assert app.request("games", headers=headers).status == 403
    for action in ("shortcut", "quit"):
        assert app.request(action, "POST", headers=headers).status == 403
    assert not (app.home / "Desktop").exists()


def test_a_visit_starts_nothing_and_pages_run_only_our_scripts(app):
    assert app.request("shortcut").status == app.request("quit").status == 405
    headers = app.request("").headers
    assert "script-src 'self';" in headers["content-security-policy"]
    assert "frame-ancestors 'none'" in headers["content-security-policy"]
    assert headers["referrer-policy"] == "same-origin"
    assert "set-cookie" not in headers


def test_no_file_is_served_by_its_path(app):
    (private := app.home / "private.ghost").write_text("my diary")
    for screen in (
        "../private.ghost", "..%2fprivate.ghost", "app.css/../../server.py", "server.py",
        f"ghost-file?id={private}", f"whole-game?id={private}", f"report?of={private}",
    ):  # fmt: skip
        reply = app.request(screen)
        assert reply.status == 404
        assert "my diary" not in reply.text
    assert "private" not in app.request(f"folders?at={app.home}").text


def test_a_second_start_opens_the_first_on_its_folder(app, monkeypatch):
    (folder := app.home / "Set [2]").mkdir()
    (folder / "a.slp").write_bytes(replays.match(0))
    heard = []
    sparring.open_app(folder, "AB#1", browser=False, on_ready=heard.append)
    assert heard == [app.address]
    app.page("games", "FOE#0")


def test_the_command_prints_its_address_first_and_starts_again_after_a_kill(tmp_path):
    command = sys.executable, "-m", "sparring", "app", tmp_path, "--no-browser"
    environment = {**os.environ, "SPARRING_HOME": str(tmp_path / ".data")}
    addresses = []
    for is_killed in (True, False):
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as app:
            addresses.append(app.stdout.readline().strip())
            if is_killed:
                app.kill()
            else:
                assert "No replays yet" in Client(addresses[-1]).page("", "watching")
                Client(addresses[-1]).press("quit")
    assert app.returncode == 0
    assert addresses[0] != addresses[1]
    with pytest.raises(ConnectionError):
        socket.create_connection(("127.0.0.1", urlsplit(addresses[1]).port))


def test_a_missing_folder_is_an_error(run):
    assert "no such folder" in run("app", "nowhere", "--no-browser", code=2).err
