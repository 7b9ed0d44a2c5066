"""The integer and compiled parts, against plain floating-point NumPy."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparring
from sparring.game.program import MISSING
from sparring.ghost.moves.float_network import FloatNetwork, Schedule
from sparring.ghost.moves.tally import RunningTally, Tally
from sparring.ghost.network.bands import find_rows, fit_bands
from sparring.ghost.network.descent import Rates
from sparring.ghost.network.embedding import Inputs
from sparring.ghost.network.fixed_point import BIT, score_of, weights_of
from sparring.ghost.network.layers import Room, quantise, run_layers
from sparring.situations.observer import Observer


def test_the_generator_is_splitmix64():
    random = sparring.Random(0)
    assert [random.next(), random.next()] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


@given(st.integers(1, 2**63 - 1))
def test_a_score_is_a_logarithm(value):
    assert score_of(value) == pytest.approx(BIT * math.log2(value), abs=0.8)


@given(st.lists(st.integers(-(2**20), 2**20) | st.integers(-999, 999), min_size=1, max_size=9))
def test_weights_are_powers_of_two_and_never_zero(scores):
    expected = np.maximum(2.0 ** (24 + (np.array(scores) - max(scores)) / BIT), 1)
    np.testing.assert_allclose(weights_of(np.array([scores]))[0], expected, atol=1.5)


@given(st.lists(st.lists(st.integers(0, 9))))
def test_tallies_add_up_in_any_grouping(groups):
    running = RunningTally(Tally.empty())
    for keys in groups:
        running.add(Tally.of(np.array(keys, np.int64)))
    expected = [sum(keys.count(key) for keys in groups) for key in range(-1, 11)]
    assert running.total().look_up(np.arange(-1, 11))[:, 0].tolist() == expected


def test_bands_keep_order_and_send_unseen_codes_to_the_unknown_row():
    seen = np.array([[n, (5, 6, 9)[n % 3] if n else 7] for n in range(100)], np.int32)
    bands = fit_bands(seen, [0, 1], [False, True], quantiles=4, rarest=3)
    asked = [[MISSING, MISSING], [-99, 5], [24, 6], [25, 7], [74, 9], [999, 10]]
    rows = find_rows(bands, np.array(asked, np.int32))
    assert rows.T.tolist() == [[0, 1, 1, 2, 3, 4], [5, 6, 7, 5, 8, 5]]


@pytest.fixture
def trainee():
    random = np.random.default_rng(0)
    situations = random.integers(6, size=(200, 3)).astype(np.int32)
    moves, is_code = situations[:, 0] % 4, [True, False, False]
    bands = fit_bands(situations, range(3), is_code, 5, 3)
    rows = find_rows(bands, situations)
    recipe = Schedule((24, 16), (0.0, 0.0), Rates(0.01, 0, 0), epochs=1)
    network = FloatNetwork(Inputs.of(bands, is_code, rows, moves), 4, recipe, random)
    return network, rows, np.eye(4, dtype=np.float32)[moves]


def test_the_gradients_are_those_of_the_loss(trainee, monkeypatch):
    network, rows, targets = trainee
    descent = network._descent
    update, gradients = descent.step, []
    monkeypatch.setattr(descent, "step", lambda found, _: gradients.extend(found))
    network.step(rows, targets, np.ones(len(rows), np.float32), 1)
    gradients[0] = gradients[0] * descent._gains[:, None]

    def loss_after(part, change):
        part += change
        update([np.zeros_like(gradient) for gradient in gradients], 0)
        return -np.log(network.predict(rows)[targets == 1]).sum(dtype=np.float64)

    for part, gradient in zip(descent._changes, gradients, strict=True):
        size = np.linalg.norm(gradient)
        nudge = 1e-3 * gradient / size
        slope = (loss_after(part, nudge) - loss_after(part, -2 * nudge)) / 2e-3
        part += nudge
        assert slope == pytest.approx(size, rel=0.05)


def test_the_integer_network_agrees_with_the_trained_one(trainee):
    network, rows, targets = trainee
    for _ in range(35):
        network.step(rows, targets, np.full(len(rows), 1 / len(rows), np.float32), 1)
    layers = quantise(network.layers).layers
    run_layers(layers, rows, room := Room.of(layers, len(rows)))
    weights = weights_of(room.values[:, : targets.shape[1]].copy())
    expected = network.predict(rows)
    assert expected.max() > 0.5
    np.testing.assert_allclose(weights / weights.sum(1, keepdims=True), expected, atol=0.015)


def test_habits_are_the_documented_formula(ghost, games):
    profile, prior = ghost.profile, ghost.profile.habit_prior
    found = [Observer(profile).decisions(game, 1) for game in sparring.recordings(games[:3])]
    situations = np.concatenate([decisions.situations for decisions in found])
    observed = np.eye(48)[np.concatenate([decisions.moves for decisions in found])]

    def sum_over(features, values):
        keys = situations[:, list(features)]
        return (keys[:, None] == keys[None]).all(axis=2) @ values

    def normalised(values):
        return values / values.sum(axis=1, keepdims=True)

    alone = normalised(2.0 ** (ghost.base.scores(situations) / BIT))
    by_cell, factors = sum_over(profile.habit_features, alone), 1
    for context in profile.habits:
        uses, due = sum_over(context, observed), sum_over(context, normalised(by_cell * factors))
        factors = factors * np.maximum(
            (uses + prior) / (due + prior), (uses - 2) / (3 * due + 1 / 32)
        )
    expected = normalised(alone * factors)
    assert np.abs(expected - alone).max() > 0.2
    np.testing.assert_allclose(normalised(ghost.weights(situations)), expected, atol=0.01)
