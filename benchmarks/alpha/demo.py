"""The likeness that `sparring demo` prints, for every persona."""

from itertools import product

import numpy as np

import sparring
from benchmarks.alpha.pool import PERSONAS
from benchmarks.data import Bench, on_all_cores
from benchmarks.report import Report

_SEEDS = 11, 12
"""No setting was tried on these."""


def _scores(persona: str, seed: int) -> tuple[float, float]:
    demo = sparring.demo(persona, seed=seed)
    return demo.likeness.score, demo.likeness_before.score


def run(_: Bench, report: Report) -> None:
    trials = [("rushdown", 0), *product(PERSONAS, _SEEDS)]
    scores = np.array(on_all_cores(_scores, *zip(*trials, strict=True)))
    report.table(
        "The demo's likeness",
        ["Persona", "Seed", "Their ghost", "Before learning"],
        [
            [persona, str(seed), *(f"{score:.0f}" for score in both)]
            for (persona, seed), both in zip(trials, scores, strict=True)
        ],
    )
    report.target("By default", scores[0, 0], ">=", 80, 90, "{:.0f}")
    report.target("The mean of the others", scores[1:, 0].mean(), ">=", 80, 90, "{:.0f}")
