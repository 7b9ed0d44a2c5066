"""What learning gains the rival against the personas, and whether `even` is even."""

from itertools import islice, product

import numpy as np

from benchmarks.alpha.pool import PERSONAS
from benchmarks.data import Bench, on_all_cores
from benchmarks.report import Point, Report, in_percent, mean_of
from benchmarks.rival import series
from benchmarks.rival.series import FIRST_SEED, SEEDS, outcomes
from sparring.agents.contender import AgentOptions, Contender, make_contender, new_ghost
from sparring.agents.series import play_series
from sparring.ghost.ghost import Ghost
from sparring.ghost.lesson import fitted, make_lesson, teach
from sparring.situations.observer import Observer

TUNED_ON = ("rushdown", "turtle", "jumper", "masher", "zoner")
_MODELS = {
    "player": "the player attack model",
    "timing": "the frame data",
    "tactics": "the tactics models",
    "attack": "the NPC attack model",
}
_EVEN_MATCHES = 25 * SEEDS
_FROZEN_MATCHES, _ABLATION_MATCHES = 5, 4


def wins(side: Contender, persona: str, count: int, seed: int) -> list[bool]:
    return series.wins(side, make_contender(f"persona:{persona}"), count, FIRST_SEED + seed)


def ghost_of(persona: str, seed: int) -> Ghost:
    return ghost_from(make_contender(f"persona:{persona}"), PERSONAS.index(persona), seed)


def ghost_from(owner: Contender, number: int, seed: int) -> Ghost:
    """Learned from three matches, against the personas that follow that one."""
    blank = new_ghost(owner.character)
    opponents = (
        make_contender(f"persona:{PERSONAS[(number + step) % len(PERSONAS)]}") for step in (1, 3, 6)
    )
    matches = (next(play_series(owner, opponent, 1, seed)) for opponent in opponents)
    lessons = [make_lesson(blank, Observer(blank.profile), match, 1) for match in matches]
    return fitted(teach(blank, lessons, ()))


def _learning(persona: str, seed: int) -> list[bool]:
    return wins(make_contender("rival"), persona, 20, seed)


def _margin(persona: str, seed: int, without: str) -> float:
    rival = make_contender("rival")
    rival.agent.models.learning.discard(without)
    played = outcomes(rival, make_contender(f"persona:{persona}"), FIRST_SEED + seed)
    return np.mean([outcome.margin for outcome in islice(played, 1, _ABLATION_MATCHES)])


def _frozen(persona: str, seed: int) -> float:
    """Its matches are independent, so a few from each seed stand for any."""
    rival = make_contender("rival")
    rival.freeze()
    return np.mean(wins(rival, persona, _FROZEN_MATCHES, seed))


def _even(persona: str) -> float:
    return np.mean(
        wins(make_contender("rival", AgentOptions(difficulty="even")), persona, _EVEN_MATCHES, 0)
    )


def _first_ten(persona: str, seed: int) -> float:
    return np.mean(
        wins(make_contender("rival", AgentOptions(difficulty="even")), persona, 10, seed)
    )


def _by_persona(job: object, seeds: int, *more: object) -> np.ndarray:
    jobs = [(*each, *more) for each in product(PERSONAS, range(seeds))]
    results = np.array(on_all_cores(job, *zip(*jobs, strict=True)), float)
    return results.reshape(len(PERSONAS), seeds, *results.shape[1:])


def ablations(bench: Bench, report: Report) -> None:
    """By health, as it wins nearly every match anyway, and paired by persona and seed."""
    whole = _by_persona(_margin, SEEDS, "")
    rows = [
        [words, in_percent(whole - _by_persona(_margin, SEEDS, model))]
        for model, words in _MODELS.items()
    ]
    title = f"Lead in health lost in matches 2 to {_ABLATION_MATCHES}, {SEEDS} seeds"
    report.table(title, ["Not learning", "Points lost"], rows)


def run(bench: Bench, report: Report) -> None:
    learning, frozen = _by_persona(_learning, SEEDS), _by_persona(_frozen, SEEDS)
    late = learning[:, :, 10:].mean(axis=2)
    rows = [
        (name + " (tuned on)" * (name in TUNED_ON), a, b)
        for name, a, b in zip(PERSONAS, frozen, late, strict=True)
    ]
    report.table(
        f"The rival's wins in percent, {SEEDS} seeds",
        ["Persona", "Frozen", "Matches 11 to 20", "Gain"],
        [[name, *map(in_percent, (a, b, b - a))] for name, a, b in (*rows, ("All", frozen, late))],
    )
    gain, margin = mean_of(late - frozen)
    report.target("Gain over the frozen rival", gain, ">=", 0.25, None, "{:.0%}")
    report.target("The same, less its margin", gain - margin, ">=", 0.1, None, "{:.0%}")
    report.target("Wins in matches 11 to 20", late.mean(), ">=", 0.83, None, "{:.0%}")
    report.target("The same, at worst", late.mean(axis=1).min(), ">=", 0.6, 0.85, "{:.0%}")
    report.target("Least gain", (late - frozen).mean(axis=1).min(), ">=", 0, None, "{:.0%}")
    curves = {
        "Learning": [Point(n + 1, *mean_of(100 * learning[:, :, n])) for n in range(20)],
        "Frozen": [Point(n, *mean_of(100 * frozen)) for n in (1, 20)],
    }
    report.chart(
        "rival.svg", "The rival against eight scripted personas", "Match", "Wins (%)", curves
    )


def even(bench: Bench, report: Report) -> None:
    extremes = "novice", "zoner"
    for name, share in zip(extremes, on_all_cores(_even, extremes), strict=True):
        report.target(
            f"`even` against {name} wins {share:.0%}, off half by",
            abs(share - 0.5),
            "<=",
            0.1,
            None,
            "{:.0%}",
        )
    for name in ("novice", "masher"):
        shares = np.array(on_all_cores(_first_ten, [name] * SEEDS, range(SEEDS)))
        words = f"It wins {shares.mean():.0%} of its first ten against {name}, at worst off half by"
        report.target(words, abs(shares - 0.5).max(), "<=", 0.15, None, "{:.0%}")
