"""Which of a player's many rates differ from the typical by more than chance would give."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import erfc, log, sqrt
from typing import NamedTuple

import numpy as np

from sparring.analysis.intervals import wilson
from sparring.support.compiled import Flags, Floats

FALSE_DISCOVERIES = 0.05
_FEWEST_USES = 5
_FEWEST_CHANCES = 8
_TINY = 1e-4
_STILL_HELD = 0.5
_POOLED_GAMES = 4
"""A habit's own scatter between games is pulled toward the player's usual, by this many games."""
_UNKNOWN_CLUSTERING = 1.5


@dataclass(frozen=True, eq=False)
class Counts:
    """A row for each situation and a column for each option."""

    used: Floats
    expected: Floats
    squares: Floats
    """Each game's `used` squared, over its chances."""
    games: Floats
    """Those in which the situation came up."""

    @property
    def chances(self) -> Floats:
        return np.asarray(self.used.sum(axis=1, keepdims=True))

    def clustering(self) -> Floats:
        chances = np.maximum(self.chances, 1)
        rate = self.used / chances
        scatter = (self.squares - self.used * rate) / np.maximum(rate * (1 - rate), 1e-9)
        freedom = np.broadcast_to(np.maximum(self.games - 1, 0), rate.shape)
        telling = (self.used >= _FEWEST_USES) & (chances - self.used >= _FEWEST_USES)
        known = freedom[telling].sum()
        usual = max(scatter[telling].sum() / known, 1) if known >= 10 else _UNKNOWN_CLUSTERING
        return np.asarray(
            np.maximum((scatter + _POOLED_GAMES * usual) / (freedom + _POOLED_GAMES), 1)
        )


class Finding(NamedTuple):
    situation: int
    option: int
    uses: int
    chances: int
    typical: float
    low: float
    high: float
    weight: float
    """High for a habit that is distinctive, predictable and often seen."""
    evidence: float
    """How much of the play it explains: twice the log of its likelihood ratio."""


def still_held(findings: Sequence[Finding], recent: Counts) -> list[Finding]:
    """Without those that have faded in the player's latest games, or have not come up in them."""

    def holds(finding: Finding) -> bool:
        cell, chances = (finding.situation, finding.option), recent.chances[finding.situation, 0]
        effect = finding.uses / finding.chances - finding.typical
        return bool(
            chances and recent.used[cell] - recent.expected[cell] >= _STILL_HELD * effect * chances
        )

    return [finding for finding in findings if holds(finding)]


def find_habits(
    counts: Counts,
    others: Floats | None = None,
    asked: Flags | None = None,
    *,
    least_rate: float = 0.04,
    least_odds_ratio: float = 1.3,
    false_discoveries: float = FALSE_DISCOVERIES,
) -> list[Finding]:
    """Options taken more than is expected, the weightiest first. Only those `asked` are tested.

    If the expected rates are themselves estimates, `others` has the chances behind each.
    """
    chances = np.broadcast_to(counts.chances, counts.used.shape)
    is_tested = (chances >= _FEWEST_CHANCES) & (True if asked is None else asked)
    if others is not None:
        is_tested = is_tested & (others >= _FEWEST_CHANCES)
    cells = np.argwhere(is_tested)
    chances, used, clustering = chances[is_tested], counts.used[is_tested], counts.clustering()
    noise = clustering[is_tested]
    if others is not None:
        noise = noise + chances / np.broadcast_to(others, is_tested.shape)[is_tested]
    typical = np.clip(counts.expected[is_tested] / chances, _TINY, 1 - _TINY)
    odds = least_odds_ratio * typical / (1 - typical)
    least = np.maximum(np.maximum(_FEWEST_USES / chances, least_rate), odds / (1 + odds))
    notable = np.flatnonzero(used / chances >= least)
    deviances = _deviance(used[notable] / chances[notable], typical[notable], chances[notable])
    is_found = _discoveries(
        _p_values(deviances / noise[notable]),
        _p_values(_deviance(least, typical, chances) / noise),
        false_discoveries,
    )
    findings = []
    for at, evidence in zip(notable[is_found], deviances[is_found].tolist(), strict=True):
        (situation, option), usual = cells[at].tolist(), float(typical[at])
        count, total = int(used[at]), int(chances[at])
        low, high = wilson(count, total, clustering[situation, option])
        weight = low * log(max(low, _TINY) / usual) * sqrt(total)
        findings.append(
            Finding(situation, option, count, total, usual, low, high, weight, evidence)
        )
    return sorted(findings, key=lambda finding: -finding.weight)


def _deviance(rate: Floats, typical: Floats, chances: Floats) -> Floats:
    rate = np.clip(rate, _TINY, 1 - _TINY)
    each = rate * np.log(rate / typical) + (1 - rate) * np.log((1 - rate) / (1 - typical))
    return np.asarray(2 * chances * np.maximum(each, 0))


def _p_values(deviances: Floats) -> Floats:
    """One-sided."""
    return np.array([erfc(z) / 2 for z in np.sqrt(deviances / 2).tolist()])


def _discoveries(p_values: Floats, ceilings: Floats, share: float) -> Flags:
    """Benjamini and Hochberg's rule, for tests of which each can pass only below its ceiling.

    A rare option must be far beyond chance just to be notable, so it adds little to the number of
    false discoveries that a threshold lets in.
    """
    ordered, ceilings = np.sort(p_values), np.sort(ceilings)
    below = np.searchsorted(ceilings, ordered)
    false = np.append(0, np.cumsum(ceilings))[below] + ordered * (len(ceilings) - below)
    passing = ordered[false <= share * np.arange(1, len(ordered) + 1)]
    return np.asarray(p_values <= min(passing.max(initial=-1), share))
