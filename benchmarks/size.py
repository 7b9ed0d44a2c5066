"""The size of a ghost's file, and peak memory on a large folder. Linux only."""

import shutil
import subprocess
import sys
from pathlib import Path

import sparring
from benchmarks.data import Bench
from benchmarks.report import Report
from benchmarks.speed import one_characters_games
from sparring.formats.slippi.reader import MAGIC

_REPLAYS = 2000
_SEED_OFFSET = 0x13D
# VmHWM is this program's own. The peak that `wait` reports starts from the parent's.
_MEASURED = """
import atexit, pathlib, sparring.cli
status = pathlib.Path("/proc/self/status")
atexit.register(lambda: print(status.read_text().split("VmHWM:")[1].split()[0]))
sparring.cli.main()
"""


def file_size(bench: Bench, report: Report) -> None:
    path = bench.folder / "size.ghost"
    sizes = []
    for player_set in (found for found in bench.sets if len(found.games) >= 10):
        sparring.save(sparring.learn(player_set.games[:10], player_set.player), path)
        sizes.append(path.stat().st_size / 1000)
    name = f"Ghost of ten games, largest of {len(sizes)}"
    report.target(name, max(sizes), "<=", 1000, None, "{:,.0f} kB")


def memory(bench: Bench, report: Report) -> None:
    games = one_characters_games(bench)
    folder, output = bench.folder / "copies" / "all", bench.folder / "memory.ghost"
    folder.mkdir(parents=True, exist_ok=True)
    try:
        for number in range(_REPLAYS):
            (folder / f"{number}.slp").write_bytes(reseeded(games[number % len(games)], number))
        command = [sys.executable, "-c", _MEASURED, "learn", folder, "--player", "p1", "-o", output]
        printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    finally:
        shutil.rmtree(folder)
    assert len(sparring.load_ghost(output).games) == _REPLAYS
    peak = int(printed.split()[-1]) * 1024 / 1e6
    report.target(
        f"Peak memory, learning {_REPLAYS:,} replays", peak, "<=", 1000, None, "{:,.0f} MB"
    )


def reseeded(path: Path, seed: int) -> bytes:
    """A copy that counts as another game."""
    content = bytearray(path.read_bytes())
    size_table = len(MAGIC) + 4
    at = size_table + 1 + content[size_table + 1] + _SEED_OFFSET
    content[at : at + 4] = seed.to_bytes(4, "big")
    return bytes(content)
