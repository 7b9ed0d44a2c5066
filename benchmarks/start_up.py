"""Each command on one replay or match: on a new machine, later, and as a call from Python."""

import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from benchmarks.commands import SPARRING, measured, run_command
from benchmarks.data import Bench
from benchmarks.report import Report

_COMMANDS = (
    "--help",
    "players game.slp",
    "inspect game.slp",
    "convert game.slp -o game.csv",
    "decisions game.slp --player p1",
    "scout game.slp --player p1 -o game.html",
    "likeness game.slp game.slp --player p1",
    "learn game.slp --player p1 -o melee.ghost",
    "inspect melee.ghost",
    "evaluate melee.ghost game.slp --player p1",
    "identify game.slp --player p1 --among melee.ghost",
    "export melee.ghost -o kit",
    "demo -o kept",
    "fight kept/rushdown.ghost rival",
    "rival --ghost kept/rushdown.ghost -o primed.rival",
    "convert kept/rushdown.match -o match.csv",
    "profile match.csv -o drafted.toml",
    "study --scripted 1 -o study.csv",
)
_TWICE = """
import contextlib, time
from sparring.__main__ import main
for _ in range(2):
    with contextlib.suppress(SystemExit):
        main()
    print("\\0", time.process_time())
"""


def first_demo(bench: Bench, report: Report) -> None:
    run_command("--help")  # an install writes Python's own bytecode
    with tempfile.TemporaryDirectory() as empty:
        first, later = (run_command("demo", NUMBA_CACHE_DIR=empty).cpu_seconds for _ in range(2))
    name = f"The first `demo` ({first:.1f} s), over a later one"
    report.target(name, first / later, "<=", 1.8, 1.2, "{:.2f}x")


def every_command(bench: Bench, report: Report) -> None:
    """The index is off, so each reads its file."""
    replay, rows = bench.replays[0].read_bytes(), []
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        Path("game.slp").write_bytes(replay)
        for number, command in enumerate(_COMMANDS):
            words = [*command.split(), *["--force"] * (" -o " in command)]
            settings = {"SPARRING_CACHE": "off", "NUMBA_CACHE_DIR": f"{scratch}/code{number}"}
            first = run_command(*words, **settings).cpu_seconds
            twice = measured([sys.executable, "-c", _TWICE, *words], SPARRING | settings).output
            later, both = (float(line[2:]) for line in twice.splitlines() if line[:2] == "\0 ")
            rows.append([f"`{command}`", *(f"{s:.2f}" for s in (first, later, both - later))])
    report.table("CPU seconds", ["Command", "First ever", "Later", "Again in one process"], rows)
