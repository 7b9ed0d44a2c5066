"""Each command on a usual folder and on one ten times as large."""

import tempfile
from contextlib import chdir
from pathlib import Path

from benchmarks.commands import run_command
from benchmarks.data import Bench
from benchmarks.report import Report
from benchmarks.scouting.speed import add_copies, longest_set

_USUAL, _LARGE = 100, 1000
_COMMANDS = (
    "players {folder}",
    "learn {folder} -o {folder}.ghost --force",
    "learn {folder} --into {folder}.ghost",
    "scout {folder} -o {folder}.html",
    "identify {folder} --among usual.ghost",
    "likeness usual {folder}",
)


def run(bench: Bench, report: Report) -> None:
    """The commands share an index, as a user's do. So `learn` has already scouted for `scout`."""
    player, rows = longest_set(bench), []
    games = [game.resolve() for game in player.games[::4]]
    with tempfile.TemporaryDirectory(dir=bench.folder.resolve()) as scratch, chdir(scratch):
        add_copies(games, Path("usual"), range(_USUAL))
        add_copies(games, Path("large"), range(_USUAL, _USUAL + _LARGE))
        for command in _COMMANDS:
            options = "--workers", 1, *("--player", player.player) * ("players" not in command)
            usual, large = (
                run_command(*command.format(folder=name).split(), *options, SPARRING_CACHE=scratch)
                for name in ("usual", "large")
            )
            name = f"`{command.split()[0]}{' --into' * ('--into' in command)}`"
            rows.append(
                [name, *(f"{r.cpu_seconds:.1f}, {r.megabytes:.0f}" for r in (usual, large))]
            )
            report.status(" ".join(rows[-1]))
            growth = max(large.cpu_seconds / usual.cpu_seconds, large.megabytes / usual.megabytes)
            report.target(f"{name}, on ten times the games", growth, "<=", 10, None, "{:.1f}x")
            report.target(f"{name}, its memory", large.megabytes, "<=", 1000, None, "{:,.0f} MB")
    report.table("CPU seconds, and MB", ["Command", f"{_USUAL} replays", f"{_LARGE:,}"], rows)
