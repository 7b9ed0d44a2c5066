"""The way in: a recording and a port to decisions and situations."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from sparring.game.decisions import Decisions
from sparring.game.program import MISSING
from sparring.game.recording import Fighter, Recording
from sparring.profiles.profile import Profile
from sparring.situations.features import (
    FeatureTables,
    feature_columns,
    feature_tables,
    situations_at,
)
from sparring.situations.registers import delayed, fighter_view, state_view
from sparring.situations.scanner import MoveTables, find_decisions, move_tables, moves_by_row
from sparring.support.compiled import Ints


def _by_feature(features: FeatureTables, moves: MoveTables, view: Ints, rows: Ints) -> Ints:
    return feature_columns(features, moves, view, rows).T


class Observer:
    """Watches recordings of one game. Threads may share it."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self._moves = move_tables(profile)
        self._features = feature_tables(profile)

    def decisions(self, recording: Recording, port: int) -> Decisions:
        rows, moves = self.decision_rows(recording, port)
        view_of = partial(fighter_view, self.profile, recording, port)
        situations = self._situations(self._features, recording, port, view_of, rows - 1)
        return Decisions(recording.frames[rows], situations, moves)

    def decision_rows(self, recording: Recording, port: int) -> tuple[Ints, Ints]:
        """The row and the move of each decision."""
        return self._decided(recording, *state_view(self.profile, recording, port))

    def _decided(self, recording: Recording, states: Ints, characters: Ints) -> tuple[Ints, Ints]:
        rows, moves = find_decisions(self._moves, states, characters)
        # What is under way as a round begins has no frame before it, and so no situation.
        kept = (
            (rows > 0)
            & (states[rows - 1] != MISSING)
            & (recording.frames[rows] >= self.profile.first_frame)
        )
        return rows[kept], moves[kept]

    def moves(self, recording: Recording, port: int) -> Ints:
        """The index of the move that is showing on each row."""
        return self.moves_of(*state_view(self.profile, recording, port))

    def moves_of(self, states: Ints, characters: Ints) -> Ints:
        return moves_by_row(self._moves, states, characters)

    def situations(self, recording: Recording, port: int) -> Ints:
        """The situation on every row. Each feature's values lie together in memory."""
        view_of = partial(fighter_view, self.profile, recording, port)
        rows = np.arange(len(recording), dtype=np.int32)
        return self._situations(self._features, recording, port, view_of, rows, _by_feature)

    def policy_situations(self, recording: Recording, port: int, classes: Ints) -> Ints:
        """What a policy sees on every row. `classes` has each head's, as the pad was held."""
        spec = self.profile.policy
        assert spec is not None

        def view_of(enemy: Fighter | None) -> Ints:
            view = fighter_view(self.profile, recording, port, enemy, spec.fields)
            view[1 + len(spec.fields) - classes.shape[1] : 1 + len(spec.fields)] = classes.T
            return delayed(view, spec.delay)

        rows = np.arange(len(recording), dtype=np.int32)
        return self._situations(self._policy_features, recording, port, view_of, rows)

    @cached_property
    def _policy_features(self) -> FeatureTables:
        assert self.profile.policy is not None
        return feature_tables(self.profile.policy)

    def _situations(
        self,
        features: FeatureTables,
        recording: Recording,
        port: int,
        view_of: Callable[[Fighter | None], Ints],
        rows: Ints,
        find: Callable[..., Ints] = situations_at,
    ) -> Ints:
        """Each enemy has a history of their own, and each row takes the nearest one's."""
        found = [
            find(features, self._moves, view_of(enemy), rows)
            for enemy in recording.enemies_of(port) or [None]  # type: ignore[list-item]
        ]
        if len(found) == 1:
            return found[0]
        return np.asarray(
            np.array(found)[recording.nearest_enemy(port)[rows], np.arange(len(rows))]
        )
