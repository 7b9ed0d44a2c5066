"""The worked examples of Thunputtarakul and Kotrajaras."""

from collections import Counter

import pytest

import sparring
from helpers import logs
from helpers.logs import CROUCH, CROUCH_KICK, HADOUKEN, KICK, PUNCH, STAND, WALK, log, moves

PAPERS_CASES = """\
SituationID: 000000000
TotalRatio: 03 TotalNextAni: 02
NextAni: Punch-Light-Close Ratio 2
NextAni: Kick-Heavy-Close Ratio 1
SituationID: 2684356352
TotalRatio: 01 TotalNextAni: 01
NextAni: Hadouken Ratio 1
"""


@pytest.fixture
def cases_of(write):
    def learn_cases(text):
        ghost = sparring.learn(write("log.txt", text), "p1", game=logs.PROFILE, method="classic")
        return {
            situation: {ghost.profile.choices[move]: ratio for move, ratio in ratios.items()}
            for situation, ratios in ghost.cases.table().items()
        }

    return learn_cases


@pytest.fixture
def decisions_of(write):
    def scan(*pairs):
        found = sparring.decisions(write("log.txt", moves(*pairs)), "p1", game=logs.PROFILE)
        return [(decision.frame, decision.move) for decision in found]

    return scan


def test_the_opening_stance_is_1792(cases_of):
    assert cases_of(moves((STAND, 10), (PUNCH, 8))) == {1792: {"Punch-Light-Close": 1}}


def test_2684356352_is_band_7_on_the_right_with_the_enemy_cornered(cases_of):
    text = log((10, {"x": 170}, {"x": 20}), (8, {"ani": HADOUKEN}))
    assert cases_of(text) == {2684356352: {"Hadouken": 1}}


@pytest.mark.parametrize(
    ("own", "enemy", "first_bit", "value"),
    [
        ({"ani": logs.MEDIUM_PUNCH}, {}, 1, 15),
        ({}, {"x": 140}, 9, 1 - 7),
        ({}, {"y": 110}, 13, 3),
        ({}, {"ani": logs.DIZZY}, 15, 3),
        ({"bullet": 200}, {}, 19, 1),
        ({}, {"bullet": 125}, 20, 7),
        ({}, {"damage": 5}, 23, 5),
        ({}, {"damage": 500}, 23, 127),
        ({"x": 420}, {}, 30, 1),
        ({"x": 20}, {"x": 170}, 31, 1),
        ({"x": 430}, {"x": 580}, 32, 1),
    ],
)
def test_each_field_of_table_1_has_its_bits(cases_of, own, enemy, first_bit, value):
    cases = cases_of(log((10, own, enemy), (8, {"ani": HADOUKEN})))
    assert list(cases) == [1792 + (value << first_bit - 1)]


def test_figure_6_makes_one_case_with_the_situation_from_before_the_walk(cases_of):
    closer = {"x": 200}
    text = log(
        (7, {}),
        (2, {"ani": WALK, **closer}),
        (8, {"ani": CROUCH, **closer}),
        (20, {"ani": CROUCH_KICK, **closer}),
    )
    assert cases_of(text) == {1792: {"Crouch-Kick-Heavy": 1}}


@pytest.mark.parametrize(
    ("ani", "name", "limit"), [(WALK, "Walk-Forward", 6), (CROUCH, "Crouch", 14)]
)
def test_each_set_has_its_own_limit_for_short_animations(decisions_of, ani, name, limit):
    assert decisions_of((STAND, 9), (ani, limit), (STAND, 9)) == []
    assert decisions_of((STAND, 9), (ani, limit + 1), (STAND, 9)) == [(10, name)]


@pytest.mark.parametrize(
    ("ani", "name"), [(logs.JUMP_UP, "Jump-Up"), (logs.JUMP_FORWARD, "Jump-Forward")]
)
@pytest.mark.parametrize(("shared", "specific"), [(3, 20), (9, 20), (4, 4)])
def test_an_anonymous_jump_becomes_the_specific_one(decisions_of, ani, name, shared, specific):
    found = decisions_of((STAND, 9), (logs.JUMP_START, shared), (ani, specific), (STAND, 9))
    assert found == [(10, name)]


def test_a_jump_that_is_hit_before_it_shows_which_is_no_decision(decisions_of):
    assert decisions_of((STAND, 9), (logs.JUMP_START, 9), (logs.HIT, 20)) == []


def test_exception_sets_are_no_decisions_but_what_follows_them_is(decisions_of):
    assert decisions_of((STAND, 9), (logs.HIT, 20), (KICK, 9)) == [(30, "Kick-Heavy-Close")]


def test_frames_of_one_set_are_one_decision(decisions_of):
    found = decisions_of((STAND, 9), *((frame, 2) for frame in range(707, 714)))
    assert found == [(10, "Punch-Medium")]


@pytest.fixture
def papers_ghost(write, tmp_path):
    printed = PAPERS_CASES.replace("SituationID: 2", ":\nSituationID: 2")
    sparring.convert(write("in.txt", printed), tmp_path / "paper.ghost", game=logs.PROFILE)
    return sparring.load_ghost(tmp_path / "paper.ghost")


def test_the_case_file_comes_out_as_it_went_in(papers_ghost, tmp_path):
    assert papers_ghost.decisions == 4
    sparring.convert(tmp_path / "paper.ghost", tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text() == PAPERS_CASES


def test_repeats_of_a_situation_add_up_to_ratios(cases_of):
    text = moves(*[(STAND, 9), (PUNCH, 9)] * 2, (STAND, 9), (KICK, 9))
    assert cases_of(text) == {1792: {"Punch-Light-Close": 2, "Kick-Heavy-Close": 1}}


def test_a_two_to_one_case_is_chosen_two_to_one(papers_ghost):
    random = sparring.Random(1)
    chosen = Counter(papers_ghost.choose({}, random) for _ in range(6000))
    assert chosen.keys() == {"Punch-Light-Close", "Kick-Heavy-Close"}
    assert chosen["Punch-Light-Close"] == pytest.approx(4000, abs=120)


def test_with_no_case_the_ghost_carries_on_and_is_scored_by_frequencies(papers_ghost):
    unseen = {"distance_band": 3}
    assert papers_ghost.choose(unseen, sparring.Random(1)) is None
    odds = papers_ghost.probabilities(unseen)
    assert odds["Punch-Light-Close"] > odds["Hadouken"] > odds["Guard"] > 0
