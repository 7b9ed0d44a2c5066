"""What a ghost sees and expects to do, for the overlay."""

from collections.abc import Sequence

import numpy as np

from sparring.game.agent import Panel
from sparring.ghost.ghost import Ghost
from sparring.ghost.network.bands import find_rows
from sparring.ghost.policy.inference import case_units
from sparring.profiles.profile import Feature, Profile
from sparring.support.compiled import Ints
from sparring.support.text import in_words

_MOVES_SHOWN = 6
_SEEN = ("move", "event", "opponent_move", "opponent_event", "outcome")
_NEIGHBOURS, _MOST_COMPARED = 30, 4000


def policy_panels(ghost: Ghost, situation: Ints, is_following: bool) -> list[Panel]:
    """What it sees, and what its owner did next in the nearest cases."""
    spec, policy, cases = ghost.profile.policy, ghost.policy, ghost.case_index
    assert spec is not None
    assert policy is not None
    rows = [
        (in_words(feature.name), _label(feature, int(value)))
        for feature, value in zip(spec.features, situation, strict=True)
        if feature.name in _SEEN
    ]
    rows.append(("plays from", "a recorded moment" if is_following else "its policy"))
    units = case_units(
        policy, find_rows(policy.bands, situation[np.newaxis]).astype(np.int16), policy.case_width
    )
    stride = 1 + len(cases.units) // _MOST_COMPARED
    gaps = np.abs(cases.units[::stride].astype(np.int16) - units).sum(axis=1)
    names = ["", *(move.name for move in ghost.profile.moves)]
    upcoming = cases.upcoming[::stride][gaps.argsort()[:_NEIGHBOURS]]
    uses = np.bincount(upcoming, minlength=len(names))
    choices = ghost.profile.choices  # being hit or getting up is no move of its own
    weights = [int(uses[names.index(choice)]) for choice in choices]
    return [Panel("Situation", rows), likeliest_panel(choices, weights)]


def _label(feature: Feature, value: int) -> str:
    return in_words(feature.labels[value]) if 0 <= value < len(feature.labels) else "-"


def situation_panel(profile: Profile, situation: Ints) -> Panel:
    """The features that habits go by."""
    rows = []
    for index in profile.habit_features:
        feature = profile.features[index]
        rows.append((in_words(feature.name), _label(feature, int(situation[index]))))
    return Panel("Situation", rows)


def likeliest_panel(choices: Sequence[str], weights: Sequence[int]) -> Panel:
    ranked = sorted(zip(weights, choices, strict=True), key=lambda pair: -pair[0])[:_MOVES_SHOWN]
    rows = [(in_words(name), f"{weight / sum(weights):.0%}") for weight, name in ranked if weight]
    return Panel("Likeliest next", rows or [("no case, so it carries on",)])
