"""The scanner and the features, against plain restatements of their rules."""

from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparring
from helpers import logs
from helpers.replays import DASH, JAB, MARTH, SANDBAG, STAND, Side, replay, runs
from sparring.formats.slippi.reader import parse_replay
from sparring.profiles.loader import load_profile
from sparring.situations.observer import Observer

MELEE = load_profile("melee")
RULES = {
    14: ("stand", False, 0), 15: ("walk", True, 3), 16: ("walk", True, 3), 18: ("turn", False, 6),
    20: ("dash", True, 0), 39: ("crouch", True, 3), 75: ("hitstun", False, 0),
    9999: ("other", False, 0), None: ("other", False, 0),
}  # fmt: skip


def decisions_by_the_rule(states):
    frame, start, found = -123, -123, []
    for (move, chosen, short), run in groupby(map(RULES.get, states)):
        length = len(list(run))
        frame += length
        if length > short:
            # A situation is taken from the frame before, so the fighter must be on that frame.
            if chosen and start > 0 and states[start - 1 + 123] is not None:
                found.append((start, move))
            start = frame
    return found


@given(st.lists(st.tuples(st.sampled_from(list(RULES)), st.integers(1, 8)), max_size=25))
def test_the_scanner_follows_the_benchmarks_rule(pairs):
    states = runs((STAND, 115), *pairs)
    recording = parse_replay(replay([Side(states), Side([STAND] * len(states), 2)]), "a.slp")
    found = Observer(MELEE).decisions(recording, 1)
    names = [MELEE.choices[move] for move in found.moves]
    assert list(zip(found.frames.tolist(), names, strict=True)) == decisions_by_the_rule(states)


@pytest.mark.parametrize(
    ("character", "moves"), [(1, ["side_special"]), (MARTH, ["neutral_special"]), (SANDBAG, [])]
)
def test_one_state_is_another_move_on_another_character(write, character, moves):
    game = write("a.slp", replay([Side(runs((STAND, 130), (347, 5)), character=character)]))
    assert [decision.move for decision in sparring.decisions(game, "p1")] == moves


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("own.x", 130),
        ("change(own.x)", 10),
        ("change(change(own.x))", 10),
        ("opponent.x - own.x * 2 + 1", 11),
        ("-abs(own.x - opponent.x)", -140),
        ("sign(own.x - opponent.x)", -1),
        ("max(own.x, 500) - min(own.x, 100)", 400),
        ("own.x < opponent.x", 1),
        ("own.move == 'Stand'", 1),
        ("opponent.stance == 'normal'", 0),
        ("band(own.x, 100, 130, 131)", 2),
        ("age(own.move)", 9),
        ("age(own.y)", 255),
        ("before(own.move, own.move) == 'Walk-Forward'", 1),
        ("before(age(own.move), own.move)", 6),
        ("before(own.decision, own.decisions) == 'Crouch'", 1),
        ("own.x * 2000000000", 2**31 - 1),
        ("opponent.projectile_x + 1", None),
        ("age(opponent.decision)", 0),
        ("before(own.x, own.y)", None),
    ],
)
def test_each_operation(write, expression, expected):
    profile = logs.PROFILE.read_text().replace("[features]", f'[features]\nit = "{expression}"')
    guard = {"ani": logs.GUARD}
    text = logs.log(
        (300, {"ani": logs.CROUCH}),
        (7, {"ani": logs.WALK}),
        (3, {}),
        (6, {}, guard),
        (1, {"x": 130}, guard),
        (9, {"ani": logs.KICK, "x": 999}),
    )
    *_, kick = sparring.decisions(write("log.txt", text), "p1", game=write("game.toml", profile))
    assert kick.situation["it"] == expected


def situations(write, sides, **options):
    found = sparring.decisions(write("a.slp", replay(sides, **options)), "p1")
    return [decision.situation for decision in found]


def test_in_doubles_the_opponent_is_the_nearest_enemy_present(write):
    states = runs((STAND, 130), (DASH, 10), (JAB, 10), (DASH, 10))
    still = [STAND] * 160
    sides = [
        Side(states, 1, team=0, xs=[0] * 160),
        Side(still, 2, team=0, xs=[1] * 160),
        Side(still, 3, team=1, xs=[30] * 160),
        Side(runs((STAND, 145), (None, 15)), 4, team=1, xs=runs((50, 135), (-10, 25))),
    ]
    assert [found["distance"] for found in situations(write, sides)] == [3000, 1000, 3000]


def test_the_threat_is_the_opponents_nearest_projectile_that_is_not_held(write):
    sides = [Side(runs((STAND, 130), (DASH, 5))), Side([STAND] * 135, 2)]
    items = [(129, 2, 54, 90), (129, 2, 54, 45), (129, 2, 74, 21), (129, 1, 54, 22)]
    (found,) = situations(write, sides, items=items)
    assert (found["threat_ahead"], found["projectiles"]) == (2500, 1)


def test_what_an_old_replay_lacks_is_missing_not_zero(write):
    sides = [Side(runs((STAND, 130), (DASH, 5))), Side([STAND] * 135, 2)]
    (found,) = situations(write, sides, version=(0, 1, 0))
    assert (found["airborne"], found["projectiles"], found["y"]) == (None, None, 0)
