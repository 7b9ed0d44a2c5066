"""The default ghost at the pad: when to start an intent, which one, and a take of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from sparring.core.agent import STICK, Panel
from sparring.core.compiled import Ints, compiled
from sparring.core.profile import STANCES
from sparring.core.random import Random
from sparring.core.recording import Frame
from sparring.ghost.bands import Bands
from sparring.ghost.base import base_scores
from sparring.ghost.explaining import likeliest_panel, situation_panel
from sparring.ghost.fixed_point import weigh
from sparring.ghost.ghost import Ghost
from sparring.ghost.habits import Factors, Habits, add_factors
from sparring.ghost.network import Layer
from sparring.ghost.performer import Hands, Repertoire
from sparring.situations.scanner import MOVE
from sparring.situations.watcher import Watch, Watcher, facing_of, see

_DRAW_BITS = 24
_IDLE, _WAIT, _START, _STRUCK = range(4)
_DAMAGED = STANCES.index("damaged")


class Opinion(NamedTuple):
    """A base's network and the habits on top of it."""

    bands: Bands
    layers: tuple[Layer, ...]
    factors: Factors

    @classmethod
    def of(cls, habits: Habits) -> Self:
        return cls(habits.base.bands, habits.base.network.layers, habits.factors)


@dataclass(frozen=True, eq=False)
class Mind:
    """A ghost, made ready to play."""

    when: Opinion
    what: Opinion
    repertoire: Repertoire
    playable: Ints
    """1 for each intent that there is a take of."""

    @classmethod
    def of(cls, ghost: Ghost) -> Self:
        repertoire = Repertoire(
            [*filter(None, (ghost.takes, ghost.base.takes if ghost.base else None))]
        )
        playable = [label in repertoire for label in range(len(ghost.profile.intents))]
        when, what = Opinion.of(ghost.habits["when"]), Opinion.of(ghost.habits["what"])
        return cls(when, what, repertoire, np.array(playable, np.int64))


class Intent(NamedTuple):
    label: int
    frame: int
    """The number of the frame on which it was chosen."""
    length: int


class IntentAgent:
    def __init__(self, ghost: Ghost) -> None:
        profile = ghost.profile
        assert profile.play is not None
        self.profile, self._play = profile, profile.play
        self._mind = Mind.of(ghost)
        self._watcher = Watcher(profile, at_pad=True)
        self._stances = np.array([STANCES.index(move.stance) for move in profile.moves])
        self.reset(0)

    def become(self, ghost: Ghost) -> None:
        """Play on as a later version of the same ghost."""
        self._mind = Mind.of(ghost)

    def reset(self, seed: int) -> None:
        self._random, self._hands = Random(seed), Hands()
        self.intent: Intent | None = None
        """The last one that it chose."""
        self._watcher.reset()

    def snapshot(self) -> tuple[int, Hands, Intent | None, Mind, Ints]:
        return self._random.state, self._hands, self.intent, self._mind, self._watcher.snapshot()

    def restore(self, snapshot: tuple[int, Hands, Intent | None, Mind, Ints]) -> None:
        self._random.state, self._hands, self.intent, self._mind, watched = snapshot
        self._watcher.restore(watched)

    def act(self, frame: Frame) -> int:
        hands, watcher = self._hands, self._watcher
        watcher.show(frame)
        draw = -1 if hands.queue else self._random.next() >> 64 - _DRAW_BITS
        verdict = _consider(
            watcher.watch, self._mind.when, self._stances, self._play.active, hands.pad, draw
        )
        if verdict == _IDLE:
            hands = Hands()
        elif verdict == _STRUCK:  # the rest of the take would come out as some other move
            hands = Hands(hands.pad & STICK)
        elif verdict == _START:
            hands = self._start(hands, frame)
        self._hands = hands = hands.next()
        return hands.pad

    def explain(self) -> Sequence[Panel]:
        return [
            situation_panel(self.profile, self._play.what, self._watcher.situation),
            likeliest_panel(self.profile.intents, self._weights()),
        ]

    def _weights(self) -> list[int]:
        weights: list[int] = (
            _weigh(self._mind.what, self._watcher.situation) * self._mind.playable
        ).tolist()
        return weights

    def _start(self, hands: Hands, frame: Frame) -> Hands:
        weights = self._weights()
        if not any(weights):
            return hands
        label = self._random.choose(weights)
        context = [self._watcher.situation.item(feature) for feature in self._play.takes]
        take = self._mind.repertoire.choose(label, context, self._random)
        hands = hands.start(take, facing_of(frame))
        self.intent = Intent(label, frame.number, len(hands.queue))
        return hands


@compiled
def _weigh(opinion: Opinion, situation: Ints) -> Ints:
    situations = situation.reshape(1, -1)
    scores = base_scores(opinion.bands, opinion.layers, situations)
    add_factors(opinion.factors, situations, scores)
    weights = np.empty(scores.shape[1], np.int64)
    weigh(scores[0], weights)
    return weights


@compiled
def _consider(watch: Watch, when: Opinion, stances: Ints, active: int, pad: int, draw: int) -> int:
    """Take a frame, and say what to do about it. With a take under way, there is no draw."""
    was_hurt = stances[watch.memory.own[MOVE]] == _DAMAGED
    see(watch, pad)
    if watch.situation[active] <= 0:
        return _IDLE
    if draw < 0:
        is_hurt = stances[watch.memory.own[MOVE]] == _DAMAGED
        return _STRUCK if is_hurt and not was_hurt else _WAIT
    wait, start = _weigh(when, watch.situation)
    return _START if draw * (wait + start) < start << _DRAW_BITS else _WAIT
