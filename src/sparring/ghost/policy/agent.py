"""A ghost at the pad."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from sparring.game.agent import Panel
from sparring.game.frame import Frame
from sparring.game.input import Input
from sparring.ghost.ghost import Ghost
from sparring.ghost.overlay import policy_panels
from sparring.ghost.policy.adaptation import OPTIONS, SLOWEST, WORDS, Knob, begin_match, cues_of
from sparring.ghost.policy.cases import MOST_SEARCHED, NO_CASE
from sparring.ghost.policy.drawing import RANDOM
from sparring.ghost.policy.facts import facts_of
from sparring.ghost.policy.heads import head_tables
from sparring.ghost.policy.model import AXIS_ONE, MAX_WIDTH, SLOTS
from sparring.ghost.policy.runtime import FIRST, FOLLOWING, HELD, REST, Pass, Scratch, act
from sparring.situations.watcher import Snapshot, Watcher
from sparring.support.compiled import Ints, bound

_Snapshot: TypeAlias = tuple[Ints, Snapshot, Ints, Ghost]


class Handicap(NamedTuple):
    reaction: int = 0
    """More frames by which it sees its opponent late."""
    slips: float = 0
    """The share of frames on which its hands are late."""
    even: bool = False
    """Whether to add to both when it is ahead, and to counter when it is behind."""


NO_HANDICAP = Handicap()


def _room_for_a_pass(inputs: int) -> Pass:
    sums = np.zeros((SLOTS, MAX_WIDTH), np.int32)
    return Pass(np.zeros(inputs, np.int16), sums, np.zeros(MAX_WIDTH, np.uint8))


class PolicyAgent:
    def __init__(self, ghost: Ghost, counter: float = 0, handicap: Handicap = NO_HANDICAP) -> None:
        self.profile = profile = ghost.profile
        assert profile.controller is not None
        assert ghost.policy is not None
        self._options, self.counters = (counter, handicap), counter > 0 or handicap.even
        self._adaptation = np.zeros(WORDS, np.int32)
        self._adaptation[: Knob.FROZEN] = (
            round(100 * counter), handicap.reaction, round(100 * handicap.slips), handicap.even
        )  # fmt: skip
        self._axes = [axis.name for axis in profile.controller.axes]
        self._heads = head_tables(profile)
        self._watcher = Watcher(profile, policy=profile.policy, spare_lag=SLOWEST)
        count = len(self._heads.table)
        self._state = np.zeros(HELD + count, np.int64)
        self._pad_fields = self._watcher.watch.fields[len(profile.fields) :][:count]
        inputs = len(ghost.policy.bands.features)
        self._scratch = Scratch(
            _room_for_a_pass(inputs),
            _room_for_a_pass(inputs),
            np.zeros(count, np.int32),
            np.zeros(MOST_SEARCHED, np.int32),
            np.zeros(MAX_WIDTH, np.int64),
            np.zeros(OPTIONS, np.int32),
        )
        self.become(ghost)
        self.reset(0)

    def become(self, ghost: Ghost) -> None:
        """Play on as a later version of the same ghost."""
        self._ghost, self._state[FOLLOWING] = ghost, NO_CASE
        self._act = bound(
            act, self._watcher.watch, ghost.policy, ghost.case_index, self._heads,
            cues_of(self.profile), self._scratch, self._state, self._adaptation,
            facts_of(self.profile),
        )  # fmt: skip

    @property
    def frozen(self) -> bool:
        return bool(self._adaptation[Knob.FROZEN])

    @frozen.setter
    def frozen(self, is_frozen: bool) -> None:
        self._adaptation[Knob.FROZEN] = is_frozen

    def __reduce__(self) -> tuple[object, ...]:
        """A copy for another process is made afresh, as compiled code cannot be sent."""
        return type(self), (self._ghost, *self._options), (self.frozen, self.snapshot())

    def __setstate__(self, saved: tuple[bool, _Snapshot]) -> None:
        self.frozen = saved[0]
        self.restore(saved[1])

    def reset(self, seed: int) -> None:
        self._state[RANDOM] = np.array(seed % 2**64, np.uint64).view(np.int64)
        self._state[FOLLOWING] = NO_CASE
        self._state[HELD:] = self._pad_fields[:] = self._heads.table[:, REST]
        self._watcher.reset()
        begin_match(self._adaptation)

    def snapshot(self) -> _Snapshot:
        record = self._adaptation[Knob.LEVEL :].copy()
        return self._state.copy(), self._watcher.snapshot(), record, self._ghost

    def restore(self, snapshot: _Snapshot) -> None:
        if snapshot[-1] is not self._ghost:
            self.become(snapshot[-1])
        self._state[:], watched, self._adaptation[Knob.LEVEL :], _ = snapshot
        self._pad_fields[:] = self._state[HELD:]
        self._watcher.restore(watched)

    def act(self, frame: Frame) -> int:
        self._watcher.show(frame)
        bits = self._act()
        if not self._axes:
            return bits
        assert self._ghost.policy is not None
        classes = self._heads.table[:, FIRST] + self._state[HELD:]
        positions = self._ghost.policy.positions[classes].sum(axis=0) / AXIS_ONE
        return Input(bits, dict(zip(self._axes, positions.tolist(), strict=True)))

    @property
    def upcoming_move(self) -> int | None:
        """The index of the move that its owner made next, in the case that it is following."""
        case = self._state[FOLLOWING]
        return None if case == NO_CASE else int(self._ghost.case_index.upcoming[case]) - 1

    def explain(self) -> Sequence[Panel]:
        is_following = self._state[FOLLOWING] != NO_CASE
        return policy_panels(self._ghost, self._watcher.situation, bool(is_following))
