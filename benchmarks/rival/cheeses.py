"""The rival against cheeses: how soon it beats each, and what studying a ghost gains it."""

import runpy
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path

import numpy as np

from benchmarks.data import Bench, on_all_cores
from benchmarks.report import Report, in_percent, mean_of
from benchmarks.rival.adaptation import ghost_from
from benchmarks.rival.cheese import Cheese, Fighter, Recipe
from benchmarks.rival.series import FIRST_SEED, SEEDS, outcomes, wins
from sparring.agents.contender import Contender, make_contender
from sparring.agents.series import prime
from sparring.alpha.roster import CHARACTERS
from sparring.alpha.state import Action
from sparring.rival.agent import Rival
from sparring.support.listener import Listener

SHARED = "FireRam", "Ram"
"""The classes of players/people.py that use one cheese."""
FOUND = (
    Recipe("kite", 12, (("leading", "projectile"),), "low_string"),
    Recipe("kite", 12, (("within 1000", "anti_air"), ("within 1800", "high_or_low")), "projectile"),
    Recipe(
        "anvil", 12, (("within 1000", "throw"), ("within 1250", "high_weak")), "projectile", True
    ),
    Recipe(
        "kite", 12, (("leading", "low_string"), ("within 1250", "dash_throw")), "projectile", True
    ),
    Recipe(
        "kite",
        12,
        (("foe guards", "kick_and_fire"), ("within 1000", "low_weak")),
        "projectile",
        True,
    ),
    Recipe(
        "kite",
        12,
        (("within 1500", "high_or_low"), ("within 1800", "jump_back_kick")),
        "projectile",
        True,
    ),
    Recipe(
        "kite",
        12,
        (("foe is open", "medium_weak"), ("within 1800", "jump_back_kick")),
        "projectile",
        True,
    ),
    Recipe("kite", 12, (("foe is down", "hop_kick"), ("within 1000", "throw")), "projectile", True),
    Recipe(
        "kite", 12, (("leading", "kick_and_fire"), ("within 1000", "low_weak")), "projectile", True
    ),
)
"""The best of the searches: three with seed 3, two with 4, and one each with 1, 2, 5 and 7."""
KNOCKDOWNS = tuple(
    Recipe(character, 12, ((near, mix),), "projectile", has_reflexes)
    for character, near, mix, has_reflexes in (
        ("kite", "within 1800", "any_knockdown", True),
        ("anvil", "within 1250", "any_knockdown", False),
        ("anvil", "within 1800", "any_knockdown_or_hammer", False),
        ("anvil", "within 1800", "any_knockdown_or_hammer", True),
    )
)
"""They shoot from afar, and up close pick at random among the moves that knock down."""
MIXER = "FireRam as Anvil, with four knockdowns"
_FIRST_MATCHES = 4 * SEEDS


def _player(who: str | Recipe, shared: Path) -> Contender:
    if isinstance(who, Recipe):
        return make_contender(Cheese(who))
    if who not in (*SHARED, MIXER):
        return make_contender(who)
    people = runpy.run_path(str(shared / "players" / "people.py"))

    class Mixer(people["FireRam"]):
        character = "anvil"

        def tastes(self, own: Fighter, other: Fighter) -> dict[str, int]:
            is_near = abs(own["x"] - other["x"]) < 1700 and other["state"] < Action.THROWN
            moves = ("sweep", "throw", "anti_air", "overhead") if is_near else ("fireball",)
            return dict.fromkeys(moves, 1)

    return make_contender(people.get(who, Mixer)())


def _series(who: str | Recipe, seed: int, shared: Path, count: int = 20) -> list[bool]:
    rival = make_contender(f"rival@{CHARACTERS[seed % 2]}")
    return wins(rival, _player(who, shared), count, FIRST_SEED + seed)


def run(bench: Bench, report: Report) -> None:
    players = *SHARED, *FOUND
    jobs = product(players, range(SEEDS), [bench.shared])
    won = np.reshape(on_all_cores(_series, *zip(*jobs, strict=True)), (len(players), SEEDS, -1))
    late, first_win = won[:, :, 10:].mean(axis=2), np.where(won.any(2), won.argmax(2) + 1, 21)
    report.table(
        f"The rival against cheeses, {SEEDS} seeds",
        ["Cheese", "Wins in matches 11 to 20", "Worst seed", "First win", "Worst seed"],
        [
            [str(who), f"{a.mean():.0%}", f"{a.min():.0%}", f"{b.mean():.1f}", str(b.max())]
            for who, a, b in zip(players, late, first_win, strict=True)
        ],
    )
    report.target("Wins against the best cheese", late.mean(1).min(), ">=", 0.6, 0.85, "{:.0%}")
    report.target("Matches until a first win, at worst", first_win.max(), "<=", 5, 2, "{:.0f}")


def knockdowns(bench: Bench, report: Report) -> None:
    players = *KNOCKDOWNS, MIXER
    jobs = product(players, range(SEEDS), [bench.shared], [10])
    won = np.reshape(on_all_cores(_series, *zip(*jobs, strict=True)), (len(players), SEEDS, -1))
    count, first_win = won.sum(axis=2), np.where(won.any(2), won.argmax(2) + 1, 11)
    report.table(
        f"The rival's first ten matches, {SEEDS} seeds",
        ["Player", "Wins", "Worst seed", "First win", "Worst seed"],
        [
            [str(who), f"{a.mean():.1f}", str(a.min()), f"{b.mean():.1f}", str(b.max())]
            for who, a, b in zip(players, count, first_win, strict=True)
        ],
    )
    report.target("Wins in the first ten, at worst", count.min(), ">=", 7, None, "{:.0f}")
    report.target("Matches until a first win, at worst", first_win.max(), "<=", 3, None, "{:.0f}")


def _first_matches(who: str | Recipe, shared: Path) -> list[list[tuple[bool, float]]]:
    """Of a new rival and of a primed one. Every match starts from the same knowledge."""
    player, studied = _player(who, shared), make_contender("rival")
    prime(studied, make_contender(ghost_from(player, 0, FIRST_SEED)), FIRST_SEED, Listener())
    profile = studied.agent.profile

    def play(known: object) -> Iterator[tuple[bool, float]]:
        for seed in range(_FIRST_MATCHES):
            rival = make_contender(Rival(profile, known))
            yield from islice(outcomes(rival, player, FIRST_SEED + seed), 1)

    return [list(play(None)), list(play(studied.agent.knowledge))]


def priming(bench: Bench, report: Report) -> None:
    players = "persona:zoner", "persona:masher", SHARED[0], FOUND[4]
    results = np.array(on_all_cores(_first_matches, players, [bench.shared] * len(players)))
    new, primed = results[:, 0], results[:, 1]
    rows = [*zip(map(str, players), new, primed, strict=True), ("All", new, primed)]
    report.table(
        f"The first match, {_FIRST_MATCHES} seeds and one ghost of each player",
        ["Player", "Wins, new", "Wins, primed", "Lead in health, new", "Lead, primed"],
        [[who, *(in_percent(x[..., n]) for n in (0, 1) for x in (a, b))] for who, a, b in rows],
    )
    gain, margin = mean_of(primed[..., 0] - new[..., 0])
    report.target("Primed, over new", gain, ">=", margin, 0.2, "{:.0%}")
