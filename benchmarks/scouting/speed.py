"""`scout` beside slippi-js, on a folder that it knows, and on a new machine. Linux only.

NODE_PATH must hold @slippi/slippi-js. The large folder takes about 15 GB while it runs.
"""

import re
import statistics
import tempfile
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path

from benchmarks.commands import Run, measured, run_command
from benchmarks.data import Bench, PlayerSet
from benchmarks.report import Report
from benchmarks.size import reseeded

_USUAL, _KNOWN, _NEW, _GAMES_A_DAY = 100, 5000, 10, 20
_STATISTICS = """
const { SlippiGame } = require("@slippi/slippi-js/node");
for (const file of process.argv.slice(1)) new SlippiGame(file).getStats();
"""
_DATE = re.compile(rb"(?<=startAtSU.)[0-9-]{10}T[0-9:]{8}", re.DOTALL)


def add_copies(games: Sequence[Path], folder: Path, numbers: range) -> None:
    """Each counts as another game, played after those with lower numbers."""
    folder.mkdir(exist_ok=True)
    for number in numbers:
        day, game = divmod(number, _GAMES_A_DAY)
        played = (datetime(2024, 1, 1, 18) + timedelta(day, minutes=5 * game)).isoformat().encode()
        content = reseeded(games[number % len(games)], number)
        (folder / f"{number}.slp").write_bytes(content[:-2000] + _DATE.sub(played, content[-2000:]))


def _scout(player: PlayerSet, paths: Sequence[Path], scratch: str, **settings: str) -> Run:
    options = "--player", player.player, "--workers", 1, "-o", Path(scratch, "a.html")
    return run_command("scout", *paths, *options, **settings)


def longest_set(bench: Bench) -> PlayerSet:
    return max(bench.sets, key=lambda found: len(found.games))


def first(bench: Bench, report: Report) -> None:
    player = longest_set(bench)
    games, one = player.games[:_USUAL], player.games[:1]
    with tempfile.TemporaryDirectory() as scratch:
        new_machine = {"NUMBA_CACHE_DIR": f"{scratch}/code", "SPARRING_CACHE": "off"}
        cold, *later = (_scout(player, one, scratch, **new_machine).cpu_seconds for _ in range(4))
        ours = _scout(player, games, scratch, **new_machine | {"SPARRING_CACHE": scratch})
    peer, warm = measured(["node", "-e", _STATISTICS, *games]), statistics.median(later)
    name = f"A first `scout` of {len(games)} ({ours.cpu_seconds:.1f} s), against slippi-js"
    report.target(name, peer.cpu_seconds / ours.cpu_seconds, ">=", 6, 10, "{:.1f}x")
    name = f"The first `scout` of one replay ({cold:.1f} s), over a later one"
    report.target(name, cold / warm, "<=", 3, 1.5, "{:.1f}x")


def known(bench: Bench, report: Report) -> None:
    player, runs = longest_set(bench), {}
    with tempfile.TemporaryDirectory(dir=bench.folder) as scratch:
        folder, count = Path(scratch, "replays"), 0
        _scout(player, player.games[:1], scratch, SPARRING_CACHE="off")  # it may compile
        for size, index in ((_USUAL, "small"), (10 * _USUAL, "large"), (_KNOWN, "large")):
            add_copies(player.games[:_USUAL:4], folder, range(count, count := size))
            runs[size] = _scout(player, [folder], scratch, SPARRING_CACHE=f"{scratch}/{index}")
        add_copies(player.games[:_USUAL:4], folder, range(_KNOWN, _KNOWN + _NEW))
        again = _scout(player, [folder], scratch, SPARRING_CACHE=f"{scratch}/large")
    usual, tenfold = runs[_USUAL], runs[10 * _USUAL]
    name = f"{_KNOWN:,} known and {_NEW} new ({again.cpu_seconds:.1f} s), of a first {_USUAL}"
    report.target(name, again.cpu_seconds / usual.cpu_seconds, "<=", 0.25, 0.1, "{:.0%}")
    report.target("Its memory", again.megabytes, "<=", 500, 300, "{:,.0f} MB")
    for measure, growth in (
        ("Time", tenfold.cpu_seconds / usual.cpu_seconds),
        ("Memory", tenfold.megabytes / usual.megabytes),
    ):
        report.target(f"{measure} for ten times the games", growth, "<=", 10, None, "{:.1f}x")
