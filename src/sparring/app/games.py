"""A line for each game, and what the screens ask of a list of them. Lists have the newest first."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from sparring.support.dates import LONGEST_BREAK
from sparring.support.text import fold


class Side(NamedTuple):
    port: int
    person: str
    """What finds them again: a connect code if they have one."""
    name: str
    """What they go by."""
    character: str | None
    character_name: str
    stocks: int | None = None
    is_cpu: bool = False
    is_ghost: bool = False


class Game(NamedTuple):
    id: str
    file: str
    time: str
    """Local, in ISO 8601."""
    own: Side
    foe: Side
    stage: str
    result: str
    seconds: float

    def turned(self) -> "Game":
        """As the opponent saw it."""
        result = {"win": "loss", "loss": "win"}.get(self.result, self.result)
        return self._replace(own=self.foe, foe=self.own, result=result)


class Remark(NamedTuple):
    """Why a file gave no game, or not a whole one."""

    file: str
    cause: str
    is_fault: bool = True


class Contents(NamedTuple):
    """Of one file, which may be an archive."""

    games: list[Game]
    remarks: list[Remark]


class Record(NamedTuple):
    name: str
    wins: int
    losses: int
    draws: int

    @classmethod
    def of(cls, games: Iterable[Game], name: str = "") -> "Record":
        results = Counter(game.result for game in games)
        return cls(name, results["win"], results["loss"], results["draw"])

    @property
    def played(self) -> int:
        return self.wins + self.losses + self.draws


@dataclass(frozen=True)
class Opponent:
    games: Sequence[Game]

    @property
    def side(self) -> Side:
        return self.games[0].foe

    @cached_property
    def record(self) -> Record:
        return Record.of(self.games)

    @cached_property
    def characters(self) -> list[str]:
        return by_use(game.foe.character_name for game in self.games)

    def answers_to(self, text: str) -> bool:
        names = {name for game in self.games for name in (game.foe.person, game.foe.name)}
        return any(fold(text) in fold(name) for name in (*names, *self.characters))


def grouped(games: Iterable[Game], key: Callable[[Game], str]) -> dict[str, list[Game]]:
    groups = defaultdict[str, list[Game]](list)
    for game in games:
        groups[key(game)].append(game)
    return dict(groups)


def opponents_in(games: Iterable[Game]) -> dict[str, Opponent]:
    met = (game for game in games if game.foe.is_ghost or not game.foe.is_cpu)
    return {name: Opponent(g) for name, g in grouped(met, lambda game: game.foe.person).items()}


def records(games: Iterable[Game], key: Callable[[Game], str]) -> list[Record]:
    """The most played first."""
    found = (Record.of(group, name) for name, group in grouped(games, key).items() if name)
    return sorted((row for row in found if row.played), key=lambda row: -row.played)


def by_use(names: Iterable[str]) -> list[str]:
    return [name for name, _ in Counter(filter(None, names)).most_common()]


def serious(games: Sequence[Game]) -> Sequence[Game]:
    """Practice against a CPU or a ghost counts only where there is nothing else."""
    return [game for game in games if not game.foe.is_cpu] or games


def last_session(games: Sequence[Game]) -> Sequence[Game]:
    times = (datetime.fromisoformat(game.time) for game in games)
    gaps = enumerate((later - earlier for later, earlier in pairwise(times)), 1)
    return games[: next((count for count, gap in gaps if gap > LONGEST_BREAK), len(games))]


def on_one_character(games: Sequence[Game], wanted: str | None) -> tuple[str, list[Game]]:
    """The wanted one if they have played it, or else the most played."""
    groups = grouped(games, lambda game: game.own.character_name)
    name = wanted if wanted in groups else max(groups, key=lambda n: len(groups[n]), default="")
    return name, groups.get(name, [])


def played_by(
    games: Iterable[Game], names: Iterable[str], character: str | None, players: Iterable[str]
) -> list[Game]:
    """With that person as `own`. The user, who is any of `players`, is in every game."""
    wanted = set(map(fold, names))
    if wanted.isdisjoint(map(fold, players)):
        games = (g.turned() for g in games if not g.foe.is_cpu and fold(g.foe.person) in wanted)
    return list(serious([game for game in games if game.own.character == character]))
