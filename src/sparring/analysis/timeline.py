"""One fighter's game as runs of moves, in players' words."""

from collections.abc import Callable

import numpy as np

from sparring.analysis.phrases import Phrasebook
from sparring.game.recording import Recording
from sparring.profiles.profile import Move, vitality_among
from sparring.profiles.report_spec import ReportSpec
from sparring.situations.observer import Observer
from sparring.situations.techniques import Runs
from sparring.support.compiled import Flags, Floats, Ints

_HOLD_SECONDS, _MOTION_SECONDS, _AIR_SECONDS = 0.23, 0.17, 0.2


def is_hold(move: Move) -> bool:
    """Walking, crouching or guarding, which a stick also passes through on its way."""
    is_brief = bool(move.short) or (bool(move.recipe) and not move.is_commanded)
    return move.kind == "chosen" and move.stance in ("normal", "blocking") and is_brief


def _is_repeatable(move: Move) -> bool:
    """The others' animations loop, so starting again is no new use."""
    return move.kind == "chosen" and move.stance in ("attacking", "invulnerable")


class Timeline:
    """`starts`, `ends`, `moves`, `words` and the `is_` flags have an entry for each run.

    The other arrays have one for each row.
    """

    def __init__(
        self, spec: ReportSpec, book: Phrasebook, observer: Observer, game: Recording, port: int
    ) -> None:
        self.spec, self.fighter, self.rate = spec, game.fighter(port), spec.profile.frame_rate
        self.columns, self.length = self.fighter.columns, len(game)
        self.features = observer.situations(game, port)
        self.row_moves = observer.moves(game, port)
        self.in_play = self.fighter.present & (game.frames >= spec.profile.first_frame)
        self.characters = self.columns.get("character", np.zeros(len(game), np.int32))
        starts = self._starts()
        runs = Runs(starts.tolist(), self.row_moves[starts].tolist(), self.features)
        self.runs = runs.joined(spec.sequences)
        self.starts, self.ends = np.array(self.runs.edges[:-1]), np.array(self.runs.edges[1:])
        self.moves = np.array(self.runs.moves)
        self.words = book.words_for(self.moves, self.characters[self.starts])
        self.is_hold = self.runs_of(is_hold)
        self.is_action = self._actions()
        self.stunned = self.rows_of(lambda move: move.stance == "damaged") & self.fighter.present
        self.vitality = vitality_among(self.columns, spec.profile.vitality)
        self.health = self.column(self.vitality.field) * (-1 if self.vitality.rises else 1)
        """It falls when they are hurt, whichever way the game counts."""
        self.harm = np.maximum(-self.change(self.health), 0)
        self.lives = (
            self.column(self.vitality.lives) if self.vitality.lives in self.columns else None
        )
        self.airborne = self._airborne()

    def frames(self, seconds: float) -> int:
        return round(seconds * self.rate)

    def column(self, name: str | None) -> Floats:
        values = self.columns.get(name or "", np.zeros(self.length))
        return np.asarray(np.nan_to_num(values, posinf=0, neginf=0), float)

    def change(self, values: Floats) -> Floats:
        present = self.fighter.present
        return np.asarray(np.diff(values, prepend=values[0]) * (present & np.roll(present, 1)))

    def runs_of(self, test: Callable[[Move], object]) -> Flags:
        return np.asarray(self._moves_that(test)[self.moves])

    def rows_of(self, test: Callable[[Move], object]) -> Flags:
        return np.asarray(self._moves_that(test)[self.row_moves])

    def run_at(self, rows: Ints) -> Ints:
        return np.maximum(np.searchsorted(self.starts, rows, "right") - 1, 0)

    def label_at(self, feature: int, rows: Ints) -> Ints:
        """The index of a feature's label, or -1."""
        values, labels = self.features[rows, feature], self.spec.detailed.features[feature].labels
        return np.where((values >= 0) & (values < len(labels)), values, -1)

    def _moves_that(self, test: Callable[[Move], object]) -> Flags:
        return np.array([bool(test(move)) for move in self.spec.detailed.moves])

    def _starts(self) -> Ints:
        """Where the move changes, or goes back to the start of the state that it began with."""
        begins = np.diff(self.row_moves, prepend=-1) != 0
        if {"state", "state_frame"} <= self.columns.keys():
            states = self.columns["state"]
            opening = states[np.flatnonzero(begins)][np.cumsum(begins) - 1]
            restarts = self.change(self.column("state_frame")) < 0
            begins |= restarts & (states == opening) & self.rows_of(_is_repeatable)
        return np.flatnonzero(begins)

    def _actions(self) -> Flags:
        """What the player chose to do. A short hold just before another move only led into it."""
        is_chosen = self.runs_of(lambda move: move.kind == "chosen")
        lengths = self.ends - self.starts
        shortest = np.array([move.short for move in self.spec.detailed.moves])[self.moves]
        commands = np.append(self.starts[is_chosen & ~self.is_hold], 2 * self.length + self.rate)
        wait = commands[np.searchsorted(commands, self.ends)] - self.ends
        is_meant = (lengths >= self.frames(_HOLD_SECONDS)) | (
            (lengths > np.maximum(shortest, self.rate // 15))
            & (wait > self.frames(_MOTION_SECONDS))
        )
        is_real = np.where(self.is_hold, is_meant, lengths > shortest)
        return np.asarray(is_chosen & is_real & self.in_play[self.starts] & (self.starts > 0))

    def _airborne(self) -> Flags:
        if "airborne" in self.columns:
            return np.asarray(self.columns["airborne"] > 0)
        heights, rows = self.column("y").round(2), np.arange(self.length)
        levels, counts = np.unique(heights, return_counts=True)
        moved = np.maximum.accumulate(np.where(self.change(heights) != 0, rows, -self.length))
        is_moving = rows - moved <= self.frames(_AIR_SECONDS)
        return np.asarray((heights != levels[counts.argmax()]) & is_moving)
