"""One match: the game, its agents, what it records and who learns from it."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import numpy as np

from sparring.game.agent import Agent, Game
from sparring.game.input import Input
from sparring.game.recorder import Recorder
from sparring.game.recording import Recording
from sparring.support.errors import SparringError
from sparring.support.random import Random

_INPUT_BITS = 2**31 - 1


class Learner(Protocol):
    """Learns between rounds, so that its snapshot can be small."""

    def study(self, recording: Recording) -> None:
        """Take in the match so far."""

    def snapshot(self) -> Any: ...

    def restore(self, snapshot: Any) -> None: ...


@dataclass(frozen=True)
class Snapshot:
    game: Any
    rows: int
    states: tuple[Any, ...]


class Match:
    """The same game, agents and seed always give the same match."""

    def __init__(
        self,
        game: Game,
        agents: Sequence[Agent],
        seed: int,
        names: Sequence[str | None] = (None, None),
        learners: Sequence[Learner] = (),
    ) -> None:
        self.game, self.agents, self.seed = game, tuple(agents), seed
        game.start()
        self.frame = game.observe()
        self._ports = sorted(self.frame.fighters)
        if len(agents) != len(self._ports) or len(set(map(id, agents))) < len(agents):
            raise SparringError(
                f"this match takes {len(self._ports)} agents, and one cannot play two sides"
            )
        self._names, self._learners = tuple(names), tuple(learners)
        self._seats = list(zip(self._ports, agents, strict=True))
        random = Random(seed)
        for agent in agents:
            agent.reset(random.next())
        self._recorder = Recorder()
        self._recorder.add(self.frame, dict.fromkeys(self._ports, 0))

    def tick(self) -> None:
        """The agent of a fighter who is absent from the frame is not asked."""
        game, frame = self.game, self.frame
        inputs = {
            port: _as_input(agent.act(frame.seen_by(port))) if port in frame.fighters else 0
            for port, agent in self._seats
        }
        rounds = self.rounds_played if self._learners else 0
        game.step(*inputs.values())
        self.frame = game.observe()
        self._recorder.add(self.frame, inputs)
        if self._learners and self.rounds_played > rounds:
            recording = self.recording()
            for learner in self._learners:
                learner.study(recording)

    @property
    def rounds_played(self) -> int:
        return int(getattr(self.game, "rounds_played", self.game.winner is not None))

    def play(self) -> Recording:
        while self.game.winner is None:
            self.tick()
        return self.recording()

    def snapshot(self) -> Snapshot:
        states = tuple(part.snapshot() for part in self._stateful)
        return Snapshot(self.game.save(), len(self._recorder), states)

    def restore(self, snapshot: Snapshot) -> None:
        """Go back to an earlier point of this match."""
        self.game.restore(snapshot.game)
        self.frame = self.game.observe()
        self._recorder.truncate(snapshot.rows)
        for part, saved in zip(self._stateful, snapshot.states, strict=True):
            part.restore(saved)

    def recording(self) -> Recording:
        """The match so far. A row's `pad` is the input that led to it."""
        return self.deferred_recording()()

    def deferred_recording(self) -> Callable[[], Recording]:
        """Builds the match as it is now, even on another thread while play goes on."""
        return partial(
            self._recorder.so_far().recording,
            f"match with seed {self.seed}",
            dict(zip(self._ports, getattr(self.game, "characters", ()), strict=False)),
            dict(zip(self._ports, self._names, strict=False)),
            frames=np.arange(len(self._recorder), dtype=np.int32),
            game=self.game.name,
            version=getattr(self.game, "rules", None),
            seed=self.seed,
            winner=self.game.winner,
        )

    @property
    def _stateful(self) -> tuple[Agent | Learner, ...]:
        return (*self.agents, *self._learners)


def _as_input(answer: int) -> int:
    if isinstance(answer, Input):
        return Input(answer & _INPUT_BITS, dict(answer.axes))
    try:
        return operator.index(answer) & _INPUT_BITS
    except TypeError:
        raise SparringError(f"an agent's act gave {answer!r}, not a whole number") from None
