"""Situations during a match, a frame at a time, by the code that finds them in a recording."""

from functools import partial
from math import nan
from operator import itemgetter
from struct import Struct
from struct import error as StructError  # noqa: N812
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from sparring.game.frame import Frame
from sparring.game.program import MISSING
from sparring.game.values import as_number
from sparring.profiles.profile import PolicySpec, Profile
from sparring.situations.features import (
    FeatureTables,
    Memory,
    advance,
    describe,
    feature_tables,
    new_memory,
)
from sparring.situations.registers import TEAMMATE, projectile_fields, scaled
from sparring.situations.scanner import MoveTables, move_tables
from sparring.support.compiled import Floats, Ints, bound, compiled

_NEWEST, LAG = range(2)
"""The counters. LAG is how late the opponent is seen."""
Snapshot: TypeAlias = Any


class Watch(NamedTuple):
    """The tables that `see` reads, and then the arrays that it changes."""

    features: FeatureTables
    moves: MoveTables
    factors: Ints
    fields: Floats
    """The frame to take: the player's fields, the opponent's, and the stage."""
    memory: Memory
    late: Ints
    """A ring of the opponent's latest frames."""
    counters: Ints
    situation: Ints


class Watcher:
    """It sees as a profile's learner of moves does, unless told otherwise.

    `policy` gives a policy's, whose caller fills in the fields of the pad, and may raise
    LAG by up to `spare_lag`.
    """

    def __init__(
        self, profile: Profile, policy: PolicySpec | None = None, spare_lag: int = 0
    ) -> None:
        self._profile, source = profile, policy or profile
        self._names = [name for name, _ in profile.fields]
        self._has_teammate = any(name.startswith(TEAMMATE) for name in self._names)
        self._stages = {name: index for index, name in enumerate(profile.stages)}
        features, moves = feature_tables(source), move_tables(profile)
        delay = policy.delay if policy else 0
        parts = [
            *new_memory(features, moves),
            np.full((delay + spare_lag + 1, len(source.fields)), MISSING, np.int32),
            np.array([0, delay], np.int32),
            np.full(len(source.features), MISSING, np.int32),
        ]
        # All that changes is in one buffer, so that a snapshot is one copy.
        self._start = np.concatenate([part.ravel() for part in parts])
        self._state = self._start.copy()
        pieces = np.split(self._state, np.cumsum([part.size for part in parts[:-1]]))
        self.situation: Ints
        *memory, late, counters, self.situation = (
            piece.reshape(part.shape) for piece, part in zip(pieces, parts, strict=True)
        )
        factors = [profile.resolution if unit == "amount" else 1 for _, unit in source.fields]
        fields = np.full(2 * len(factors) + 1, nan)
        self._pick = itemgetter(*self._names)
        self._pack = partial(Struct(f"{len(self._names)}d").pack_into, fields.data)
        self._opposite = len(factors) * fields.itemsize
        self.watch = Watch(
            features,
            moves,
            np.array(factors),
            fields,
            Memory(*memory),
            late,
            counters,
            self.situation,
        )
        # A policy's own kernel sees for it, so it needs this one only with several enemies.
        self._see = partial(see, self.watch) if policy else bound(see, self.watch)
        self.reset()

    def reset(self) -> None:
        self._state[:] = self._start
        self._enemy: int | None = None
        self._others: dict[int, Ints] = {}
        """In a match of more than two, the history of each enemy who is not the nearest."""

    def snapshot(self) -> Snapshot:
        return self._state.copy(), self._enemy, self._others

    def restore(self, snapshot: Snapshot) -> None:
        self._state[:], self._enemy, self._others = snapshot

    def show(self, frame: Frame) -> None:
        """Put a frame where `see` will take it from."""
        enemy = frame.opponent_port
        if enemy != self._enemy or self._others or len(frame.fighters) > 2:
            self._turn_to(enemy, frame)
        self._put(frame, self._enemy)

    def _turn_to(self, nearest: int | None, frame: Frame) -> None:
        """Show the frame to every other enemy's history, and make the nearest one's current."""
        unmet = self._state.copy()  # a newcomer takes over the fighter's own history
        histories = {**dict.fromkeys(frame.enemies, unmet), **self._others}
        if self._enemy is not None:
            histories[self._enemy] = unmet
        self._enemy = self._enemy if nearest is None else nearest
        current, self._others = histories.pop(self._enemy or 0, unmet), {}
        for port, history in histories.items():
            self._state[:] = history
            self._put(frame, port)
            self._see()
            self._others[port] = self._state.copy()
        self._state[:] = current

    def _put(self, frame: Frame, enemy: int | None) -> None:
        own, opponent = frame.fighters.get(frame.port, {}), frame.fighters.get(enemy or 0, {})
        if (items := frame.projectiles) is not None and enemy and own and opponent:
            own, opponent = (
                {**own, **projectile_fields(self._profile, items, frame.port, opponent)},
                {**opponent, **projectile_fields(self._profile, items, enemy, own)},
            )
        if self._has_teammate:
            own = {**own, **_of_teammate(frame)}
            opponent = {**opponent, **_of_teammate(frame.seen_by(enemy))} if enemy else opponent
        if self._stages:
            self.watch.fields[-1] = self._stages.get(frame.stage or "", nan)
        for offset, side in ((0, own), (self._opposite, opponent)):
            try:
                self._pack(offset, *self._pick(side))
            except (KeyError, StructError):
                self._pack(offset, *(as_number(side.get(name)) for name in self._names))

    def see(self, frame: Frame) -> Ints:
        """The situation. The next call overwrites it."""
        self.show(frame)
        self._see()
        return self.situation


def _of_teammate(frame: Frame) -> dict[str, Any]:
    return {TEAMMATE + name: value for name, value in frame.teammate.items()}


def facing_of(frame: Frame) -> int:
    return -1 if frame.own.get("facing", 1) < 0 else 1


@compiled
def see(watch: Watch) -> None:
    registers, count, counters = watch.memory.registers, len(watch.factors), watch.counters
    newest = counters[_NEWEST] = (counters[_NEWEST] + 1) % len(watch.late)
    oldest = (newest + len(watch.late) - counters[LAG]) % len(watch.late)
    registers[0] = scaled(watch.fields[-1], 1)
    for field in range(count):
        registers[1 + field] = scaled(watch.fields[field], watch.factors[field])
        watch.late[newest, field] = scaled(watch.fields[count + field], watch.factors[field])
        registers[1 + count + field] = watch.late[oldest, field]
    advance(watch.features, watch.moves, watch.memory, 1 + 2 * count)
    describe(watch.features, watch.memory, watch.situation)
