"""What a report takes from one game."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from sparring.analysis.choices import ChoiceFinder, Choices, Moments
from sparring.analysis.phrases import NO_HIT
from sparring.analysis.punishes import Punishes, first_from
from sparring.analysis.situations import Situations
from sparring.analysis.timeline import Timeline
from sparring.game.recording import Recording
from sparring.profiles.report_spec import ReportSpec
from sparring.situations.observer import Observer
from sparring.support.compiled import Floats, Ints

Result = Literal["win", "loss", "draw", "quit-out", "warm-up", "unfinished"]
NEUTRAL_WIN, COUNTER_HIT, TRADE, NO_OPENER = range(4)
_PLACES_A_SECOND = 2
_WARM_UP_DAMAGE = 40
"""Less than this for each life lost, and the players were not fighting."""


class Openings(NamedTuple):
    moves: Ints
    caught: Ints
    """What the victim was doing. This and `moves` are words."""
    kinds: Ints
    damages: Floats


class Deaths(NamedTuple):
    rows: Ints
    hits: Ints
    """The row of the hit that did it, or -1."""
    causes: Ints
    percents: Floats
    """NaN in a game that counts health."""


@dataclass(frozen=True, eq=False)
class Notes:
    """One fighter's side of a game."""

    port: int
    person: str | None
    character: str | None
    moments: Moments
    choices: Choices
    openings: Openings
    deaths: Deaths
    lives_left: int | None


@dataclass(frozen=True, eq=False)
class GameNotes:
    file: str
    fingerprint: str
    date: str | None
    stage: str | None
    result: Result
    quit_by: int | None
    decisions: int
    frames: Ints
    """Rows of a row and its frame, wherever frames do not simply count on, and for the last."""
    clocks: Ints
    """Rows of a row, its round or 0, and the seconds on the clock, wherever those change."""
    places: dict[str, Floats]
    own: Notes
    opponent: Notes

    @property
    def length(self) -> int:
        return int(self.frames[-1, 0]) + 1

    def frame(self, row: int) -> int:
        start, frame = self.frames[np.searchsorted(self.frames[:, 0], row, "right") - 1]
        return int(frame + row - start)

    def clock(self, row: int) -> str:
        _, number, seconds = self.clocks[np.searchsorted(self.clocks[:, 0], row, "right") - 1]
        return f"round {number}, {seconds}" if number else f"{seconds // 60}:{seconds % 60:02d}"


NOTE_TYPES = (GameNotes, Notes, Moments, Choices, Openings, Deaths)


class Scout:
    """Takes notes on the games of one profile. Threads may share it."""

    def __init__(self, spec: ReportSpec) -> None:
        self.spec, self.situations = spec, Situations(spec)
        self.book = self.situations.book
        self._observer, self._plain_observer = Observer(spec.detailed), Observer(spec.profile)

    def timelines(self, recording: Recording, port: int) -> tuple[Timeline, Timeline]:
        """The fighter's and their opponent's."""
        # A report may read the pad, which no learner of moves may.
        fighters = tuple(replace(f, columns={**f.inputs, **f.columns}) for f in recording.fighters)
        whole = replace(recording, fighters=fighters)
        own, foe = (
            Timeline(self.spec, self.book, self._observer, whole, side)
            for side in (port, recording.opponent_of(port).port)
        )
        return own, foe

    def study(self, recording: Recording, port: int) -> GameNotes:
        own, foe = self.timelines(recording, port)
        dealt, taken = Punishes(self.book, own, foe), Punishes(self.book, foe, own)
        frames = recording.frames.astype(np.int64)
        jumps = np.union1d(np.flatnonzero(np.diff(frames) != 1) + 1, [0, len(frames) - 1])
        return GameNotes(
            recording.file,
            recording.fingerprint,
            recording.date,
            recording.stage,
            _result(recording, own, foe, dealt, taken),
            recording.quit_by,
            len(self._plain_observer.decision_rows(recording, port)[0]),
            np.column_stack([jumps, frames[jumps]]),
            self._clocks(recording, own),
            _places(own, dealt, taken),
            self._notes(own, foe, dealt, taken),
            self._notes(foe, own, taken, dealt),
        )

    def _notes(self, own: Timeline, foe: Timeline, dealt: Punishes, taken: Punishes) -> Notes:
        fighter, deaths = own.fighter, taken.deaths
        rows = np.array([death.row for death in deaths], int)
        return Notes(
            fighter.port,
            fighter.code or fighter.name or fighter.tag,
            fighter.character,
            *ChoiceFinder(self.situations, own, foe, dealt, taken).find(),
            self._openings(foe, dealt, taken),
            Deaths(
                rows,
                np.array([-1 if death.hit is None else death.hit for death in deaths], int),
                np.array([death.cause for death in deaths], int),
                -own.health[rows] if own.vitality.rises else np.full(len(rows), np.nan),
            ),
            None if own.lives is None else int(_last(own, own.lives)),
        )

    def _openings(self, victim: Timeline, dealt: Punishes, taken: Punishes) -> Openings:
        starts, ends = dealt.starts, dealt.ends
        has_hit = first_from(dealt.hits, starts) <= ends
        moves = np.append(dealt.causes, 0)[np.searchsorted(dealt.hits, starts)]
        damages = dealt.damage(starts, ends)
        is_counter = np.append(0, taken.ends)[np.searchsorted(taken.starts, starts)] > starts
        kinds = np.select(
            [damages == 0, np.isin(starts, taken.starts), is_counter],
            [NO_OPENER, TRADE, COUNTER_HIT],
            NEUTRAL_WIN,
        )
        caught = victim.words[victim.run_at(starts - 1)]
        return Openings(np.where(has_hit, moves, self.book.word(NO_HIT)), caught, kinds, damages)

    def _clocks(self, recording: Recording, own: Timeline) -> Ints:
        frames, rounds = recording.frames.astype(np.int64), own.column("round").astype(np.int64)
        timer = self.spec.clock if recording.timer is None else recording.timer
        if {"clock", "round"} <= own.columns.keys():
            seconds = -(-own.column("clock").astype(np.int64) // own.rate)
        else:
            rounds *= 0
            seconds = (timer * own.rate - np.maximum(frames, 0) if timer else frames) // own.rate
        table = np.column_stack([np.arange(len(frames)), rounds, np.maximum(seconds, 0)])
        return np.asarray(
            table[np.append(True, np.diff(table[:, 1:], axis=0).any(axis=1))], np.int32
        )


def _last(fighter: Timeline, values: Floats) -> float:
    return float(values[fighter.fighter.present][-1]) if fighter.fighter.present.any() else 0


def _result(
    recording: Recording, own: Timeline, foe: Timeline, dealt: Punishes, taken: Punishes
) -> Result:
    if recording.winner is not None:
        lead = float(recording.winner and (1 if recording.winner == own.fighter.port else -1))
    elif own.lives is None or foe.lives is None:
        lead = len(dealt.losses) - len(taken.losses)
        if not lead:
            return "unfinished"
    else:
        deaths = dealt.deaths + taken.deaths
        is_idle = own.harm.sum() + foe.harm.sum() < _WARM_UP_DAMAGE * max(len(deaths), 1)
        if is_idle and own.vitality.rises and own.vitality.field in own.columns:
            return "warm-up"
        lives = _last(own, own.lives), _last(foe, foe.lives)
        is_time_up = recording.timer and recording.frames[-1] >= recording.timer * own.rate - 1
        if min(lives) > 0 and not is_time_up:
            return "unfinished" if recording.quit_by is None else "quit-out"
        lead = lives[0] - lives[1] or max(lives) * (
            int(_last(own, own.health)) - int(_last(foe, foe.health))
        )
    return "win" if lead > 0 else "loss" if lead < 0 else "draw"


def _places(own: Timeline, dealt: Punishes, taken: Punishes) -> dict[str, Floats]:
    if "x" not in own.columns:
        return {}
    points = np.column_stack([own.column("x"), own.column("y")]).astype(np.float32)
    sampled = np.arange(0, own.length, max(own.rate // _PLACES_A_SECOND, 1))
    is_gone = own.rows_of(lambda move: (move.kind, move.stance) == ("forced", "invulnerable"))
    wanted = {
        "stands": sampled[~(is_gone[sampled] & (own.lives is not None))],
        "hits": dealt.hits,
        "is hit": taken.hits,
        "dies": np.array([death.row for death in taken.deaths], int),
    }
    return {name: points[rows[own.fighter.present[rows]]] for name, rows in wanted.items()}
