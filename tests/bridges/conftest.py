"""A player's computer with Slippi Launcher, and a stand-in for Dolphin to install on it."""

import json
import tempfile

import pytest

from helpers import dolphin, replays
from helpers.slippi_launcher import BETA_USER, ISHIIRUKA, LAUNCHER, PLAYERS_SETTINGS, USER


@pytest.fixture
def home(tmp_path, monkeypatch, write):
    """A player's, as Slippi Launcher leaves it. Their temporary folder is named for them."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("SPARRING_HOME", str(tmp_path / "data"))
    for variable in ("XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_APPDATA"):
        monkeypatch.setenv(variable, str(tmp_path / ".config"))
    monkeypatch.setattr(tempfile, "tempdir", str(write("Álvaro/Temp/x", "").parent))
    for limit in ("dolphin._START_SECONDS", "check._STEP_SECONDS"):  # a busy machine is no fault
        monkeypatch.setattr(f"sparring.bridges.melee.{limit}", 1200)
    settings = {"settings": {"isoPath": str(write("スマブラ.iso", dolphin.DISC))}}
    write(f"{LAUNCHER}/Settings", json.dumps(settings, ensure_ascii=False))
    for name, text in PLAYERS_SETTINGS.items():
        write(f"{USER}/{name}", text)
        write(f"{BETA_USER}/{name}", text)
    return tmp_path


@pytest.fixture
def install(home):
    def install_stand_in(*games, program=ISHIIRUKA, **plan):
        report = dolphin.install(home / LAUNCHER / program, games, **plan)
        return lambda: json.loads(report.read_text())

    return install_stand_in


@pytest.fixture
def game_of(write):
    def write_game(frames):
        sides = [replays.Side([replays.STAND] * frames, port, buttons=0x100) for port in (1, 2)]
        return write(f"{frames}.slp", replays.replay(sides))

    return write_game


@pytest.fixture
def short_game(game_of):
    return game_of(20)
