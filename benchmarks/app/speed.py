"""The app on a folder of 5,000 replays that it has seen: its start, its screens and its rest."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from html import unescape
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil

from benchmarks.app.slippi import codes_in, has_names, place_of, playing, retold
from benchmarks.commands import SPARRING
from benchmarks.data import Bench
from benchmarks.report import Report

_REPLAYS, _WHOLE, _SHORT_BYTES = 5000, 120, 300_000
"""The older ones end after some ten seconds, or the folder would take 15 GB."""
_A_SESSION, _A_SET = 16, 4
_WATCHED_SECONDS = 15
_fetch = build_opener(ProxyHandler({})).open


class _App:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = psutil.Process(process.pid)
        self._address = process.stdout.readline().strip()

    def page(self, screen: str, form: bytes | None = None) -> str:
        with _fetch(self._address + screen, form) as reply:
            return reply.read().decode()

    def whole(self, screen: str, words: str = "") -> str:
        """Once nothing on it is still being worked out."""
        while "aria-busy" in (page := self.page(screen)) or words not in page:
            time.sleep(0.1)
        return page

    def _family(self) -> list[psutil.Process]:
        return [self._process, *self._process.children(recursive=True)]

    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:4]) for process in self._family())

    def megabytes(self) -> float:
        return sum(process.memory_info().rss for process in self._family()) / 2**20

    @contextmanager
    def heard(self) -> Iterator[None]:
        """As by an open page."""
        with _fetch(self._address + "news"):
            yield


@contextmanager
def _running(folder: Path, own: Path) -> Iterator[_App]:
    settings = {"SPARRING_HOME": own / "home", "SPARRING_CACHE": own / "cache"}
    environment = {**os.environ, **settings, **SPARRING}
    command = sys.executable, "-m", "sparring", "app", folder, "--no-browser"
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield _App(process)
        finally:
            process.terminate()


class _Folder:
    """One real player's games, against a new name in most sets."""

    def __init__(self, bench: Bench) -> None:
        regular = max(bench.sets, key=lambda each: len(each.games))
        replays = (path.read_bytes() for path in regular.games)
        self._replays, self._player = list(filter(has_names, replays)), regular.player
        self.path = bench.folder / "app" / "Slippi"
        if len(list(self.path.rglob("*.slp"))) < _REPLAYS:
            for number in range(_REPLAYS):
                place, replay = self.game(number, _SHORT_BYTES * (number < _REPLAYS - _WHOLE))
                place.write_bytes(replay)

    def game(self, number: int, most_bytes: int | None = None) -> tuple[Path, bytes]:
        replay, (day, turn) = self._replays[number % len(self._replays)], divmod(number, _A_SESSION)
        began = datetime(2025, 1, 1, 19) + timedelta(days=day, minutes=4 * turn)
        person = 0 if number // _A_SET % 10 == 0 else number // _A_SET
        foes = {code: (f"F#{person}", f"Foe {person}") for code in codes_in(replay) if code}
        del foes[self._player]
        return place_of(self.path, began), retold(replay, number, began, foes, most_bytes)


def run(bench: Bench, report: Report) -> None:
    folder, rows, memory = _Folder(bench), dict[str, tuple[float, float]](), 0.0

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        nonlocal memory
        start, used = time.perf_counter(), app.cpu_seconds()
        yield
        rows[name] = time.perf_counter() - start, app.cpu_seconds() - used
        memory = max(memory, app.megabytes())

    def first_link(screen: str, to: str) -> str:
        return unescape(re.findall(rf'href="({to}\?[^"]*)"', app.page(screen))[0])

    with _running(folder.path, folder.path.parent) as app:
        with timed("First run: a session and a plan"):
            app.whole("", "Leaks to fix")
        with timed("First run: every replay"):
            while "Reading replays" in app.page("ghosts"):
                time.sleep(2)
                memory = max(memory, app.megabytes())
        app.whole("")
    first_run, memory, start = dict(rows), 0.0, time.perf_counter()
    with _running(folder.path, folder.path.parent) as app:
        app.whole("", "Leaks to fix")
        ready = time.perf_counter() - start, app.cpu_seconds()
        time.sleep(5)  # while the user reads it
        rows.clear()
        for name, screen in {
            "Today": "",
            "Progress": "progress",
            "Progress in a matchup": "progress?matchup=Fox",
            "Progress over 26 weeks": "progress?span=26+weeks",
            "Opponents": "opponents",
            "A search of them": "opponents?search=foe+12",
            "The most played opponent": "opponent?person=F%230",
            "Games": "games",
            "A filter of them": "games?matchup=Fox&result=win",
            "A whole game": "whole-" + first_link("games", "game"),
            "Ghosts": "ghosts",
            "Now playing": "now",
        }.items():
            with timed(name):
                app.whole(screen)
        screens = dict(rows)
        with app.heard(), timed("Idle"):
            time.sleep(_WATCHED_SECONDS)
        place, replay = folder.game(_REPLAYS)
        with playing(place, replay) as game:
            with timed("Now playing, from the game's start"):
                game.go_on()
                app.whole("now", "Their best reads")
            app.page("learn", b"person=F%230&character=fox")
            with app.heard(), timed("During a game, with a ghost to learn"):
                for _ in range(_WATCHED_SECONDS * 12):
                    game.go_on()
                    time.sleep(0.085)  # as often as Dolphin writes
        with timed("A new game, from its end"):
            app.whole("games", f"{_REPLAYS + 1:,} games")
        with suppress(IndexError):
            job = re.findall(r'name="job" value="(\d+)"', app.page("ghosts"))[0]
            app.page("cancel", f"job={job}".encode())
    place.unlink()
    table = {**first_run, "Start, to Today with its plan": ready, **rows}
    report.table(
        f"The app, on {_REPLAYS:,} replays",
        ["Step", "Seconds", "CPU seconds"],
        ([name, f"{wall:.2f}", f"{cpu:.2f}"] for name, (wall, cpu) in table.items()),
    )
    report.target("App: seconds to start", ready[0], "<=", 3, None, "{:.1f}")
    report.target("App: slowest screen", max(screens.values())[0], "<=", 1, None, "{:.2f}")
    report.target("App: new game", rows["A new game, from its end"][0], "<=", 3, None, "{:.1f}")
    report.target("App: MB", memory, "<=", 600, None, "{:.0f}")
    for name, most in (("Idle", 0.01), ("During a game, with a ghost to learn", 0.05)):
        share = rows[name][1] / rows[name][0]
        report.target(f"App, of a core: {name.lower()}", share, "<=", most, None, "{:.1%}")
