"""Drills, without a window."""

from functools import cache
from itertools import chain, islice, repeat

import numpy as np
import pytest
from benchmarks.habits.player import Player
from benchmarks.habits.styles import STYLES

import sparring
from helpers.agents import inputs
from helpers.home import Riser
from sparring.alpha.state import Action
from sparring.game.agent import turned
from sparring.view.drill import Attempt, fair_setups
from sparring.view.habits import Habit, Occasion, habits_of


@cache
def habits(name):
    player = Riser() if name == "riser" else Player(STYLES[name])
    played = []
    for seed, other in enumerate(("dojo", "persona:grappler", "persona:turtle")):
        game = sparring.AlphaFighter(getattr(player, "character", "kite"))
        played.append((sparring.Match(game, (player, sparring.agent(other)), seed).play(), 1))
    return habits_of(played)


def verdict(setup, play):
    """`play` gives an input for the attempt as it stands, as if facing right."""
    attempt = Attempt(setup)
    while attempt.verdict is None:
        facing = attempt.frame.fighters[setup.port]["facing"]
        attempt.tick(0 if attempt.frames_to_wait else turned(play(attempt), facing))
    return attempt.verdict.words


def as_before(attempt):
    port = attempt.setup.port
    return turned(attempt.recorded(port), attempt.frame.fighters[port]["facing"])


def pressing(pads):
    pads = chain(pads, repeat(pads[-1]))
    return lambda _: next(pads)


@pytest.mark.parametrize("is_punish", [False, True])
@pytest.mark.parametrize("name", ["boxer", "gambler"])
def test_every_drill_offered_can_be_won_and_lost(name, is_punish):
    offered = [list(islice(fair_setups(habit, is_punish), 3)) for habit in habits(name)]
    assert sum(map(bool, offered)) >= max(0.75 * len(offered), 3), "and few are left out"
    for setup in chain(*offered):
        won = verdict(setup, pressing(setup.winning_inputs()))
        assert won == ("Punished!" if is_punish else "Habit broken!")
        assert verdict(setup, pressing([0])) not in ("Punished!", "Habit broken!")
        assert is_punish or verdict(setup, as_before) == "The old habit"


def test_the_move_that_cues_a_string_is_not_taken_for_the_answer():
    string = next(habit for habit in habits("boxer") if habit.situation.startswith("after jab"))
    setups = list(fair_setups(string, False))
    assert len(setups) >= 5
    guarded = [verdict(setup, pressing(inputs("4"))) for setup in setups]
    assert "The old habit" not in guarded
    assert "Habit broken!" in guarded


def test_a_baited_reversal_is_punished():
    def bait(attempt):
        own, foe = (attempt.frame.fighters[port] for port in (2, 1))
        if foe["state"] != Action.HARD_LANDING:
            return inputs("1")[0]
        return inputs("6" if abs(own["x"] - foe["x"]) > 1400 else "6w")[0]

    waking = next(habit for habit in habits("riser") if "waking" in habit.situation)
    found = [verdict(setup, bait) for setup in fair_setups(waking, True)]
    assert found.count("Punished!") >= 0.8 * len(found) > 4


def test_a_guard_breaks_a_habit_of_crouching():
    class Croucher(Riser):
        def relative(self, own):
            self._at = 0 if own["state"] > 26 else self._at + 1
            return inputs("2" if self._at < 40 else "6")[0]

    agents = Croucher(), sparring.agent("persona:grappler")
    match = sparring.Match(sparring.AlphaFighter(), agents, 0).play()
    states = match.fighter(1).columns["state"]
    rows = np.flatnonzero((states[:-1] == Action.WAKE_UP) & (states[1:] == Action.CROUCH)) + 1
    occasions = tuple(Occasion(match, 1, row, row) for row in rows.tolist())
    setups = list(fair_setups(Habit("", "on waking up", "crouch", occasions), False))
    assert {verdict(setup, pressing(inputs("2"))) for setup in setups} == {"The old habit"}
    assert "The old habit" not in [verdict(setup, pressing(inputs("4"))) for setup in setups]
