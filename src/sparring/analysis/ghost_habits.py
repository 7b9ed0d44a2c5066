"""The habits that a ghost can name, though it holds no recordings."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from sparring.analysis.habits import LEAST_ODDS_RATIO, LEAST_RATE, MOST_HABITS, sentence
from sparring.analysis.significance import Counts, Finding, find_habits
from sparring.ghost.ghost import Ghost
from sparring.ghost.moves.habits import USE, Habits, context_keys
from sparring.ghost.moves.tally import sum_by_group
from sparring.support.text import in_words

_ADVICE = "run `sparring learn` with --into on all of its games at once"


def habits_carried(ghost: Ghost) -> tuple[list[dict[str, Any]], str | None]:
    """With what to say of them, unless `scout` found them in all its games."""
    if ghost.findings is None:
        counted = _beyond_base(ghost.habits) if ghost.habits else []
        source = "its habits are only the moves that it uses more than its base expects"
        return counted, f"{source if ghost.habits else 'it names no habit'}; for scout's, {_ADVICE}"
    habits = ghost.findings.model_dump(mode="json")["habits"]
    if (found := ghost.findings.games) < len(ghost.games):
        source = f"its habits were found in {found} of its {len(ghost.games)} games"
        return habits, f"{source}; to look again, {_ADVICE}"
    return habits, None if habits else "no habit stands out from chance in its games"


def _beyond_base(habits: Habits) -> list[dict[str, Any]]:
    """Each move is told once, with the situation that explains it best."""
    profile, best = habits.base.profile, dict[int, tuple[str, Finding]]()
    features = [context[0] for context in profile.habits if len(context) == 1]
    found = [each for feature in features for each in _by_feature(habits, feature)]
    for situation, finding in sorted(found, key=lambda each: -each[1].weight):
        best.setdefault(finding.option, (situation, finding))
    return [
        _described(situation, in_words(profile.choices[option]), finding)
        for option, (situation, finding) in list(best.items())[:MOST_HABITS]
    ]


def _by_feature(habits: Habits, place: int) -> Iterator[tuple[str, Finding]]:
    """A report's test, on the counts that every ghost with a base has."""
    profile, cells = habits.base.profile, habits.expected
    keys, groups = np.unique(context_keys(profile, (place,), cells.keys), return_inverse=True)
    used = habits.observed_by_group(groups, len(keys)).astype(float)
    expected = sum_by_group(cells.counts, groups, len(keys)) / USE
    as_one_game = used**2 / used.sum(axis=1, keepdims=True), np.ones((len(keys), 1))
    counts, feature = Counts(used, expected, *as_one_game), profile.features[place]
    for finding in find_habits(counts, least_rate=LEAST_RATE, least_odds_ratio=LEAST_ODDS_RATIO):
        label = ("unknown", *feature.labels)[keys[finding.situation]]
        yield f"when {in_words(feature.name)} is {in_words(label)}", finding


def _described(situation: str, move: str, finding: Finding) -> dict[str, Any]:
    return {
        "situation": situation,
        "move": move,
        "then": [],
        "sentence": sentence(situation, move, finding.uses, finding.chances),
        "count": finding.uses,
        "chances": finding.chances,
        "rate": finding.uses / finding.chances,
        "low": finding.low,
        "high": finding.high,
        "typical": finding.typical,
        "compared_with": "base",
        "otherwise": None,
    }
