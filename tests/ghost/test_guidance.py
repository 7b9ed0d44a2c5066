"""Guidance makes a ghost go by what it sees, and cases give way to it no more than they must."""

from dataclasses import replace

import numpy as np
import pytest

import sparring
from helpers.brawl import PROFILE
from sparring.game.heads import heads_of
from sparring.ghost.network.descent import softmax
from sparring.ghost.network.fixed_point import BIT
from sparring.ghost.policy import training
from sparring.ghost.policy.drawing import MASKED, guide, keep_or_draw
from sparring.ghost.policy.float_policy import layers_of
from sparring.ghost.policy.frames import frames_of
from sparring.ghost.policy.model import Setting
from sparring.ghost.policy.sights import history_of, sights_of
from sparring.profiles.loader import load_profile
from sparring.situations.observer import Observer


def logits(*probabilities):
    return np.rint(BIT * np.log2(probabilities)).astype(np.int32)


def named(spec, flags):
    return {feature.name for feature, flag in zip(spec.inputs, flags, strict=True) if flag}


def test_sights_are_found_from_what_a_feature_reads():
    spec = load_profile("alpha_fighter").policy
    sights, history = named(spec, sights_of(spec)), named(spec, history_of(spec))
    assert sights >= {"ahead", "place", "lead", "opponent_move", "threat_age", "outcome"}
    assert not sights & {"move", "state_age", "own_busy_for", "pad_direction", "pad_buttons_1"}
    assert history >= {"event_before", "last_move", "pad_direction_2"}
    assert not history & {*sights, "move", "pad_direction"}


@pytest.mark.parametrize(
    ("guidance", "dead_zone", "expected"),
    [(0, 0, [300, -100, 50, 0]), (16, 0, [700, -500, 100, 0]), (8, 100, [450, -250, 50, 0])],
)
def test_guidance_adds_more_of_what_seeing_adds(guidance, dead_zone, expected):
    seen, blind = np.array([[300, -100, 50, 0], [900, 1300, 1000, 1000]], np.int32)
    guide(seen, blind, guidance, dead_zone)
    assert blind.tolist() == expected


def test_cases_that_are_drawn_from_the_policy_come_out_as_the_guided_one():
    p, q = (0.1, 0.3, 0.6), (0.4, 0.1, 0.5)
    state, odds = np.zeros(1, np.int64), np.zeros(3, np.int64)
    proposals = np.random.default_rng(0).choice(3, 20_000, p=p).tolist()
    choices = [keep_or_draw(each, logits(*p), logits(*q), odds, state) for each in proposals]
    assert np.bincount(choices) / len(choices) == pytest.approx(q, abs=0.01)
    assert np.mean(np.equal(choices, proposals)) == pytest.approx(0.7, abs=0.01), "the most"


def test_a_case_that_the_policy_never_saw_is_kept_unless_a_mask_rules_it_out():
    seen, state, odds = np.array([-40 * BIT, -BIT, 0], np.int32), *np.zeros((2, 3), np.int64)
    masked = seen - np.array([MASKED, 0, 0], np.int32)
    assert {keep_or_draw(0, seen, seen, odds, state) for _ in range(50)} == {0}
    assert {keep_or_draw(0, seen, masked, odds, state) for _ in range(50)} == {-1}


def presses(policy, ghost, guidance):
    """The chance of a new button on each frame of the ghost's sample."""
    rows = ghost.sample.rows
    sizes = [head.size for head in heads_of(ghost.profile.controller)]
    table, dense, buttons = layers_of(policy, sizes)[:3]
    blind_rows = rows.copy()
    blind_rows[:, policy.sights] = policy.bands.unknown_rows[policy.sights]

    def button_logits(rows):
        units = (sum(table.weights[column] for column in rows.T) + table.bias).clip(0, 8)
        return (units @ dense.weights + dense.bias).clip(0, 8) @ buttons.weights + buttons.bias

    seen, blind = button_logits(rows), button_logits(blind_rows)
    return softmax(seen + guidance * (seen - blind))[:, 1:-1].sum(axis=1)


def test_guidance_moves_presses_to_where_the_opponent_is_near(rushdown):
    inputs = [feature.name for feature in rushdown.profile.policy.inputs]
    ahead = rushdown.sample.rows[:, inputs.index("ahead")]
    is_far = ahead > np.quantile(ahead, 0.75)
    plain, guided = (presses(rushdown.policy, rushdown, guidance) for guidance in (0, 1))
    assert guided[is_far].sum() / guided.sum() < plain[is_far].sum() / plain.sum()
    assert rushdown.policy.settings[Setting.GUIDANCE] > 0
    assert rushdown.base.policy.settings[Setting.GUIDANCE] == 0, "it is not the owner's"


def test_calibration_keeps_a_guided_input_as_common_as_it_was(brawler, monkeypatch):
    def excess(calibrates):
        preset = training.PRESETS["small"]._replace(calibrates=calibrates)
        preset = preset._replace(reliance=preset.reliance._replace(guidance=2))
        preset = preset._replace(fine_tuning=preset.fine_tuning._replace(steps=(400, 400)))
        monkeypatch.setitem(training.PRESETS, "small", preset)
        policy = training.fine_tune(brawler.base, brawler.sample, max)
        return presses(policy, brawler, 2).sum() / presses(policy, brawler, 0).sum()

    assert excess(calibrates=True) < 1.5 < 3 < excess(calibrates=False)


def test_only_a_ghost_tuned_from_a_broad_base_relies_less_on_its_cases(rushdown):
    narrow = replace(rushdown.base, decisions=1000)
    policies = (
        rushdown.policy,
        rushdown.base.policy,
        training.fine_tune(narrow, rushdown.sample, max),
    )
    broad, unfitted, own = (
        p.settings[Setting.RADIUS] / p.settings[Setting.SLACK] for p in policies
    )
    assert broad < 5 < 40 < min(unfitted, own)


def test_with_input_lag_a_ghost_learns_each_input_when_it_must_send_it(brawls, write):
    lagging = load_profile(write("a.toml", PROFILE.read_text() + "[policy]\ninput_lag = 2\n"))
    plain, match = load_profile(PROFILE), sparring.read(brawls[0])
    early, usual = (frames_of(Observer(each), match, 1).labels for each in (lagging, plain))
    assert np.array_equal(early[1:-2, 0], usual[3:, 0])
    assert (early[:, 0] == 2).any(), "there are presses"
    assert lagging.policy.delay == plain.policy.delay - 2


def test_a_melee_ghost_does_not_counter(games):
    ghost = sparring.learn(games[0], "AB#1")
    with pytest.raises(sparring.SparringError, match="cannot counter in melee"):
        sparring.agent(ghost, counter=0.5)
