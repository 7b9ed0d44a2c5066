"""The real replays, and the player sets of the benchmark's protocol."""

import csv
import lzma
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import sparring

Result = TypeVar("Result")
FEWEST_GAMES = 4
TEST_GAMES = 4
_CHARACTERS = ("fox", "falco", "marth", "falcon")


@dataclass(frozen=True)
class PlayerSet:
    """One named player on one character."""

    player: str
    character: str
    fold: str
    games: tuple[Path, ...]
    """Oldest first."""

    @property
    def other_fold(self) -> str:
        return "b" if self.fold == "a" else "a"

    def split(self, learned: int) -> tuple[tuple[Path, ...], tuple[Path, ...]]:
        return self.games[:learned], self.games[learned:][-TEST_GAMES:]


@dataclass(frozen=True)
class Bench:
    shared: Path
    folder: Path
    """For what is unpacked, trained or recorded on the way."""

    @cached_property
    def sets(self) -> tuple[PlayerSet, ...]:
        """Asking for them unpacks the replays, into a folder for each fold."""
        source, games = self.shared / "melee", defaultdict(list)
        if not (source / "games.csv").is_file():
            raise SystemExit(f"{source} has no games.csv")
        with (source / "games.csv").open(encoding="utf-8") as table:
            for row in csv.DictReader(table):
                packed = source / row["file"]
                path = self.folder / packed.parent.name / packed.stem
                if not path.exists():
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(lzma.decompress(packed.read_bytes()))
                if row["player"] and row["character"] in _CHARACTERS:
                    games[row["player"], row["character"], packed.parent.name].append(path)
        sets = (PlayerSet(*key, tuple(sorted(paths))) for key, paths in games.items())
        return tuple(found for found in sets if len(found.games) >= FEWEST_GAMES)

    @property
    def replays(self) -> list[Path]:
        folds = {player_set.fold for player_set in self.sets}
        return sorted(path for fold in folds for path in (self.folder / fold).glob("*.slp"))

    @cached_property
    def bases(self) -> dict[str, sparring.Base]:
        """Each fold's."""
        paths = {
            player_set.fold: self.folder / f"{player_set.fold}.base" for player_set in self.sets
        }
        for fold, path in paths.items():
            if not path.exists():
                sparring.save(sparring.train_base(self.folder / fold), path)
        return {fold: sparring.load_base(path) for fold, path in paths.items()}


def on_all_cores(job: Callable[..., Result], *arguments: Iterable[object]) -> list[Result]:
    with ProcessPoolExecutor() as processes:
        return list(processes.map(job, *arguments))
