"""The rival against a player who repeats a trick, switches tricks, or attacks at random."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

import numpy as np

from benchmarks.data import Bench, on_all_cores
from benchmarks.report import Report
from benchmarks.rival.series import FIRST_SEED, SEEDS
from benchmarks.rival.tricks import GROUND_ATTACKS, TRICKS, Trickster
from sparring.agents.contender import Contender, make_contender
from sparring.alpha.game import AlphaFighter
from sparring.alpha.roster import CHARACTERS
from sparring.alpha.state import Action
from sparring.analysis.intervals import Z95
from sparring.support.random import Random

_ROUND = 3
_SEEDS = 6 * SEEDS
"""With twelve, every trick is switched to from every other."""
_MOST_DAMAGE = 0.30, 0.26
"""Of a frozen rival's, to two places, before and after a switch."""


def _rounds(
    rival: Contender, player: Trickster, seed: int
) -> Iterator[tuple[int, list[tuple[str, str]]]]:
    """For each round, the damage taken, and each of the player's attacks with the one expected."""
    game = AlphaFighter(rival.character, CHARACTERS[seed % 2])
    for number in range(100):
        game.start()
        random, frame = Random(100 * (FIRST_SEED + seed) + number), game.observe()
        rival.agent.reset(random.next())
        player.reset(random.next())
        while game.winner is None:
            played, damage, attacks = game.rounds_played, 0, []
            while game.rounds_played == played:
                before, expected = frame.opponent["state"], rival.agent.expected_attack
                game.step(rival.agent.act(frame), player.act(frame.seen_by(2)))
                frame = game.observe()
                damage, state = damage + frame.own["damage"], frame.opponent["state"]
                if state != before and Action.HIGH_WEAK <= state <= Action.ANTI_AIR:
                    attacks.append((Action(state).name.lower(), expected))
            yield damage, attacks


def _third_round(rival: Contender, trick: Sequence[str], seed: int) -> tuple[int, int]:
    *_, (damage, attacks) = islice(_rounds(rival, Trickster(trick), seed), _ROUND)
    return damage, len(attacks)


def _trial(number: int, seed: int) -> list[tuple[int, int]]:
    """Frozen; learning; and learning, after three rounds of another trick."""
    frozen, learning, trick = make_contender("rival"), make_contender("rival"), TRICKS[number]
    frozen.freeze()
    later = TRICKS[(number + 1 + seed % (len(TRICKS) - 1)) % len(TRICKS)]
    rounds = list(islice(_rounds(frozen, Trickster(trick), seed), 2))
    still = sum(damage for damage, _ in rounds), sum(len(attacks) for _, attacks in rounds)
    return [
        still,
        _third_round(learning, trick, seed),
        (TRICKS.index(later), 0),
        _third_round(learning, later, seed),
    ]


def _guesses(seed: int) -> list[bool]:
    rounds = islice(
        _rounds(make_contender("rival"), Trickster(GROUND_ATTACKS, at_random=True), seed), 4
    )
    return [
        made == expected
        for _, attacks in rounds
        for made, expected in attacks
        if expected != "nothing"
    ]


def run(bench: Bench, report: Report) -> None:
    jobs = list(product(range(len(TRICKS)), range(_SEEDS)))
    results = np.array(on_all_cores(_trial, *zip(*jobs, strict=True)))
    first, later = np.array(jobs)[:, 0], results[:, 2, 0]
    rates = np.array([
        [np.divide(*results[which == trick, column].sum(axis=0))
         for which, column in ((first, 0), (first, 1), (later, 3))]
        for trick in range(len(TRICKS))
    ])  # fmt: skip
    report.table(
        f"Damage taken for each attack, {_SEEDS} seeds",
        ["Trick", "Frozen", "Third round", "Third round after a switch to it"],
        [
            [", ".join(trick), *(f"{rate:.0f}" for rate in row)]
            for trick, row in zip(TRICKS, rates, strict=True)
        ],
    )
    frozen, learned, switched = rates.mean(axis=0)
    report.target(
        "Damage in the third round, of the frozen rival's",
        round(learned / frozen, 2),
        "<=",
        _MOST_DAMAGE[0],
        None,
        "{:.0%}",
    )
    report.target(
        "The same, after a switch",
        round(switched / frozen, 2),
        "<=",
        _MOST_DAMAGE[1],
        None,
        "{:.0%}",
    )
    worst = (rates[:, 1] / rates[:, 0]).max()
    report.target("The same, for the trick that it blunts least", worst, "<=", 1, 0.5, "{:.0%}")
    right, chance = np.concatenate(on_all_cores(_guesses, range(_SEEDS))), 1 / len(GROUND_ATTACKS)
    margin = Z95 * np.sqrt(chance * (1 - chance) / len(right))
    name = f"Random attacks: {right.mean():.1%} of {len(right):,} foreseen, off chance by"
    report.target(name, abs(right.mean() - chance), "<=", margin, None, "{:.1%}")
