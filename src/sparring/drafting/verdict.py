"""What a draft makes of one group of states, and why."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.drafting.evidence import Runs
from sparring.drafting.state_groups import Group
from sparring.profiles.profile import Kind, Stance

FEW = 3
UNNAMED = "move"
_BLOWS_TO_TELL = 5


@dataclass(eq=False)
class Verdict:
    group: Group
    runs: Runs
    blows_due: float
    blows_taken: float
    spelling: str | None
    """The log's own name for it."""
    name: str = UNNAMED
    kind: Kind = "chosen"
    stance: Stance = "normal"
    why: str = ""
    is_sure: bool = True
    short: int = 0
    keys: dict[str, object] = field(default_factory=dict)
    """The rest of its table in the profile."""

    def settle(
        self, name: str, kind: Kind, stance: Stance, why: str, is_sure: object = True
    ) -> None:
        """The first ruling stands. One that is not sure gives no name, as a wrong one misleads."""
        if not self.why:
            self.kind, self.stance, self.why, self.is_sure = kind, stance, why, bool(is_sure)
            self.name = name if is_sure else UNNAMED

    def share(self, flags: NDArray[Any]) -> float:
        return np.count_nonzero(flags) / max(len(flags), 1)

    @cached_property
    def steered(self) -> Runs:
        """The runs of fighters whose pad is known."""
        return self.runs.where(self.runs.has_pad)

    def follows(self, groups: Collection[int]) -> float:
        return self.share(np.isin(self.runs.before, list(groups)))

    @property
    def is_common(self) -> bool:
        return len(self.runs) >= FEW

    @property
    def speed(self) -> float:
        return float(np.average(self.runs.speed, weights=self.runs.length))

    @property
    def is_held(self) -> bool:
        """Whether it lasts for as long as the player likes, and not for a set time."""
        lengths = self.runs.length[(self.runs.after >= 0) & ~self.runs.is_hurt]  # not cut short
        if len(lengths) < 2 * FEW:
            return False
        commonest = np.sort(np.bincount(lengths))[-2:].sum()
        # Among many brief showings, as of a state that motions pass through, the rest must vary.
        is_varied = commonest < 0.45 * len(lengths) or len(np.unique(lengths)) > 15
        return bool(is_varied and lengths.std() > 0.45 * lengths.mean())

    @property
    def is_safe(self) -> bool:
        """Whether blows that should have landed in it did not."""
        return self.blows_due >= _BLOWS_TO_TELL and self.blows_taken <= self.blows_due / 4

    @property
    def is_open(self) -> bool:
        return self.blows_taken >= max(self.blows_due / 2, 2)
