"""A ghost finds the conditions behind its owner's choices, and follows cases that share them."""

import numpy as np
import pytest

import sparring
from sparring.game.heads import heads_of
from sparring.ghost.policy.adaptation import OPTIONS
from sparring.ghost.policy.cases import CaseIndex, recall
from sparring.ghost.policy.float_policy import layers_of, quantise
from sparring.ghost.policy.habit_cues import HabitCue, find_cues, with_cues
from sparring.ghost.policy.inference import case_units, pad_bits
from sparring.ghost.policy.model import LANES, Setting, lay_out
from sparring.ghost.policy.sample import Sample
from sparring.profiles.loader import BUILT_IN, load_profile


def column(ghost, name):
    return [feature.name for feature in ghost.profile.policy.inputs].index(name)


def option(ghost, name):
    return 1 + [move.name for move in ghost.profile.moves].index(name)


def decisions(ghost, seed, in_corner):
    """Ten frames of standing and then a move, 300 times. The first eight are in the corner."""
    random, first = np.random.default_rng(seed), ghost.policy.bands.unknown_rows
    rows = ghost.sample.rows[random.integers(len(ghost.sample.rows), size=300)]
    place, move = column(ghost, "place"), column(ghost, "move")
    rows[:, place] = first[place] + np.append(random.integers(1, 4, 8), random.integers(4, 20, 292))
    usual = [option(ghost, name) for name in ("high_weak", "low_weak", "throw", "dash_back")]
    made = random.choice([*usual * 5, option(ghost, "jump_forward")], 300)
    if in_corner:
        made[:8] = option(ghost, in_corner)
    rows = np.repeat(rows, 11, axis=0)
    rows[:, move] = first[move] + option(ghost, "stand")
    rows[10::11, move] = first[move] + made
    return rows


@pytest.mark.parametrize("seed", range(3))
def test_eight_jumps_from_the_corner_are_a_cue(rushdown, seed):
    rows = decisions(rushdown, seed, "jump_forward")
    cue, *others = find_cues(rushdown.profile, rushdown.policy, rows)
    assert (cue.input, cue.option) == (column(rushdown, "place"), option(rushdown, "jump_forward"))
    assert np.flatnonzero(np.isin(rows[::11, cue.input], cue.rows)).tolist() == list(range(8))
    assert cue.strength > 0.99
    assert len(others) <= 2


def test_a_lasting_state_is_found_though_the_last_move_predicts_better(rushdown):
    rows, first = decisions(rushdown, 0, "jump_forward"), rushdown.policy.bands.unknown_rows
    event, place = column(rushdown, "event"), column(rushdown, "place")
    rows[:, event] = first[event] + option(rushdown, "throw")
    rows[: 8 * 11, event] = first[event] + option(rushdown, "landing")
    rows[8 * 11 : 10 * 11, place] = first[place] + 1
    cues = find_cues(rushdown.profile, rushdown.policy, rows)
    assert {cue.input for cue in cues[:2]} == {event, place}


def test_moves_made_at_random_have_hardly_a_cue(rushdown):
    found = [
        find_cues(rushdown.profile, rushdown.policy, decisions(rushdown, seed, None))
        for seed in range(5)
    ]
    assert sum(map(len, found)) <= 5


@pytest.mark.parametrize("frames", [0, 1, 11, 40])
def test_a_moment_of_play_has_no_cue(rushdown, frames):
    assert not find_cues(
        rushdown.profile, rushdown.policy, decisions(rushdown, 0, "throw")[:frames]
    )


def test_a_cue_parts_cases_and_leaves_the_policys_choices_alone(rushdown):
    base, (_, rows, labels) = rushdown.base.policy, rushdown.sample
    sizes = [head.size for head in heads_of(rushdown.profile.controller)]
    place = column(rushdown, "place")
    cue = HabitCue(place, range(rows[:, place].min(), int(np.median(rows[:, place]))), 0, 0.25)
    layers = with_cues(layers_of(base, sizes), [cue], 400)
    operations = lay_out(base.row_count, layers[1].weights.shape, sizes)
    weights, biases, scales = quantise(operations, layers)
    marked = base._replace(operations=operations, weights=weights, biases=biases, scales=scales)
    marks = case_units(marked, rows, marked.case_width)[:, -LANES:].sum(axis=1)
    assert np.array_equal(marks, 200 * np.isin(rows[:, place], cue.rows))
    assert pad_bits(marked, rows, labels) == pytest.approx(pad_bits(base, rows, labels), rel=1e-3)


def test_a_learned_ghost_has_its_cues_after_saving(rushdown, tmp_path):
    sparring.save(rushdown, tmp_path / "a.ghost")
    units = sparring.load_ghost(tmp_path / "a.ghost").case_index.units
    assert units[:, rushdown.base.policy.case_width :].any()


@pytest.mark.parametrize(("trust", "followed"), [(1, 2), (10, 1)])
def test_trust_keeps_a_ghost_on_its_recording(rushdown, trust, followed):
    rows, labels = (part[[500] * 3] for part in rushdown.sample[1:])
    policy = rushdown.policy
    cases = CaseIndex.of(rushdown.profile, policy, Sample(rushdown.sample.clips, rows, labels))
    cases.upcoming[:] = cases.units[:] = 0
    cases.units[:2, :5] = policy.settings[Setting.MARGIN]
    bonus, gaps = np.zeros(OPTIONS, np.int32), np.zeros(3, np.int32)
    assert recall(cases, policy, rows[0], cases.units[2], 0, trust, 0, bonus, gaps) == followed


@pytest.mark.parametrize(("frame_rate", "delay"), [(60, 10), (50, 8), (30, 5)])
def test_a_ghost_sees_a_sixth_of_a_second_late_at_any_frame_rate(tmp_path, frame_rate, delay):
    lines = (BUILT_IN / "alpha_fighter.toml").read_text("utf-8").splitlines()
    kept = [line for line in lines if not line.startswith(("delay =", "frame_rate ="))]
    (path := tmp_path / "game.toml").write_text("\n".join([f"frame_rate = {frame_rate}", *kept]))
    assert load_profile(path).policy.delay == delay
