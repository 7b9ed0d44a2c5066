"""What a report takes from one game."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sparring.analysis.choices import ChoiceFinder, Choices, Moments
from sparring.analysis.outcomes import Openings, Result, lives_left, openings_of, result_of
from sparring.analysis.punishes import Deaths, Punishes
from sparring.analysis.situations import Situations
from sparring.analysis.timeline import Timeline, for_reports, is_out_of_play
from sparring.analysis.values import Sample, Sides, ValueModel, sample_of
from sparring.game.recording import Recording
from sparring.profiles.profile import STANCES
from sparring.profiles.report_spec import ReportSpec
from sparring.situations.observer import Observer
from sparring.support.codec import Digested
from sparring.support.compiled import Floats, Ints

_PLACES_A_SECOND = 2


class Shown(NamedTuple):
    """What a clip shows of each run of a move."""

    starts: Ints
    words: Ints
    stances: Ints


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
    is_cpu: bool
    shown: Shown
    opening_rows: Ints
    opened_by: Ints
    """For each death, the word for the hit that opened it up, or -1."""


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


NOTE_TYPES = (GameNotes, Notes, Moments, Choices, Openings, Deaths, Shown)


class Scout(Digested):
    """Takes notes on the games of one profile. Threads may share it."""

    def __init__(self, spec: ReportSpec, values: ValueModel | None = None) -> None:
        self.spec, self.situations, self.values = spec, Situations(spec), values or ValueModel()
        self._stances = np.array([STANCES.index(m.stance) for m in spec.detailed.moves], np.int8)
        self.book = self.situations.book
        self._observer, self.plain_observer = Observer(spec.detailed), Observer(spec.profile)

    def essence(self) -> object:
        return self.spec, self.values

    def sides(self, recording: Recording, port: int, other: int | None = None) -> Sides:
        """`other` is by default the fighter's opponent."""
        whole = for_reports(self.spec, self._observer, recording)
        own, foe = (
            Timeline(self.spec, self.book, self._observer, whole, side)
            for side in (port, other or recording.opponent_of(port).port)
        )
        return own, foe, Punishes(self.book, own, foe), Punishes(self.book, foe, own)

    def samples(self, recording: Recording, port: int) -> list[Sample]:
        """Both fighters' spots, to fit values to."""
        own, foe, dealt, taken = self.sides(recording, port)
        return [sample_of(own, foe, dealt, taken), sample_of(foe, own, taken, dealt)]

    def study(self, recording: Recording, port: int) -> GameNotes:
        return self.study_with_sides(recording, port)[0]

    def study_with_sides(self, recording: Recording, port: int) -> tuple[GameNotes, Sides]:
        other = recording.opponent_of(port).port
        both = _study_both(self, recording, min(port, other), max(port, other))
        own, foe, dealt, taken = sides = both[port][0]
        frames = recording.frames.astype(np.int64)
        jumps = np.union1d(np.flatnonzero(np.diff(frames) != 1) + 1, [0, len(frames) - 1])
        notes = GameNotes(
            recording.file,
            recording.fingerprint,
            recording.date,
            recording.stage,
            result_of(recording, own, foe, dealt, taken),
            recording.quit_by,
            len(self.plain_observer.decision_rows(recording, port)[0]),
            np.column_stack([jumps, frames[jumps]]),
            self._clocks(recording, own),
            _places(own, dealt, taken),
            both[port][1],
            both[other][1],
        )
        return notes, sides

    def notes(self, own: Timeline, foe: Timeline, dealt: Punishes, taken: Punishes) -> Notes:
        fighter = own.fighter
        return Notes(
            fighter.port,
            fighter.code or fighter.name or fighter.tag,
            fighter.character,
            *ChoiceFinder(self.situations, (own, foe, dealt, taken), self.values).find(),
            openings_of(self.book, foe, dealt, taken),
            taken.deaths,
            lives_left(own),
            fighter.cpu,
            Shown(
                own.starts.astype(np.int32), own.words.astype(np.int16), self._stances[own.moves]
            ),
            dealt.starts,
            np.append(-1, taken.causes)[taken.hits.searchsorted(taken.deaths.openers, "right")],
        )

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


@lru_cache(maxsize=1)
def _study_both(
    scout: Scout, recording: Recording, port: int, other: int
) -> dict[int, tuple[Sides, Notes]]:
    """The last is kept, as a game is often wanted from each side in turn."""
    own, foe, dealt, taken = scout.sides(recording, port, other)
    views = (own, foe, dealt, taken), (foe, own, taken, dealt)
    return {sides[0].fighter.port: (sides, scout.notes(*sides)) for sides in views}


def _places(own: Timeline, dealt: Punishes, taken: Punishes) -> dict[str, Floats]:
    if "x" not in own.columns:
        return {}
    points = np.column_stack([own.column("x"), own.column("y")]).astype(np.float32)
    sampled = np.arange(0, own.length, max(own.rate // _PLACES_A_SECOND, 1))
    is_gone = own.rows_of(is_out_of_play)
    wanted = {
        "stands": sampled[~(is_gone[sampled] & (own.lives is not None))],
        "hits": dealt.hits,
        "is hit": taken.hits,
        "dies": taken.deaths.rows,
    }
    return {name: points[rows[own.fighter.present[rows]]] for name, rows in wanted.items()}
