"""Likeness falls for lost habits, poor aim and lives thrown away, and says which."""

import random
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from benchmarks.habits.styles import STYLES
from benchmarks.habits.trial import contender, matches
from benchmarks.melee.stale import Stale

from helpers.replays import FOX, GRAB, JAB, SHIELD, STAND, TAUNT
from sparring.analysis.comparison import play_of
from sparring.analysis.likeness import compare
from sparring.analysis.notes import Scout
from sparring.analysis.play_stats import THROWN_AWAY, stats_of
from sparring.analysis.rate_gaps import Gaps, Rates
from sparring.game.recording import Fighter, Recording
from sparring.profiles.loader import load_report_spec
from sparring.profiles.report_spec import DRIFT
from sparring.support.errors import SparringError

SCOUT = Scout(load_report_spec("melee"))
BEAT, BEATS = 90, 60
DEAD, FALL, UP_TILT, DOWN_TILT, UP_SMASH, FLINCH, SPOT_DODGE = 0, 29, 56, 57, 63, 78, 235
ANSWERS = {JAB: SHIELD, TAUNT: GRAB, UP_SMASH: DOWN_TILT, SPOT_DODGE: UP_TILT}


def melee_game(own, foe, seed=0):
    """Each side is its columns."""

    def fighter(port, given):
        usual = {"character": FOX, "x": 20.0 * port, "facing": 1, "percent": 0.0, "stocks": 4}
        columns = {name: np.full(len(own["state"]), value) for name, value in usual.items()}
        return Fighter(port, np.ones(len(own["state"]), bool), columns | given)

    frames, fighters = np.arange(1, len(own["state"]) + 1), (fighter(1, own), fighter(2, foe))
    return Recording("made up", frames, fighters, f"{seed:016x}", stage="final_destination")


def duel(seed, lost=0):
    """Each makes a move on every beat. The player has a habit for all but `lost` of the cues."""
    chance, own, foe = random.Random(seed), *np.full((2, BEATS, BEAT), STAND)
    for beat in range(BEATS):
        foe[beat, 5:15] = cue = chance.choice(list(ANSWERS))
        is_kept = cue in list(ANSWERS)[lost:] and chance.random() < 0.8
        own[beat, 22:42] = ANSWERS[cue if is_kept else chance.choice(list(ANSWERS))]
    return melee_game({"state": own.ravel()}, {"state": foe.ravel()}, seed)


@cache
def duels(first_seed, lost=0, count=6, scout=SCOUT):
    return [play_of(scout, duel(first_seed + n, lost), 1) for n in range(count)]


@pytest.mark.parametrize("has_scale", [True, False])
def test_the_same_moves_at_the_wrong_times_score_low(has_scale):
    scout = SCOUT if has_scale else Scout(replace(SCOUT.spec, stranger={}, drift=DRIFT))
    owner, again, copy = (duels(seed, lost, 6, scout) for seed, lost in ((0, 0), (20, 0), (40, 4)))
    same, other = (compare(scout, owner, second) for second in (again, copy))
    assert (same.score > 90, same.habits) == (True, ())
    assert other.aspects["moves"] > 85
    assert other.low < other.score < other.high < 85
    assert other.score < 70
    lost = {(habit.cue, habit.move) for habit in other.habits if habit.first > habit.second}
    assert {("against taunt", "grab"), ("against spot dodge", "up-tilt")} <= lost
    assert other.differences[0] == str(other.habits[0])
    assert compare(scout, copy, owner).aspects["habits"] == pytest.approx(other.aspects["habits"])


def test_noise_is_taken_out_of_a_gap_however_little_play_there_is():
    """With a plain squared gap, 3 games of 4 chances each would give 0.04 for equal rates."""
    random_ = np.random.default_rng(0)

    def side(rate, games):
        return Rates(random_.binomial(4, rate, (games, 4000)) * 1.0, np.full((games, 4000), 4.0))

    for games in (3, 24):
        for rate, square in ((0.5, 0), (0.2, 0.09)):
            found = Gaps(side(0.5, games), side(rate, games)).squares[0].mean()
            assert found == pytest.approx(square, abs=0.006)


@cache
def boxer(seed, count, is_stale=False, lost=None):
    style = STYLES["boxer"]
    side = contender(replace(style, habits=tuple(h for h in style.habits if h.kind != lost)))
    side = replace(side, agent=Stale(side.agent)) if is_stale else side
    return [play_of(alpha(), *match) for match in matches(side, style.opponents, count, seed)]


@cache
def alpha():
    return Scout(load_report_spec("alpha_fighter"))


def test_one_lost_habit_costs_15_points_and_more_play_only_narrows_the_interval():
    few, many = (compare(alpha(), boxer(0, 8)[:n], boxer(20, 8, lost="jump")[:n]) for n in (4, 8))
    assert max(few.score, many.score) <= 85
    assert abs(many.score - few.score) < 10
    assert many.high - many.low < few.high - few.low
    assert (many.habits[0].cue, many.habits[0].move) == ("when jumped at", "anti-air")
    assert compare(alpha(), boxer(0, 8)[:4], boxer(0, 8)[4:]).score >= 85


def test_a_player_who_sees_the_opponent_of_20_seconds_ago_scores_under_30():
    result = compare(alpha(), boxer(0, 8), boxer(40, 3, is_stale=True))
    assert result.score < 30
    assert result.aspects["aim"] < 30 < result.aspects["moves"]
    assert result.differences[0].startswith("lower share of attacks that ")


def test_in_melee_the_same_attacks_from_the_wrong_places_score_under_30():
    def game(seed, looks):
        """The opponent is near on one beat in three. A jab hits them only then."""
        chance = np.random.default_rng(seed)
        is_near = chance.random(BEATS) < 1 / 3
        jabs = is_near if looks else chance.permutation(is_near)
        own, foe = np.full((2, BEATS, BEAT), STAND)
        own[jabs, 10:25], foe[jabs & is_near, 12:24], own[:, 50:70] = JAB, FLINCH, SHIELD
        x = np.repeat(20 + np.where(is_near, 10, 50) + chance.normal(0, 2, BEATS), BEAT)
        percent = 3.0 * np.cumsum(np.diff(foe.ravel(), prepend=STAND) > 0)
        foe_columns = {"state": foe.ravel(), "x": x, "percent": percent}
        return play_of(SCOUT, melee_game({"state": own.ravel()}, foe_columns, seed), 1)

    owner, again, blind = ([game(9 * k + n, k < 2) for n in range(4)] for k in range(3))
    assert compare(SCOUT, owner, again).score > 90
    assert compare(SCOUT, owner, blind).score < 30


def dying(seed, is_hit):
    """Three lives are lost, each after a hit or with none."""
    own, foe = (dict(fighter.columns) for fighter in duel(seed).fighters)
    for death in (1500, 3000, 4500):
        own["state"][death - 20 : death + 20] = [FLINCH if is_hit else FALL] * 20 + [DEAD] * 20
        own["stocks"][death:] -= 1
        own["percent"][death - 20 : death] = 90 * is_hit
        foe["percent"][death:] += 90
    return melee_game(own, foe, seed)


def test_throwing_lives_away_lowers_the_score_and_is_named_first():
    assert [stats_of(SCOUT, dying(0, hit), 1).rates()[THROWN_AWAY] for hit in (1, 0)] == [
        0,
        pytest.approx(2),
    ]
    owner, careless = ([play_of(SCOUT, dying(n, hit), 1) for n in range(4)] for hit in (1, 0))
    assert compare(SCOUT, owner, owner[::-1]).aspects["lives"] == 100
    result = compare(SCOUT, owner, careless)
    assert result.score < 20
    assert result.differences[0] == "higher lives thrown away a minute: 2.00, against 0.00"


def test_a_single_row_with_only_states_is_too_little():
    fighters = tuple(Fighter(p, np.ones(1, bool), {"state": np.array([JAB])}) for p in (1, 2))
    play = [play_of(SCOUT, Recording("one row", np.ones(1, int), fighters, ""), 1)]
    for second in (play, []):
        with pytest.raises(SparringError, match="too little play"):
            compare(SCOUT, duels(0), second)
