"""The size of a ghost's file with no policy, and copies of replays to make large folders of."""

from pathlib import Path

import sparring
from benchmarks.data import Bench
from benchmarks.report import Report
from sparring.formats.slippi.reader import MAGIC

_SEED_OFFSET = 0x13D


def file_size(bench: Bench, report: Report) -> None:
    path = bench.folder / "size.ghost"
    sizes = []
    for player_set in (found for found in bench.sets if len(found.games) >= 10):
        sparring.save(
            sparring.learn(player_set.games[:10], player_set.player, play="none"), path, force=True
        )
        sizes.append(path.stat().st_size / 1000)
    name = f"Ghost of ten games and no policy, largest of {len(sizes)}"
    report.target(name, max(sizes), "<=", 1000, None, "{:,.0f} kB")


def reseeded(path: Path, seed: int) -> bytes:
    """A copy that counts as another game."""
    content = bytearray(path.read_bytes())
    size_table = len(MAGIC) + 4
    at = size_table + 1 + content[size_table + 1] + _SEED_OFFSET
    content[at : at + 4] = seed.to_bytes(4, "big")
    return bytes(content)
