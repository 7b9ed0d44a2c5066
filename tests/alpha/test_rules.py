"""Alpha Fighter's rules."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparring
from helpers.agents import inputs
from sparring.alpha.hits import LONGEST_COMBO
from sparring.alpha.state import WALL, Action, Phase
from sparring.game.agent import turned


def play(first, second="5", apart=800, middle=0, frames=90, characters=("kite", "kite")):
    """Each fighter's frames. A script's last input is held."""
    game = sparring.AlphaFighter(*characters)
    while game.observe().own["phase"] != Phase.FIGHT:
        game.step(0, 0)
    game.fighters["x"] = middle - apart // 2, middle + apart // 2
    scripts, seen = (inputs(first), inputs(second)), []
    for frame in range(frames):
        game.step(
            *(
                turned(s[min(frame, len(s) - 1)], way)
                for s, way in zip(scripts, (1, -1), strict=True)
            )
        )
        seen.append(game.observe().fighters)
    return [
        {name: np.array([row[port][name] for row in seen]) for name in seen[0][port]}
        for port in (1, 2)
    ]


def actions(fighter):
    states = fighter["state"]
    return [Action(state).name.lower() for state in states[np.diff(states, prepend=-1) != 0]]


@pytest.mark.parametrize("character", ["kite", "anvil"])
@pytest.mark.parametrize(
    ("script", "action"),
    [
        ("5w 5", "high_weak"), ("5s 5", "high_strong"), ("6w 5", "medium_weak"),
        ("6s 5", "medium_strong"), ("2w 5", "low_weak"), ("2s 5", "low_strong"),
        ("8*5 5*26 5w 5", "jump_weak"), ("8*5 5*22 5s 5", "jump_strong"), ("5t 5", "throw"),
        ("2 3 6w 5", "projectile"), ("6 2 3s 5", "anti_air"),
    ],
)  # fmt: skip
def test_each_attack_comes_out_and_hurts(script, action, character):
    attacker, victim = play(script, apart=720, characters=(character, "kite"))
    assert action in actions(attacker)
    assert victim["health"][-1] < 1000


@pytest.mark.parametrize("character", ["kite", "anvil"])
@pytest.mark.parametrize("script", ["5w 5", "5s 5", "6w 5", "2w 5", "2s 5"])
def test_an_attack_hits_at_every_distance_within_its_reach(script, character):
    victims = (
        play(script, apart=apart, frames=30, characters=(character, "kite"))[1]
        for apart in range(600, 2000, 50)
    )
    hits = [victim["health"][-1] < 1000 for victim in victims]
    assert (hits[0], hits[-1], hits) == (True, False, sorted(hits, reverse=True))


@pytest.mark.parametrize(
    ("way", "jump"), [("7", "jump_back"), ("8", "jump_up"), ("9", "jump_forward")]
)
def test_the_three_jumps_share_their_opening(way, jump):
    assert actions(play(f"{way}*5 5", apart=4000)[0])[:3] == ["jump_start", jump, "landing"]


@pytest.mark.parametrize(
    ("attack", "guard", "is_stopped"),
    [
        ("6w 5", "4", True),
        ("6w 5", "1", False),
        ("2w 5", "1", True),
        ("2w 5", "4", False),
        ("5t 5", "1", False),
    ],
)
def test_a_guard_stops_only_its_own_height(attack, guard, is_stopped):
    _, victim = play(attack, guard, middle=WALL - 700)
    assert (victim["health"][-1] == 1000) == is_stopped


def test_the_part_that_is_struck_decides_the_reaction():
    reactions = [actions(play(attack, apart=1100)[1])[1] for attack in ("5s 5", "2w 5")]
    assert reactions[0] in ("hit_head", "hit_body")
    assert reactions[1] == "hit_legs"


def test_a_cancel_makes_a_combo_and_hit_stop_holds_both():
    attacker, victim = play("5w 5*7 5s 5")
    assert actions(attacker)[:2] == ["high_weak", "high_strong"]
    assert victim["combo"].max() == 2
    assert attacker["hitstop"].max() == victim["hitstop"].max() > 0


def test_the_buffer_keeps_a_press_for_a_few_frames_only():
    assert actions(play("5w 5*13 5s 5", apart=4000)[0]).count("high_strong") == 1
    assert "high_strong" not in actions(play("5w 5*3 5s 5", apart=4000)[0])


def test_the_anti_air_goes_through_an_attack_and_knocks_down():
    own, foe = play("6 2 3s 5", "5w 5", frames=150)
    assert own["health"][-1] == 1000
    assert actions(foe)[-4:] == ["launched", "down", "wake_up", "stand"]


@given(st.integers(0, 2**32), st.sampled_from(["kite", "anvil"]))
def test_any_inputs_keep_the_rules_and_favour_neither_side(seed, character):
    pads = np.random.default_rng(seed).integers(0, 128, (150, 2)).repeat(4, axis=0).tolist()
    game, mirror = (
        sparring.AlphaFighter(character, "kite"),
        sparring.AlphaFighter("kite", character),
    )
    for first, second in pads:
        saved = game.save()
        game.step(second, first)
        game.restore(saved)
        game.step(first, second)
        mirror.step(turned(second, -1), turned(first, -1))
    assert game.fighters["health"].tolist() == mirror.fighters["health"][::-1].tolist()
    assert game.fighters["x"].tolist() == (-mirror.fighters["x"][::-1]).tolist()
    assert np.abs(game.fighters["x"]).max() < WALL
    assert game.checksum() != sparring.AlphaFighter(character, "kite").checksum()


def test_matches_are_best_of_three_with_dizziness_and_no_endless_combo(matches):
    fighters = [
        fighter.columns for match in sparring.recordings(matches) for fighter in match.fighters
    ]
    assert max(columns["wins"].max() for columns in fighters) == 2
    assert 2 <= max(columns["combo"].max() for columns in fighters) <= LONGEST_COMBO
    assert max(columns["dizziness"].max() for columns in fighters) > 0
