"""Whose play is this? A model of move trigrams for each persona."""

from collections import Counter
from math import log
from pathlib import Path

import sparring
from benchmarks.alpha.pool import PERSONAS
from sparring.analysis.notes import Scout
from sparring.analysis.play_stats import PlayStats, stats_of
from sparring.profiles.loader import load_report_spec

SCOUT = Scout(load_report_spec("alpha_fighter"))
OBSERVER = SCOUT.plain_observer
_BACK_OFF = 8
"""The shorter context counts as this many observations of the longer."""


class Classifier:
    def __init__(self, pool: Path) -> None:
        self._counts = {name: Counter() for name in PERSONAS}
        self._totals = {name: Counter() for name in PERSONAS}
        for recording in sparring.recordings(pool, workers=1):
            for fighter in recording.fighters:
                for string, count in stats_of(SCOUT, recording, fighter.port).strings.items():
                    for start in range(3):
                        self._counts[fighter.name][string[start:]] += count
                        self._totals[fighter.name][string[start:-1]] += count

    def owner(self, stats: PlayStats) -> str:
        strings = stats.strings.items()
        return max(PERSONAS, key=lambda name: sum(n * log(self._odds(name, s)) for s, n in strings))

    def _odds(self, name: str, string: tuple[int, ...]) -> float:
        shorter = self._odds(name, string[1:]) if string[1:] else 1 / len(OBSERVER.profile.choices)
        seen, total = self._counts[name][string], self._totals[name][string[:-1]]
        return (seen + _BACK_OFF * shorter) / (total + _BACK_OFF)
