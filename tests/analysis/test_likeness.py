"""Likeness falls for missing habits and for lives thrown away, and says which."""

import random
from dataclasses import replace

import numpy as np
import pytest
from benchmarks.habits.styles import STYLES
from benchmarks.habits.trial import contender, matches

from helpers.replays import DASH, FOX, GRAB, JAB, JUMP, SHIELD, STAND, TAUNT
from sparring.analysis.likeness import compare, parts_of
from sparring.analysis.play_stats import THROWN_AWAY, stats_of
from sparring.analysis.responses import cue_names
from sparring.game.recording import Fighter, Recording
from sparring.profiles.loader import load_report_spec
from sparring.situations.observer import Observer

MELEE = load_report_spec("melee")
OBSERVER = Observer(MELEE.profile)
BEAT, BEATS = 90, 60


def melee_game(own_states, foe_states, **own_columns):
    def fighter(port, states, **given):
        usual = {"character": FOX, "x": 20.0 * port, "percent": 0.0, "stocks": 4}
        columns = {name: np.full(len(states), value) for name, value in usual.items()}
        return Fighter(port, np.ones(len(states), bool), columns | {"state": states} | given)

    fighters = fighter(1, own_states, **own_columns), fighter(2, foe_states)
    return Recording("made up", np.arange(1, len(own_states) + 1), fighters, "")


def duel(seed, habits):
    """Each makes a move on every beat. With `habits`, the player's answers the opponent's."""
    chance, own, foe = random.Random(seed), *np.full((2, BEATS, BEAT), STAND)
    answers = {JAB: SHIELD, TAUNT: GRAB, JUMP: JAB, DASH: JUMP}
    for beat in range(BEATS):
        foe[beat, 5:15] = cue = chance.choice(list(answers))
        is_kept = habits and chance.random() < 0.9
        own[beat, 22:32] = answers[cue if is_kept else chance.choice(list(answers))]
    return melee_game(own.ravel(), foe.ravel())


def duels(first_seed, habits, port=1):
    return [stats_of(OBSERVER, duel(first_seed + n, habits), port) for n in range(6)]


@pytest.mark.parametrize("stranger", [MELEE.stranger, {}], ids=["scale", "no scale"])
def test_the_same_moves_at_the_wrong_times_score_low(stranger):
    spec, opponents = replace(MELEE, stranger=stranger), [duels(0, True, port=2)] * 2
    owner, again, copy = duels(0, True), duels(10, True), duels(20, False)
    same, other = (compare(spec, owner, second, opponents) for second in (again, copy))
    assert same.score > 85
    assert not same.habits
    assert other.aspects["moves"] > 85
    assert other.low < other.score < other.high < 60
    lost = {(habit.cue, habit.move) for habit in other.habits if habit.first > habit.second}
    assert {("after the opponent's jab", "shield"), ("after the opponent's taunt", "grab")} <= lost
    assert other.differences[0] == str(other.habits[0])
    assert other.differences[0].startswith("less ")
    assert compare(spec, copy, owner, opponents).aspects["habits"] == other.aspects["habits"]


def test_a_habit_is_found_in_alpha_fighter_with_no_knowledge_of_it():
    spec, style = load_report_spec("alpha_fighter"), STYLES["sentry"]
    observer = Observer(spec.profile)
    owner, copy = (
        [
            part
            for match, port in matches(contender(player), ["boxer"], 3, seed=0)
            for part in parts_of(observer, match, port, 3)
        ]
        for player in (style, style.without_habits())
    )
    result = compare(spec, owner, copy)
    assert result.score < 60
    assert ("once they are blocking", "throw") in {(h.cue, h.move) for h in result.habits}


def dying(seed, hit_before, damage=12.0):
    """Three lives are lost, each so many frames after a hit."""
    game = duel(seed, True)
    stocks, percent = np.full(len(game), 4), np.zeros(len(game))
    for death in (1500, 3000, 4500):
        stocks[death:] -= 1
        percent[death - hit_before : death] = damage
    own, foe = (fighter.columns["state"] for fighter in game.fighters)
    return stats_of(OBSERVER, melee_game(own, foe, stocks=stocks, percent=percent), 1)


@pytest.mark.parametrize(
    ("hit_before", "damage", "a_minute"), [(240, 12.0, 0), (241, 12.0, 2), (30, 1.0, 2)]
)
def test_a_life_is_thrown_away_if_no_hit_came_for_four_seconds(hit_before, damage, a_minute):
    assert dying(0, hit_before, damage).rates()[THROWN_AWAY] == a_minute


def test_throwing_lives_away_lowers_the_score_and_is_named_first():
    owner, again, careless = ([dying(n, wait) for n in range(6)] for wait in (60, 90, 600))
    assert compare(MELEE, owner, again).aspects["lives"] == 100
    result = compare(MELEE, owner, careless)
    assert result.score < 20
    assert result.differences[0] == "more lives thrown away: 2.00 a minute, against 0.00"


def test_a_single_row_with_only_states_can_be_measured():
    fighters = tuple(Fighter(p, np.ones(1, bool), {"state": np.array([JAB])}) for p in (1, 2))
    recording = Recording("one row", np.ones(1, int), fighters, "")
    [responses] = stats_of(OBSERVER, recording, 1).responses
    assert responses.answered.sum() == responses.samples.sum() == 0


def test_an_answer_that_ends_the_round_is_counted():
    own, foe = np.full((2, 120), STAND)
    foe[100:110], own[115:] = TAUNT, JAB
    [responses] = stats_of(OBSERVER, melee_game(own, foe), 1).responses
    cue = cue_names(MELEE).index("after the opponent's taunt")
    assert responses.answered[cue, MELEE.profile.choices.index("jab")] == responses.cues[cue] == 1
