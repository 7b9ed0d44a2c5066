"""All that a report needs of every game, in blocks that the index keeps."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, Self

import numpy as np

from sparring.analysis.choices import Moments
from sparring.analysis.notes import GameNotes, Notes
from sparring.analysis.outcomes import NEUTRAL_WIN, NO_CONTEST, Openings, Result
from sparring.analysis.phrases import SELF_DESTRUCT, Phrasebook
from sparring.analysis.punishes import Deaths
from sparring.analysis.tally import Tallied, Tally
from sparring.support.compiled import Floats, Ints
from sparring.support.dates import local_time


class GameSummary(NamedTuple):
    file: str
    fingerprint: str
    date: str | None
    time: str | None
    """The same by the user's own clock."""
    stage: str | None
    result: Result
    port: int
    opponent: str | None
    matchup: str | None
    stocks: list[int] | None
    """Those left to the player and to the opponent."""
    quit_by: str | None
    length: int
    decisions: int

    @classmethod
    def of(cls, game: GameNotes) -> "GameSummary":
        own, foe, time = game.own, game.opponent, local_time(game.date)
        stocks = [side.lives_left for side in (own, foe) if side.lives_left is not None]
        quitter = {own.port: "player", foe.port: "opponent"}.get(game.quit_by or 0)
        return cls(
            game.file,
            game.fingerprint,
            game.date,
            time.isoformat() if time else None,
            game.stage,
            game.result,
            own.port,
            foe.person,
            foe.character,
            stocks if len(stocks) == 2 else None,
            quitter if game.result == "quit-out" else None,
            game.length,
            game.decisions,
        )


class Totals(NamedTuple):
    """Of one side, with an entry for each game."""

    openings: Floats
    damage: Floats
    damage_squared: Floats
    neutral_wins: Floats
    deaths: Floats
    self_destructs: Floats


class Side(NamedTuple):
    totals: Totals
    openings: Openings
    deaths: Deaths

    @classmethod
    def of(cls, book: Phrasebook, notes: Notes) -> "Side":
        damages, causes = notes.openings.damages, notes.deaths.causes
        wins, falls = notes.openings.kinds == NEUTRAL_WIN, causes == book.word(SELF_DESTRUCT)
        totals = len(damages), damages.sum(), damages @ damages, wins.sum(), len(falls), falls.sum()
        return cls(Totals(*np.array(totals, float)[:, np.newaxis]), notes.openings, notes.deaths)

    @classmethod
    def joined(cls, sides: Sequence["Side"]) -> "Side":
        totals, openings, deaths = (
            map(np.concatenate, zip(*parts, strict=True)) for parts in zip(*sides, strict=True)
        )
        return cls(Totals(*totals), Openings(*openings), Deaths(*deaths))


@dataclass(frozen=True, eq=False)
class Part:
    """The sums of some of a block's games."""

    numbers: Ints
    """Their places in the block."""
    tally: Tally
    actions: Tallied
    """Codes are words."""
    strings: Tallied
    """Codes are three words: actions with no pause or hit between them."""
    own: Side
    opponents: Side

    @classmethod
    def of(cls, book: Phrasebook, games: Sequence[GameNotes], numbers: Sequence[int]) -> Self:
        games, width = [games[number] for number in numbers], len(book.words)
        moments = Moments.joined([game.own.moments for game in games])
        words = moments.options.astype(np.int64)
        firsts = np.flatnonzero(moments.leads_on[:-1] & moments.leads_on[1:])
        return cls(
            np.array(numbers),
            Tally.of(book, [(game.own, game.opponent.character) for game in games]),
            Tallied.of(words[moments.settings >= 0]),
            Tallied.of((words[firsts] * width + words[firsts + 1]) * width + words[firsts + 2]),
            Side.joined([Side.of(book, game.own) for game in games]),
            Side.joined([Side.of(book, game.opponent) for game in games]),
        )


class Block(NamedTuple):
    games: list[GameSummary]
    contests: Part | None
    others: Part | None

    @classmethod
    def of(cls, book: Phrasebook, games: Sequence[GameNotes]) -> "Block":
        contests, others = (
            [at for at, game in enumerate(games) if (game.result in NO_CONTEST) == is_apart]
            for is_apart in (False, True)
        )
        parts = (Part.of(book, games, each) if each else None for each in (contests, others))
        return cls(list(map(GameSummary.of, games)), *parts)


BLOCK_TYPES = Block, GameSummary, Part, Tally, Tallied, Side, Totals, Openings, Deaths


class Ledger:
    """A player's games, the oldest first. Only contests are counted, unless there are none."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks, self.games = blocks, [game for block in blocks for game in block.games]
        has_contest = any(block.contests for block in blocks)
        parts = [block.contests if has_contest else block.others for block in blocks]
        firsts = accumulate((len(block.games) for block in blocks), initial=0)
        self.parts = [part for part in parts if part]
        self.numbers: Ints = np.concatenate(
            [part.numbers + first for part, first in zip(parts, firsts, strict=False) if part]
        )
        """The places of the counted games among all."""

    @cached_property
    def own(self) -> Side:
        return Side.joined([part.own for part in self.parts])

    @cached_property
    def opponents(self) -> Side:
        return Side.joined([part.opponents for part in self.parts])
