"""A ghost that plays from moves, each by its profile's recipe.

This is how the classic ghost plays (section 3 of Thunputtarakul and Kotrajaras), and any ghost
whose recordings had no inputs.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from sparring.game.agent import STICK, Panel, turned
from sparring.game.frame import Frame
from sparring.ghost.counterplay import Counterplay, Ledger
from sparring.ghost.ghost import Ghost
from sparring.ghost.moves.classic import classic_layout, situation_id
from sparring.ghost.overlay import likeliest_panel, situation_panel
from sparring.situations.scanner import DECISIONS
from sparring.situations.watcher import Snapshot, Watcher, facing_of
from sparring.support.random import Random

_RETRY = 6
"""Frames before it asks again, if nothing came of asking."""
_Snapshot: TypeAlias = tuple[Ghost, int, int, tuple[int, ...], int, int, Ledger, Snapshot]


def _pace_of(ghost: Ghost) -> int:
    """The mean frames between its owner's decisions, or 0 for a ghost that does not wait.

    The classic ghost looks for a case on every frame. A base always has an answer.
    """
    frames = sum(game.frames for game in ghost.games)
    return min(frames // max(ghost.decisions, 1), 600) + 1 if ghost.base else 0


class RecipeAgent:
    def __init__(self, ghost: Ghost, counter: float = 0) -> None:
        profile = ghost.profile
        assert profile.play is not None
        self.profile, self._active = profile, profile.play.active
        self._recipes = [move.recipe for move in profile.moves if move.kind == "chosen"]
        self._layout = classic_layout(profile)
        self._watcher = Watcher(profile)
        self._available = np.array([move in profile.available for move in profile.choices])
        self.become(ghost)
        self.frozen, self._counter = False, Counterplay(counter, profile)
        self.counters = self._counter.is_on
        self.reset(0)

    def become(self, ghost: Ghost) -> None:
        """Play on as a later version of the same ghost."""
        self._ghost, self._pace = ghost, _pace_of(ghost)
        self._cases = {} if ghost.base else ghost.cases.table()

    def __reduce__(self) -> tuple[object, ...]:
        """A copy for another process is made afresh, as compiled code cannot be sent."""
        return type(self), (self._ghost, self._counter.percent / 100), {"frozen": self.frozen}

    def reset(self, seed: int) -> None:
        self._random, self._pad = Random(seed), 0
        self._queue: tuple[int, ...] = ()
        """What is still to come of a recipe."""
        self._wait = self._decisions = 0
        self._watcher.reset()
        self._counter.reset()

    def snapshot(self) -> _Snapshot:
        watched, ledger = self._watcher.snapshot(), self._counter.ledger
        hands = self._pad, self._queue, self._wait, self._decisions
        return self._ghost, self._random.state, *hands, ledger, watched

    def restore(self, snapshot: _Snapshot) -> None:
        ghost, self._random.state, *_, self._counter.ledger, watched = snapshot
        self._pad, self._queue, self._wait, self._decisions = snapshot[2:6]
        if ghost is not self._ghost:
            self.become(ghost)
        self._watcher.restore(watched)

    def act(self, frame: Frame) -> int:
        is_learning = self._counter.is_on and not self.frozen
        if is_learning:
            self._counter.watch(frame)
        is_active = self._watcher.see(frame).item(self._active) > 0
        decisions = self._watcher.watch.memory.own.item(DECISIONS)
        if self._pace and decisions != self._decisions:
            self._wait = self._random.next() % self._pace
        self._wait, self._decisions = max(self._wait - 1, 0), decisions
        if not is_active:
            self._pad, self._queue = 0, ()
        elif not (self._queue or self._wait):
            self._wait = _RETRY if self._pace else 0
            weights = self._weights()
            if any(weights):
                move = self._random.choose(weights)
                if is_learning:
                    self._counter.chose(move, len(weights), self._watcher.situation, frame)
                recipe, facing = self._recipes[move], facing_of(frame)
                self._queue = tuple(turned(bits, facing) for bits in recipe)
        # With nothing to play, the buttons rise and the stick stays where it is.
        self._pad = self._queue[0] if self._queue else self._pad & STICK
        self._queue = self._queue[1:]
        return self._pad

    def explain(self) -> Sequence[Panel]:
        return [
            situation_panel(self.profile, self._watcher.situation),
            likeliest_panel(self.profile.choices, self._weights()),
        ]

    def _weights(self) -> list[int]:
        situation = self._watcher.situation
        if self._ghost.base:
            weights = self._ghost.weights(situation[np.newaxis])[0]
        elif ratios := self._cases.get(situation_id(self._layout, situation)):
            weights = np.array([ratios.get(move, 0) for move in range(len(self._recipes))])
        else:
            return [0] * len(self._recipes)
        return self._counter.tilt(
            weights * self._available, situation, self._ghost.cases.move_counts > 0
        )
