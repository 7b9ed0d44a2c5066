"""One fighter's game as runs of moves, in players' words."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from sparring.analysis.phrases import Phrasebook
from sparring.game.recording import PARTNER, Recording
from sparring.profiles.profile import Move, vitality_among
from sparring.profiles.report_spec import ReportSpec
from sparring.situations.observer import Observer
from sparring.situations.techniques import Runs
from sparring.support.compiled import Flags, Floats, Ints

_HOLD_SECONDS, _MOTION_SECONDS, _AIR_SECONDS = 0.23, 0.17, 0.2
_DEAD = "dead"
MoveTest = Callable[[Move], object]


def is_chosen(move: Move) -> bool:
    return move.kind == "chosen"


def is_unforced(move: Move) -> bool:
    return move.kind != "forced"


def is_attack(move: Move) -> bool:
    return move.stance == "attacking"


def is_chosen_attack(move: Move) -> bool:
    return (move.kind, move.stance) == ("chosen", "attacking")


def is_stun(move: Move) -> bool:
    return move.stance == "damaged"


def is_guard(move: Move) -> bool:
    return move.stance == "blocking"


def is_out_of_play(move: Move) -> bool:
    return (move.kind, move.stance) == ("forced", "invulnerable")


def is_hold(move: Move) -> bool:
    """Walking, crouching or guarding, which a stick also passes through on its way."""
    is_brief = bool(move.short) or (bool(move.recipe) and not move.is_commanded)
    return move.kind == "chosen" and move.stance in ("normal", "blocking") and is_brief


def _is_unexplained(move: Move) -> bool:
    """Nothing says that it takes more than the stick, as with the crouch in a drafted profile."""
    return move.stance in ("normal", "blocking") and not (move.is_commanded or move.role)


def _is_passive(move: Move) -> bool:
    """The first of these is standing still."""
    return move.kind == "passive"


def _is_repeatable(move: Move) -> bool:
    """The others' animations loop, so starting again is no new use."""
    return move.kind == "chosen" and move.stance in ("attacking", "invulnerable")


@lru_cache(maxsize=256)
def _moves_that(spec: ReportSpec, test: MoveTest) -> Flags:
    return np.array([bool(test(move)) for move in spec.detailed.moves])


def for_reports(spec: ReportSpec, observer: Observer, game: Recording) -> Recording:
    """With the columns that only a report may read: the pad, and `past_ground`.

    That is for a stage that the profile lacks: how far a fighter is beyond where anyone stood.
    """
    columns = [{**fighter.inputs, **fighter.columns} for fighter in game.fighters]
    if spec.stages and game.stage not in spec.stages and all("x" in each for each in columns):
        stands = _moves_that(spec, is_hold).copy()
        stands[_moves_that(spec, _is_passive).argmax()] = True
        ground = np.concatenate([
            f.columns["x"][stands[observer.moves(game, f.port)] & f.present] for f in game.fighters
        ])  # fmt: skip
        left, right = np.fmin.reduce(ground, initial=0), np.fmax.reduce(ground, initial=0)
        for each in columns:
            each["past_ground"] = np.fmax(left - each["x"], each["x"] - right)
    fighters = (replace(f, columns=each) for f, each in zip(game.fighters, columns, strict=True))
    return replace(game, fighters=tuple(fighters))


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
        self.airborne = self._airborne()
        self.is_hold = self.runs_of(is_hold)
        self.is_action = self._actions()
        self.stunned = self.rows_of(is_stun) & self.fighter.present
        self.vitality = vitality_among(self.columns, spec.profile.vitality)
        self.health = self.column(self.vitality.field) * (-1 if self.vitality.rises else 1)
        """It falls when they are hurt, whichever way the game counts."""
        self.harm = np.maximum(-self.change(self.health), 0)
        self.partner_stunned = np.zeros(self.length, bool)
        if PARTNER + "state" in self.columns:
            moves = observer.moves_of(self.columns[PARTNER + "state"], self.characters)
            self.partner_stunned = _moves_that(spec, is_stun)[moves]
        self.lives = self._lives(game) if self.vitality.lives in self.columns else None

    def frames(self, seconds: float) -> int:
        return round(seconds * self.rate)

    def column(self, name: str | None) -> Floats:
        """A copy, with 0 for whatever is missing."""
        if name is None or name not in self.columns:
            return np.zeros(self.length)
        values = self.columns[name]
        return np.where(np.isfinite(values), values, 0).astype(float)

    def change(self, values: Floats) -> Floats:
        changes, present = np.zeros(self.length), self.fighter.present
        changes[1:] = (values[1:] - values[:-1]) * (present[1:] & present[:-1])
        return changes

    def harm_to_partner(self) -> Floats:
        rise = self.change(self.column(PARTNER + self.vitality.field))
        return np.asarray(np.maximum(rise if self.vitality.rises else -rise, 0))

    def runs_of(self, test: MoveTest) -> Flags:
        """It is quickest with a named function, as its answers are then remembered."""
        return _moves_that(self.spec, test).take(self.moves)

    def rows_of(self, test: MoveTest) -> Flags:
        return _moves_that(self.spec, test).take(self.row_moves)

    def run_at(self, rows: Ints) -> Ints:
        return np.maximum(np.searchsorted(self.starts, rows, "right") - 1, 0)

    def label_at(self, feature: int, rows: Ints) -> Ints:
        """The index of a feature's label, or -1."""
        values, labels = self.features[rows, feature], self.spec.detailed.features[feature].labels
        return np.where((values >= 0) & (values < len(labels)), values, -1)

    def _lives(self, game: Recording) -> Floats:
        """A fighter who is knocked off the top has lost the life, if the game is then quit."""
        lives, last = self.column(self.vitality.lives), self.starts[-1]
        is_dying = self.spec.detailed.moves[self.moves[-1]].name == _DEAD and last > 0
        if game.quit_by is not None and is_dying and lives[last - 1] == lives[-1] > 0:
            lives[-1] -= 1
        return lives

    def _starts(self) -> Ints:
        """Where the move changes, or goes back to the start of the state that it began with."""
        begins = np.diff(self.row_moves, prepend=-1) != 0
        states = self.columns["state"]
        for move in self.spec.repeated:
            begins[1:] |= (self.row_moves[1:] == move) & (states[1:] != states[:-1])
        if "state_frame" in self.columns:
            opening = states[np.flatnonzero(begins)][np.cumsum(begins) - 1]
            restarts = self.change(self.column("state_frame")) < 0
            begins |= restarts & (states == opening) & self.rows_of(_is_repeatable)
        return np.flatnonzero(begins)

    def _actions(self) -> Flags:
        """What the player chose to do. A short hold just before another move only led into it."""
        chosen = self.runs_of(is_chosen)
        lengths, aloft = self.ends - self.starts, np.append(self.airborne, False)
        is_plain = ~np.isin(self.moves, [whole for whole, _ in self.spec.sequences])
        is_passing = self.is_hold | (
            self.runs_of(_is_unexplained) & is_plain & ~aloft[self.starts] & ~aloft[self.ends]
        )
        shortest = np.array([move.short for move in self.spec.detailed.moves])[self.moves]
        commands = np.append(self.starts[chosen & ~is_passing], 2 * self.length + self.rate)
        wait = commands[np.searchsorted(commands, self.ends)] - self.ends
        is_meant = (lengths >= self.frames(_HOLD_SECONDS)) | (
            (lengths > np.maximum(shortest, self.rate // 15))
            & (wait > self.frames(_MOTION_SECONDS))
        )
        is_real = np.where(is_passing, is_meant, lengths > shortest)
        return np.asarray(chosen & is_real & self.in_play[self.starts] & (self.starts > 0))

    def _airborne(self) -> Flags:
        if "airborne" in self.columns:
            return np.asarray(self.columns["airborne"] > 0)
        heights, rows = self.column("y").round(2), np.arange(self.length)
        levels, counts = np.unique(heights, return_counts=True)
        moved = np.maximum.accumulate(np.where(self.change(heights) != 0, rows, -self.length))
        is_moving = rows - moved <= self.frames(_AIR_SECONDS)
        return np.asarray((heights != levels[counts.argmax()]) & is_moving)
