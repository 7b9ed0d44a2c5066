"""The default ghost at the pad: when to start an intent, which one, and a take of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from sparring.game.agent import STICK, Panel
from sparring.game.frame import Frame
from sparring.ghost.base import fill_scores
from sparring.ghost.counterplay import Counterplay, Ledger
from sparring.ghost.ghost import Ghost
from sparring.ghost.moves.habits import Factors, Habits, add_factors
from sparring.ghost.network.bands import Bands, band_rows
from sparring.ghost.network.fixed_point import weigh
from sparring.ghost.network.layers import Layer, Room
from sparring.ghost.overlay import likeliest_panel, situation_panel
from sparring.ghost.v1.hands import Hands, Repertoire
from sparring.profiles.profile import FUMBLE, HOLDS, Profile
from sparring.situations.intents import LABEL
from sparring.situations.scanner import MOVE
from sparring.situations.watcher import Snapshot, Watch, Watcher, facing_of, see
from sparring.support.compiled import Flags, Ints, bound, compiled
from sparring.support.random import Random

_DRAW_BITS = 24
_WAIT, _START, _OBEYED, _STRUCK, _IDLE = 0, 1, 2, 4, 8
_PATIENCE = 14
"""A take is named by the move that it caused, so nothing that its owner pressed next undid it."""


def verdicts_of(profile: Profile) -> Ints:
    """What the beginning of each move means for the hands."""
    return np.array(
        [
            _STRUCK if m.stance == "damaged" else _OBEYED if m.is_commanded else _WAIT
            for m in profile.moves
        ]
    )


class HabitModel(NamedTuple):
    """A base's network and the habits on top of it, with room to weigh one situation."""

    bands: Bands
    layers: tuple[Layer, ...]
    factors: Factors
    rows: Ints
    room: Room
    situations: Ints
    """The one that is to be weighed, as a row."""
    scores: Ints
    weights: Ints

    @classmethod
    def of(cls, habits: Habits, situation: Ints) -> Self:
        bands, layers = habits.base.bands, habits.base.network.layers
        choices = len(layers[-1].bias)
        return cls(
            bands, layers, habits.factors,
            np.empty((1, len(bands.features)), np.int32), Room.of(layers, 1), situation[np.newaxis],
            np.empty((1, choices), np.int32), np.empty(choices, np.int64),
        )  # fmt: skip


@dataclass(frozen=True, eq=False)
class IntentModel:
    """A ghost, made ready to play."""

    repertoire: Repertoire
    playable: Ints
    """1 for each intent that there is a take of."""
    is_owners: Flags
    """And for each that there is one of its owner's own."""
    consider: Callable[[int, int], int]
    weigh: Callable[[], None]
    weights: Ints
    """Which `weigh` fills with each intent's, in the situation last seen."""

    @classmethod
    def of(cls, ghost: Ghost, watch: Watch) -> Self:
        profile = ghost.profile
        assert profile.play is not None
        repertoire = Repertoire(
            [*filter(None, (ghost.takes, ghost.base.takes if ghost.base else None))]
        )
        playable = [label in repertoire for label in range(len(ghost.profile.intents))]
        when, what = (
            HabitModel.of(ghost.habits[topic], watch.situation) for topic in ("when", "what")
        )
        consider = bound(
            _consider, watch, when, verdicts_of(profile), profile.play.active, numbers=2
        )
        own = ghost.takes.rows[:, LABEL] if ghost.takes else np.zeros(0, int)
        # A fumble may come out as any move.
        is_owners = np.isin(np.arange(len(playable)), own) & (np.array(profile.intents) != FUMBLE)
        return cls(
            repertoire,
            np.array(playable),
            is_owners,
            consider,
            bound(_weigh, what),
            what.weights,
        )


class Intent(NamedTuple):
    label: int
    frame: int
    """The number of the frame on which it was chosen."""
    length: int


_Snapshot: TypeAlias = tuple[int, Hands, Intent | None, IntentModel, Ledger, Snapshot]


class IntentAgent:
    def __init__(self, ghost: Ghost, counter: float = 0) -> None:
        profile = ghost.profile
        assert profile.play is not None
        self.profile, self._play = profile, profile.play
        self._watcher = Watcher(profile, at_pad=True)
        self.frozen = False
        self._counter = Counterplay(counter, profile, profile.play.what)
        self.become(ghost)
        self.counters = self._counter.is_on
        self.reset(0)

    def become(self, ghost: Ghost) -> None:
        """Play on as a later version of the same ghost."""
        self._ghost, self._model = ghost, IntentModel.of(ghost, self._watcher.watch)

    def __reduce__(self) -> tuple[object, ...]:
        """A copy for another process is made afresh, as compiled code cannot be sent."""
        return type(self), (self._ghost, self._counter.percent / 100), {"frozen": self.frozen}

    def reset(self, seed: int) -> None:
        self._random, self._hands = Random(seed), Hands()
        self.intent: Intent | None = None
        """The last one that it chose."""
        self._watcher.reset()
        self._counter.reset()

    def snapshot(self) -> _Snapshot:
        watched, ledger = self._watcher.snapshot(), self._counter.ledger
        return self._random.state, self._hands, self.intent, self._model, ledger, watched

    def restore(self, snapshot: _Snapshot) -> None:
        self._random.state, self._hands, self.intent, self._model, ledger, watched = snapshot
        self._counter.ledger = ledger
        self._watcher.restore(watched)

    def act(self, frame: Frame) -> int:
        hands = self._hands
        self._watcher.show(frame, hands.pad)
        if self._counter.is_on and not self.frozen:
            self._counter.watch(frame)
        draw = -1 if hands.queue else self._random.next() >> 64 - _DRAW_BITS
        verdict = self._model.consider(hands.pad, draw)
        if verdict == _IDLE:
            hands = Hands()
        elif verdict == _STRUCK:  # the rest of the take would come out as some other move
            hands = Hands(hands.pad & STICK)
        elif verdict != _WAIT:
            if verdict & _OBEYED and max(hands.queue, default=0) <= STICK:
                hands = hands._replace(patience=0)
            if verdict & _START:
                hands = self._start(hands, frame)
        self._hands = hands = hands.next()
        return hands.pad

    def explain(self) -> Sequence[Panel]:
        return [
            situation_panel(self.profile, self._play.what, self._watcher.situation),
            likeliest_panel(self.profile.intents, self._weights()),
        ]

    def _weights(self) -> list[int]:
        self._model.weigh()
        weights = self._model.weights * self._model.playable
        return self._counter.tilt(weights, self._watcher.situation, self._model.is_owners)

    def _start(self, hands: Hands, frame: Frame) -> Hands:
        weights = self._weights()
        if not any(weights):
            return hands
        label = self._random.choose(weights)
        if hands.patience and label >= len(HOLDS):
            return hands
        if self._counter.is_on and not self.frozen:
            self._counter.chose(label, len(weights), self._watcher.situation, frame)
        context = [self._watcher.situation.item(feature) for feature in self._play.takes]
        take = self._model.repertoire.choose(label, context, self._random)
        hands = hands.start(
            take, facing_of(frame), _PATIENCE if label > len(HOLDS) else hands.patience
        )
        self.intent = Intent(label, frame.number, len(hands.queue))
        return hands


@compiled
def _weigh(model: HabitModel) -> None:
    band_rows(model.bands, model.situations[0], model.rows[0])
    fill_scores(model.layers, model.rows, model.room, model.scores)
    add_factors(model.factors, model.situations, model.scores)
    weigh(model.scores[0], model.weights)


@compiled
def _consider(
    watch: Watch, when: HabitModel, verdicts: Ints, active: int, pad: int, draw: int
) -> int:
    """Take a frame, and say what to do about it. With a take under way, there is no draw."""
    earlier = watch.memory.own[MOVE]
    see(watch, pad)
    if watch.situation[active] <= 0:
        return _IDLE
    move = watch.memory.own[MOVE]
    verdict = int(verdicts[move]) if move != earlier else _WAIT
    if draw < 0:
        return verdict
    _weigh(when)
    wait, start = when.weights[0], when.weights[1]
    is_starting = draw * (wait + start) < start << _DRAW_BITS
    return (_WAIT if verdict == _WAIT else _OBEYED) | int(is_starting)
