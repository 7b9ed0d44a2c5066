"""The real replays, and the player sets of the benchmark's protocol."""

import csv
import lzma
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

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
class Data:
    folder: Path
    """The replays, unpacked, in a folder for each fold."""
    sets: tuple[PlayerSet, ...]

    @property
    def replays(self) -> list[Path]:
        return sorted(self.folder.glob("*/*.slp"))


def unpack(source: Path, folder: Path) -> Data:
    games = defaultdict(list)
    with (source / "games.csv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table):
            packed = source / row["file"]
            path = folder / packed.parent.name / packed.stem
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(lzma.decompress(packed.read_bytes()))
            if row["player"] and row["character"] in _CHARACTERS:
                games[row["player"], row["character"], packed.parent.name].append(path)
    sets = (PlayerSet(*key, tuple(sorted(paths))) for key, paths in games.items())
    return Data(folder, tuple(found for found in sets if len(found.games) >= FEWEST_GAMES))
