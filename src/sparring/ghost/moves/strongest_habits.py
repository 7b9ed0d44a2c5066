"""The habits in which a player differs most from the base."""

from dataclasses import dataclass

import numpy as np

from sparring.ghost.moves.habits import USE, Habits, context_keys
from sparring.ghost.moves.tally import sum_by_group

_FEWEST_USES = 5
_LEAST_RATIO = 1.5


@dataclass(frozen=True)
class Standout:
    move: str
    given: dict[str, str]
    """The situation, as the label of a feature. It is empty for all situations."""
    uses: int
    expected: float
    """The uses that the base expected, in the same situations."""


def find_standouts(habits: Habits, most: int) -> list[Standout]:
    """Moves used more than expected, in the profile's first context of one feature, if any."""
    profile = habits.base.profile
    context = next((context for context in profile.habits if len(context) == 1), ())
    keys, groups = np.unique(
        context_keys(profile, context, habits.expected.keys), return_inverse=True
    )
    uses = habits.observed_by_group(groups, len(keys))
    expected = np.maximum(sum_by_group(habits.expected.counts, groups, len(keys)), 1) / USE
    rows, moves = np.nonzero((uses >= _FEWEST_USES) & (uses >= _LEAST_RATIO * expected))
    seen, due = uses[rows, moves], expected[rows, moves]
    surprise = seen * np.log(seen / due) - (seen - due)  # Poisson deviance, halved
    return [
        Standout(
            move=profile.choices[moves[index]],
            given={
                feature.name: ("missing", *feature.labels)[keys[rows[index]]]
                for feature in (profile.features[f] for f in context)
            },
            uses=int(seen[index]),
            expected=float(due[index]),
        )
        for index in np.argsort(-surprise, kind="stable")[:most]
    ]
