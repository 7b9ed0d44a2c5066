"""The habits that a ghost holds: moves that its owner made more often than its base expected."""

import numpy as np

from sparring.analysis.habits import MOST_HABITS
from sparring.analysis.significance import Counts, find_habits
from sparring.analysis.situations import capitalised
from sparring.ghost.ghost import Ghost
from sparring.ghost.moves.habits import USE, context_keys
from sparring.ghost.moves.tally import sum_by_group
from sparring.profiles.profile import Feature
from sparring.profiles.report_spec import ReportSpec
from sparring.report.examples import Facts


def ghost_habits(spec: ReportSpec, ghost: Ghost) -> list[Facts]:
    """A ghost keeps no games apart, so its decisions are taken to cluster as they usually do."""
    habits, profile = ghost.habits, ghost.profile
    if not habits:
        return []
    words, used, expected = [], [], []
    for context in [(), *[c for c in profile.habits if len(c) == 1][:1]]:
        keys, groups = np.unique(
            context_keys(profile, context, habits.expected.keys), return_inverse=True
        )
        used.append(habits.observed_by_group(groups, len(keys)))
        expected.append(sum_by_group(habits.expected.counts, groups, len(keys)) / USE)
        feature = profile.features[context[0]] if context else None
        words += [_situation(spec, feature, key) if feature else "" for key in keys.tolist()]
    uses = np.concatenate(used).astype(float)
    squares = uses**2 / np.maximum(uses.sum(1, keepdims=True), 1)
    counts = Counts(uses, np.concatenate(expected), squares, np.ones((len(uses), 1)))
    findings = sorted(find_habits(counts), key=lambda finding: not finding.situation)
    situational = {finding.option for finding in findings if finding.situation}
    found = []
    for finding in [f for f in findings if f.situation or f.option not in situational]:
        situation = words[finding.situation]
        move = spec.name_of(ghost.profile.choices[finding.option])
        times = f"{finding.uses} of {finding.chances} times"
        found.append({
            "situation": situation,
            "move": move,
            "then": [],
            "sentence": f"{capitalised(situation or 'in general')}: {move}, {times}",
            "count": finding.uses,
            "chances": finding.chances,
            "rate": finding.uses / finding.chances,
            "low": finding.low,
            "high": finding.high,
            "typical": finding.typical,
            "compared_with": "base",
        })  # fmt: skip
    return found[:MOST_HABITS]


def _situation(spec: ReportSpec, feature: Feature, key: int) -> str:
    label = spec.name_of(("unknown", *feature.labels)[key])
    return (
        f"from {label}"
        if feature.name == "move"
        else f"when {spec.name_of(feature.name)} is {label}"
    )
