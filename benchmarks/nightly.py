"""The same folder of 2,000 replays, a second time: with the index, and in the first release."""

import tempfile
from pathlib import Path

from benchmarks.commands import CURRENT, Run, first_release, run_command
from benchmarks.data import Bench
from benchmarks.report import Report
from benchmarks.size import reseeded
from benchmarks.speed import one_characters_games

_REPLAYS = 2000
_TARGETS = {"players": (10, 30), "learn --into": (10, 30)}


def run(bench: Bench, report: Report) -> None:
    games, release = one_characters_games(bench), first_release(bench)
    with tempfile.TemporaryDirectory(dir=bench.folder) as scratch:
        folder, index = Path(scratch, "replays"), {"SPARRING_CACHE": f"{scratch}/cache"}
        folder.mkdir()
        chosen = "--player", "p1", "--character", "falco"

        def add(numbers: range) -> None:
            for n in numbers:
                (folder / f"{n}.slp").write_bytes(reseeded(games[n % len(games)], n))

        def ours(*arguments: object) -> Run:
            return run_command(CURRENT, *arguments, settings=index)

        add(range(_REPLAYS))
        for source in (release, CURRENT):  # so that neither compiles while it is timed
            run_command(source, "learn", games[0], *chosen, "-o", Path(scratch, "warm.ghost"))

        # Each has its first time, the first release's second time, and our second time.
        players = "players", folder
        runs = {"players": (ours(*players), run_command(release, *players), ours(*players))}
        assert runs["players"][0].output == runs["players"][2].output

        old, new = Path(scratch, "old.ghost"), Path(scratch, "new.ghost")
        run_command(release, "learn", folder, *chosen, "-o", old)
        runs["learn --into"] = (
            ours("learn", folder, *chosen, "-o", new),
            run_command(release, "learn", folder, *chosen, "--into", old),
            ours("learn", folder, *chosen, "--into", new),
        )

        size = sum(file.stat().st_size for file in Path(index["SPARRING_CACHE"]).iterdir())

    report.table(
        f"Seconds (and CPU seconds) on {_REPLAYS:,} replays; the index has {size / 1e6:.0f} MB",
        ["Command", "First time", "Second time, first release", "Second time"],
        [
            [f"`{name}`", *(f"{run.seconds:.2f} ({run.cpu_seconds:.2f})" for run in three)]
            for name, three in runs.items()
        ],
    )
    for name, (_, before, now) in runs.items():
        speed = before.seconds / now.seconds
        report.target(
            f"`{name}` again, against the first release", speed, ">=", *_TARGETS[name], "{:.1f}x"
        )
