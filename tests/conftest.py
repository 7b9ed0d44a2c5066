import csv
import os
import subprocess
import sys
import zlib
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import sparring
from helpers import brawl, logs, needs, replays
from helpers.browser import browser, visit  # noqa: F401 - fixtures
from sparring.cli import main

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("SPARRING_EXAMPLES", 60)),
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_user(tmp_path_factory):
    os.environ["SPARRING_HOME"] = str(tmp_path_factory.mktemp("home"))
    os.environ["SPARRING_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["SDL_AUDIODRIVER"] = "dummy"


@pytest.fixture(scope="session")
def melee():
    return needs.shared("melee")


@pytest.fixture(scope="session")
def matches(tmp_path_factory):
    """Saved matches of the rushdown persona, on port 1."""
    folder = tmp_path_factory.mktemp("matches")
    for opponent in ("zoner", "masher", "turtle"):
        sparring.fight("persona:rushdown", f"persona:{opponent}", record=folder)
    return sorted(folder.iterdir())


@pytest.fixture(scope="session")
def rushdown(matches):
    return sparring.learn(matches, "p1")


@pytest.fixture(scope="session")
def brawls(tmp_path_factory):
    """Saved matches of a game with an analog stick, between ports 1 and 3."""
    folder = tmp_path_factory.mktemp("brawls")
    sparring.fight(brawl.Pacer(), brawl.Pacer(), game=brawl.Brawl(), matches=8, record=folder)
    return sorted(folder.iterdir())


@pytest.fixture(scope="session")
def brawler(brawls):
    return sparring.learn(brawls, "p1", game=brawl.PROFILE)


@pytest.fixture(scope="session")
def recipe_rushdown(matches):
    """It has no policy, so it plays by recipes."""
    return sparring.learn(matches, "p1", play="none")


@pytest.fixture(scope="session")
def screen():
    """The name of a virtual display."""
    needs.module("panda3d")
    ready, told = os.pipe()
    command = [
        needs.program("Xvfb"),
        "-displayfd",
        str(told),
        "-screen",
        "0",
        "1280x720x24",
        "-nolisten",
        "tcp",
    ]
    with subprocess.Popen(command, pass_fds=[told], stderr=subprocess.DEVNULL) as server:
        os.close(told)
        with os.fdopen(ready) as number:
            yield f":{number.readline().strip()}"
        server.terminate()


@pytest.fixture(scope="session")
def real_fighters(melee):
    with (melee / "games.csv").open() as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="session")
def games(tmp_path_factory):
    """Four replays of the scripted player AB#1 on Fox, each against someone else."""
    folder = tmp_path_factory.mktemp("games")
    for seed in range(4):
        (folder / f"{seed}.slp").write_bytes(replays.match(seed, name="Abe"))
    return sorted(folder.iterdir())


@pytest.fixture(scope="session")
def ghost(games):
    return sparring.learn(games[:3], "AB#1", play="none")


@pytest.fixture(scope="session")
def log_games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")
    for seed in range(4):
        (folder / f"{seed}.txt").write_text(logs.spaced_play(seed))
    return sorted(folder.iterdir())


@pytest.fixture(scope="session")
def log_base(log_games):
    return sparring.train_base(log_games[:2], game=logs.PROFILE)


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def saved(tmp_path):
    """A ghost's or a base's bytes, less the findings, which depend on how games were given."""

    class Saved(bytes):
        def __repr__(self):
            """pytest would take hours to show how two whole files differ."""
            return f"<{len(self)} bytes, CRC {zlib.crc32(self):08x}>"

    def as_bytes(model):
        model = replace(model, findings=None) if isinstance(model, sparring.Ghost) else model
        sparring.save(model, tmp_path / "saved", force=True)
        return Saved((tmp_path / "saved").read_bytes())

    return as_bytes


@pytest.fixture
def heard():
    class Heard(sparring.Listener):
        def __init__(self):
            self.notes, self.warnings, self.steps = [], [], []

        def note(self, message):
            self.notes.append(message)

        def warn(self, message):
            self.warnings.append(message)

        def progress(self, task, done, total):
            self.steps.append((task, done, total))

    return Heard()


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Run a command in this process, in a folder of its own."""
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["sparring", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_info:
            main()
        out, err = capsys.readouterr()
        assert exit_info.value.code == code, err
        return SimpleNamespace(out=out, err=err)

    return run_command
