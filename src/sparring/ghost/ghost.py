"""What was learned of one player on one character."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Literal, TypeAlias

import numpy as np
from pydantic import Field

from sparring.game.copies import SHORTEST_OPENING, is_start_of
from sparring.game.program import LARGEST, MISSING, Frozen
from sparring.ghost.base import Base, PlayModel
from sparring.ghost.findings import Findings
from sparring.ghost.moves.classic import Cases
from sparring.ghost.moves.habits import Habits
from sparring.ghost.moves.tally import Tally
from sparring.ghost.network.fixed_point import weights_of
from sparring.ghost.policy.cases import CaseIndex
from sparring.ghost.policy.model import Policy
from sparring.ghost.policy.sample import Sample
from sparring.profiles.profile import Profile
from sparring.support.compiled import Ints
from sparring.support.errors import SparringError
from sparring.support.random import Random
from sparring.support.text import suggestion

Method: TypeAlias = Literal["habits", "classic"]
Situation: TypeAlias = Mapping[str, int | None]
Fingerprint = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
OUTDATED = (
    "was learned with an earlier release's play model, so it now plays from its moves alone, which "
    "is less like its owner. To learn it anew, run `sparring learn` on its games, with no --into "
    "or --base"
)
"""What to say of such a ghost, after its name."""


class LearnedGame(Frozen):
    """One fighter's part in one game."""

    fingerprint: Fingerprint
    port: int = Field(ge=1, le=255)
    frames: int = Field(ge=0, le=LARGEST)
    decisions: int = Field(ge=0, le=LARGEST)
    opening: str = Field(default="", max_length=200)
    """See `Recording.opening`. An older file's games have none."""


@dataclass(frozen=True, eq=False)
class Ghost:
    """It never changes, and holds all that it needs, so it predicts the same forever."""

    player: tuple[str, ...]
    """The names by which its owner was found."""
    character: str | None
    games: tuple[LearnedGame, ...] = field(repr=False)
    cases: Cases = field(repr=False)
    """Kept by every ghost, as the baseline that it is measured against."""
    base: Base | None = field(default=None, repr=False)
    """A classic ghost has none, and no habits."""
    habits: Habits | None = field(default=None, repr=False)
    policy: Policy | None = field(default=None, repr=False)
    """The base's, fine-tuned on `sample` as that stood at the last fitting."""
    sample: Sample | None = field(default=None, repr=False)
    pad_style: Tally = field(default_factory=Tally.empty, repr=False)
    retired: Mapping[str, Ints] = field(default_factory=dict, repr=False)
    """An older file's arrays of a play model that is gone. They are only saved again."""
    findings: Findings | None = field(default=None, repr=False)
    relisted: tuple[LearnedGame, ...] = field(default=(), repr=False)
    """Games as its older file lists them, so that it may replace that file. They are not saved."""

    @property
    def play(self) -> PlayModel:
        return self.base.play if self.base else "none"

    @property
    def is_outdated(self) -> bool:
        """Whether it plays by recipes only because its own play model is gone."""
        return bool(self.base and self.base.is_outdated)

    @cached_property
    def case_index(self) -> CaseIndex:
        assert self.policy is not None
        assert self.sample is not None
        return CaseIndex.of(self.profile, self.policy, self.sample)

    @property
    def profile(self) -> Profile:
        return self.cases.profile

    @property
    def method(self) -> Method:
        return "classic" if self.base is None else "habits"

    @property
    def decisions(self) -> int:
        return int(self.cases.move_counts.sum())

    @property
    def minutes(self) -> float:
        return sum(game.frames for game in self.games) / self.profile.frame_rate / 60

    def game(self, fingerprint: str, port: int) -> LearnedGame | None:
        return self._games_by_key.get((fingerprint, port))

    def copy_of(self, game: LearnedGame) -> LearnedGame | None:
        """The same game as the ghost learned it, whether from a shorter copy or a longer one."""
        alike = self._games_by_start.get((game.opening[:SHORTEST_OPENING], game.port), ())
        copies = (its for its in alike if is_start_of(its, game) or is_start_of(game, its))
        return self.game(game.fingerprint, game.port) or next(copies, None)

    def has_all_of(self, game: LearnedGame) -> bool:
        return (its := self.copy_of(game)) is not None and its.frames >= game.frames

    @cached_property
    def _games_by_start(self) -> dict[tuple[str, int], list[LearnedGame]]:
        found = defaultdict(list)
        for game in self.games:
            found[game.opening[:SHORTEST_OPENING], game.port].append(game)
        return found

    @cached_property
    def _games_by_key(self) -> dict[tuple[str, int], LearnedGame]:
        return {(game.fingerprint, game.port): game for game in self.games}

    def probabilities(self, situation: Situation) -> dict[str, float]:
        """How likely each chosen move is to be its owner's next, if they decide now."""
        weights = self.weights(self._row(situation))[0]
        return dict(zip(self.profile.choices, (weights / weights.sum()).tolist(), strict=True))

    def choose(self, situation: Situation, random: Random) -> str | None:
        """Draw a move. A classic ghost with no case gives None: it carries on as it was."""
        row = self._row(situation)
        weights = (self.cases.ratios(row) if self.base is None else self.weights(row))[0]
        weights = weights * [move in self.profile.available for move in self.profile.choices]
        return self.profile.choices[random.choose(weights.tolist())] if weights.any() else None

    def weights(self, situations: Ints) -> Ints:
        """Positive whole numbers in proportion to each move's probability, a row per situation."""
        if situations.ndim != 2 or situations.shape[1] != len(self.profile.features):
            raise SparringError("the situations do not have this ghost's features")
        if self.habits is None:
            return self.cases.weights(situations)
        return weights_of(self.habits.scores(situations))

    def _row(self, situation: Situation) -> Ints:
        names = [feature.name for feature in self.profile.features]
        for name in situation.keys() - names:
            raise SparringError(f"this ghost has no feature {name!r}{suggestion(name, names)}")
        values = (situation.get(name) for name in names)
        row = [MISSING if v is None else max(MISSING, min(v, LARGEST)) for v in values]
        return np.array([row], np.int32)
