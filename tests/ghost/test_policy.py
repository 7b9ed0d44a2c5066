"""The play model: its training, its sample, and how a ghost plays by it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparring
from helpers import replays
from helpers.agents import Loop, run_for
from helpers.brawl import Brawl, Pacer
from sparring.agents.contender import new_ghost
from sparring.alpha.state import Action
from sparring.game.container import read_container, write_container
from sparring.game.heads import heads_of
from sparring.ghost.lesson import make_lesson, teach
from sparring.ghost.network.descent import Layer, Rates
from sparring.ghost.policy.adaptation import OPTIONS
from sparring.ghost.policy.cases import CaseIndex, recall
from sparring.ghost.policy.float_policy import Batch, FloatPolicy, layers_of
from sparring.ghost.policy.heads import head_tables
from sparring.ghost.policy.inference import pad_bits
from sparring.ghost.policy.model import AXIS_ONE, TOP_UNIT, UNIT_ONE, Setting
from sparring.ghost.policy.sample import CLIP, Sample
from sparring.ghost.policy.training import targets_of
from sparring.profiles.loader import BUILT_IN, load_profile
from sparring.situations.observer import Observer

FIXTURES = Path(__file__).parents[1] / "fixtures"
SIZES = [8, 16]


def nats(layers, rows, targets):
    """The network's loss, written out plainly."""
    top = TOP_UNIT / UNIT_ONE
    table, dense, *rest = ([part.astype(float) for part in layer] for layer in layers)
    sums, total = (table[0][rows].sum(axis=1) + table[1]).clip(0, top) @ dense[0] + dense[1], 0
    for head, (weights, bias) in enumerate(rest[::2]):
        if head:
            sums = sums + rest[2 * head - 1][0][targets[:, head - 1]]
        logits = sums.clip(0, top) @ weights + bias
        total += np.log(np.exp(logits).sum(axis=1)).sum()
        total -= logits[np.arange(len(rows)), targets[:, head]].sum()
    return total


def test_the_integer_network_agrees_with_the_float_one(rushdown):
    rows, labels = rushdown.sample.rows[:3000], rushdown.sample.labels[:3000]
    expected = nats(layers_of(rushdown.policy, SIZES), rows, targets_of(labels, SIZES)) / np.log(2)
    assert pad_bits(rushdown.policy, rows, labels) == pytest.approx(expected, rel=0.01)


def test_the_gradients_are_those_of_the_loss(rushdown):
    rows, targets = rushdown.sample.rows[:200], targets_of(rushdown.sample.labels[:200], SIZES)
    gains, no_links = np.ones(rushdown.policy.row_count, np.float32), np.zeros((0, 2), np.int32)
    network = FloatPolicy(
        layers_of(rushdown.base.policy, SIZES),
        no_links,
        gains,
        unknown_rows(rushdown),
        Rates(0, 0, 0),
    )
    ones = np.ones(len(rows), np.float32)
    gradients = network.gradients(Batch(rows, targets, ones, ones[:, None], rows[:0]), 1)
    for at, layer in enumerate(network.layers):
        direction = gradients[2 * at] / np.linalg.norm(gradients[2 * at])
        moved = (
            [
                *network.layers[:at],
                Layer(layer.weights + step * direction, layer.bias),
                *network.layers[at + 1 :],
            ]
            for step in (1e-3, -1e-3)
        )
        up, down = (nats(layers, rows, targets) for layers in moved)
        assert (up - down) / 2e-3 == pytest.approx(np.linalg.norm(gradients[2 * at]), rel=0.03)


def unknown_rows(ghost):
    firsts = ghost.policy.bands.unknown_rows
    return firsts[np.searchsorted(firsts, np.arange(ghost.policy.row_count), "right") - 1]


@given(st.lists(st.integers(1, 5 * CLIP), min_size=2, max_size=6), st.integers(1, 9), st.randoms())
def test_a_sample_is_bounded_and_the_same_in_any_order(lengths, most, random):
    def game(number, length):
        values = (np.arange(length) + 1000 * number)[:, None]
        return Sample.of_game(
            f"{number * 0x9E3779B97F4A7C15 % 2**64:016x}", 1, values, values, values[:, 0] % 7 > 0
        )

    games = [game(*pair) for pair in enumerate(lengths)]
    together, one_by_one = Sample.total(games, most), Sample.empty(1, 1)
    for each in random.sample([*games, game(0, lengths[0] // 2 + 1)], len(games) + 1):
        one_by_one = Sample.total([one_by_one, each], most)
    assert all(map(np.array_equal, together, one_by_one))
    assert len(together.clips) == min(most, sum(len(each.clips) for each in games))
    assert len(together.rows) == together.clips[:, -1].sum() == len(together.labels)


def test_into_and_merge_fit_the_same_policy(brawls, brawler, saved):
    def learned(paths):
        return sparring.learn(paths, "p1", base=brawler.base)

    first, second = learned(brawls[0]), learned(brawls[1])
    together = saved(learned(brawls[1::-1]))
    assert saved(sparring.merge([second, first])) == together != saved(first)
    assert saved(sparring.learn(brawls[0], "p1", into=second)) == together


def test_fine_tuning_codes_the_owners_pad_in_fewer_bits(rushdown, tmp_path):
    sparring.fight("persona:rushdown", "persona:novice", seed=9, record=tmp_path)
    result = sparring.evaluate(rushdown, tmp_path, "p1")
    assert 0 < result.pad_bits < result.base_pad_bits < 1


def test_cases_alone_keep_a_string_that_no_persona_has():
    def strings(recording):
        states = recording.fighter(1).columns["state"]
        begun = states[1:][(np.diff(states) != 0) & (states[1:] > Action.GUARD_LOW)].tolist()
        wanted = Action.LOW_WEAK, Action.THROW, Action.DASH_BACK
        return list(zip(begun, begun[1:], begun[2:], strict=False)).count(wanted)

    def match(agent, seed):
        return run_for(sparring.Match(sparring.AlphaFighter(), (agent, Loop()), seed), 3000)

    shown, blank = match(Loop("2w*3 5*25 5t*3 5*40 4*3 5*3 4*3 5*30"), 0), new_ghost("kite")
    ghost = teach(blank, [make_lesson(blank, Observer(blank.profile), shown, 1)], ())
    assert strings(match(sparring.agent(blank), 1)) == 0
    assert strings(match(sparring.agent(ghost), 1)) > 0.8 * strings(shown) > 15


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


def test_a_ghost_that_only_ever_stood_still_does_not_stall(brawler):
    idle = sparring.Match(Brawl(), (Loop(), Loop()), 0).play()
    blank = replace(brawler, sample=Sample.total([brawler.sample], 0))
    ghost = teach(blank, [make_lesson(blank, Observer(blank.profile), idle, 1)], ())
    places = (
        sparring.Match(Brawl(), (sparring.agent(ghost), Loop()), 0).play().fighter(1).columns["x"]
    )
    assert np.diff(np.flatnonzero(np.diff(places)), prepend=0, append=len(places)).max() < 300


def test_countering_wins_more_and_a_handicap_less(rushdown):
    def lead(**options):
        agent, total = sparring.agent(rushdown, **options), 0
        for seed in range(8):
            played = sparring.Match(
                sparring.AlphaFighter(), (agent, sparring.agent("persona:turtle")), seed
            ).play()
            total += (
                played.fighter(2).columns["damage"].sum()
                - played.fighter(1).columns["damage"].sum()
            )
        return total

    assert lead(counter=1) > lead() > lead(reaction=20, slips=0.6)


def test_a_ghost_explains_itself(rushdown, monkeypatch):
    agent = sparring.agent(rushdown)
    run_for(sparring.Match(sparring.AlphaFighter(), (agent, Loop()), 0), 135)
    situation, likeliest = agent.explain()
    assert ("opponent move", "stand") in situation.rows
    # Only six moves are shown, so it is the shares of all moves that must add up.
    monkeypatch.setattr("sparring.ghost.overlay._MOVES_SHOWN", 1000)
    rows = agent.explain()[1].rows
    shares = [int(share[:-1]) for _, share in rows]
    assert likeliest.rows == rows[:6]
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) == pytest.approx(100, abs=len(shares) / 2), "each is rounded"


def test_the_melee_base_plays_every_class_within_it_and_alike_on_both_sides():
    base = sparring.load_base(BUILT_IN / "melee.base")
    assert base.profile == load_profile("melee")
    controller = base.profile.controller
    names, firsts = [axis.name for axis in controller.axes], head_tables(base.profile).table[:, 0]
    for head, first in zip(heads_of(controller), firsts, strict=True):
        if head.axes:
            places = base.policy.positions[first : first + head.size] / AXIS_ONE
            assert head.classes(None, dict(zip(names, places.T, strict=True))).tolist() == [
                *range(head.size)
            ]
            assert np.array_equal(
                places[head.mirrored] * [-1 if n.endswith("_x") else 1 for n in names], places
            )


def test_a_character_with_little_play_is_named(games, heard, write):
    sparring.learn(games[0], "AB#1", listener=heard)
    assert not any("poorly" in note for note in heard.notes)
    sparring.learn(
        write("a.slp", replays.match(0, character=replays.SANDBAG)), "AB#1", listener=heard
    )
    assert "too little play of sandbag" in heard.notes[-1]


def test_a_ghost_that_is_only_for_study_says_so(ghost):
    with pytest.raises(sparring.SparringError, match="studied but not fought"):
        sparring.agent(ghost)


@settings(max_examples=2 * settings().max_examples)
@given(st.data())
def test_a_forged_policy_plays_or_is_refused(tmp_path, data):
    container = read_container(FIXTURES / "analog_v3.ghost", {"ghost": 3})
    name = data.draw(
        st.sampled_from([n for n in container.arrays if "policy" in n or "sample" in n])
    )
    array = container.arrays[name].astype(np.int64)
    extremes = st.sampled_from([-(2**31), -1, 0, 1, 5, 64, 127, 2**15 - 1, 2**31 - 1])
    array.ravel()[data.draw(st.integers(0, array.size - 1))] = data.draw(extremes)
    array = data.draw(st.sampled_from([array, array, array, array[1:], array.ravel()]))
    write_container(
        path := tmp_path / "a.ghost", replace(container, arrays={**container.arrays, name: array})
    )
    try:
        agent = sparring.agent(path, counter=1)
    except sparring.FileError as error:
        assert error.cause == "damaged"  # noqa: PT017
    else:
        played = run_for(sparring.Match(Brawl(), (agent, Pacer()), 0), 60)
        assert np.abs(played.fighter(1).inputs["stick_x"]).max() <= 2
        assert agent.explain()
