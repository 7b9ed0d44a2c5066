"""One player's games, and the table of their options against what is typical."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from sparring.analysis.ledger import Block, Ledger
from sparring.analysis.notes import GameNotes, Scout
from sparring.analysis.options import OptionTable
from sparring.analysis.typical import ANYONE, Typical, shipped_typical
from sparring.profiles.loader import BUILT_IN, built_in_names
from sparring.profiles.profile import Profile
from sparring.support.files import AnyPath

NOBODY = "A player"
_GAMES_OF_OPPONENTS = 40


def typical_for(game: AnyPath | None, profile: Profile) -> Typical | None:
    """The table that ships for a game. An edited profile may mean other things by its words."""
    path = next((path for path in BUILT_IN.glob("*.json") if path.stem == profile.name), None)
    is_built_in = game is None or str(game).casefold() in built_in_names()
    return shipped_typical(path) if path and is_built_in else None


@dataclass(frozen=True, eq=False)
class Dossier:
    scout: Scout
    player: str
    character: str | None
    games: Sequence[GameNotes]
    """The oldest first. With `blocks`, these are only the latest."""
    shipped: Typical | None = None
    blocks: Sequence[Block] = ()
    """The sums of all the games."""

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.blocks or [Block.of(self.scout.book, self.games)])

    @cached_property
    def notes(self) -> dict[int, GameNotes]:
        """`games`, by their places among all."""
        if not self.blocks:
            return dict(enumerate(self.games))
        places = {game.fingerprint: place for place, game in enumerate(self.ledger.games)}
        return {places[game.fingerprint]: game for game in self.games}

    @cached_property
    def numbers(self) -> list[int]:
        """The places of the table's own games."""
        return sorted(self.notes.keys() & set(self.ledger.numbers.tolist()))

    @cached_property
    def table(self) -> OptionTable:
        games, known = [self.notes[number] for number in self.numbers], self.scout.situations
        shipped = self.shipped or Typical()
        new = [g for g in games if g.fingerprint not in shipped.games and not g.opponent.is_cpu]
        sides = ((game, game.opponent) for game in new[-_GAMES_OF_OPPONENTS:])
        met = Typical.of(known, sides, only=games[-1].own.character or ANYONE)
        return OptionTable(known, games, [shipped, met], [p.tally for p in self.ledger.parts])

    def anonymous(self) -> Self:
        summaries = self.ledger.games
        people = dict.fromkeys(game.opponent for game in summaries)
        names = {person: person and f"opponent {n}" for n, person in enumerate(people, 1)}
        hidden = (
            game._replace(file=f"game {n}", date=None, time=None, opponent=names[game.opponent])
            for n, game in enumerate(summaries, 1)
        )
        blocks = [b._replace(games=[next(hidden) for _ in b.games]) for b in self.ledger.blocks]
        games = [replace(game, file=f"game {at + 1}") for at, game in self.notes.items()]
        return replace(self, player=NOBODY, games=games, blocks=blocks)
