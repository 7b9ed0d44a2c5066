"""A ghost that learns its owner during a match, between rounds."""

from dataclasses import dataclass, replace

import numpy as np

from sparring.agents.ghost_agent import GhostAgent
from sparring.game.recording import Recording
from sparring.ghost.ghost import Ghost
from sparring.ghost.lesson import make_lesson, teach
from sparring.situations.observer import Observer
from sparring.support.compiled import Flags


@dataclass(frozen=True, eq=False)
class _Journal:
    """Never changed, only replaced, so it is its own snapshot."""

    ghost: Ghost
    recording: Recording | None
    wanted: Flags
    """For each row of the recording, whether it was to be learned."""


def unpaused(switched: list[int], rows: int) -> Flags:
    """For each row, whether learning was on, given the rows on which it was switched."""
    return np.asarray(np.searchsorted(switched, np.arange(rows), "right") % 2 == 0)


class LiveLearner:
    """A `match.Learner` of one port. If given the agent of the same ghost, it keeps it current."""

    def __init__(self, ghost: Ghost, name: str, port: int, agent: GhostAgent | None = None) -> None:
        self.switched: list[int] = []
        """The rows on which learning was paused and resumed, in turn."""
        self._start, self._name, self._port, self._agent = ghost, name, port, agent
        self._journal = _Journal(ghost, None, np.zeros(0, bool))

    @property
    def ghost(self) -> Ghost:
        return self._journal.ghost

    @property
    def has_learned(self) -> bool:
        return bool(self._journal.wanted.any())

    def set_paused(self, paused: bool, row: int) -> None:
        """From this row on."""
        if paused != len(self.switched) % 2:
            self.switched.append(row)

    def study(self, recording: Recording) -> None:
        wanted = unpaused(self.switched, len(recording))
        self._journal = _Journal(self._start, recording, wanted)
        self._journal = replace(self._journal, ghost=self.taught(self._start))
        if self._agent:
            self._agent.become(self.ghost)

    def taught(self, ghost: Ghost) -> Ghost:
        """Any version of the ghost, with this match's rounds added."""
        recording, wanted = self._journal.recording, self._journal.wanted
        if recording is None or not wanted.any() or ghost.game(recording.fingerprint, self._port):
            return ghost
        lesson = make_lesson(ghost, Observer(ghost.profile), recording, self._port, wanted)
        return teach(ghost, [lesson], [self._name])

    def snapshot(self) -> _Journal:
        return self._journal

    def restore(self, snapshot: _Journal) -> None:
        self._journal = snapshot
