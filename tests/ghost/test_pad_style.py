"""Counts of how a person handles the pad."""

import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparring
from helpers.scenes import Actor, scene
from sparring.api.identify import identify
from sparring.game.recording import Fighter, Recording
from sparring.ghost.moves.tally import Tally
from sparring.ghost.pad_style import KEY_COUNT, count_pad_style
from sparring.profiles.loader import load_profile

A, Y, STAND, JUMP = 0x100, 0x800, 14, 24
MELEE = load_profile("melee")


def game(buttons, stick_x):
    rows = len(buttons)
    inputs = {axis.name: np.zeros(rows, np.float32) for axis in MELEE.pad.axes}
    inputs |= {"buttons": np.array(buttons), "stick_x": np.array(stick_x, np.float32)}
    columns = {"state": np.full(rows, STAND, np.int32), "character": np.ones(rows, np.int32)}
    fighter = Fighter(1, np.ones(rows, bool), columns, inputs)
    return Recording("", np.arange(1, rows + 1, dtype=np.int32), (fighter,), "")


def as_dict(tally):
    return dict(zip(tally.keys.tolist(), tally.counts[:, 0].tolist(), strict=True))


def test_the_keys_that_ghosts_store_stay_as_they_are():
    recording = game([0, Y, Y, Y, 0, A, 0], [0, 0, 1, 1, 1, 1, 1])
    assert as_dict(count_pad_style(MELEE, recording, 1)) == {
        0x000000: 1,  # A is held for one frame
        0x030002: 1,  # and Y for three
        0x200000: 1,  # both are pressed while standing
        0x230000: 1,
        0x430004: 1,  # A follows Y by four frames
        0x6006F3: 1,  # the stick goes from the middle to the far right
        0x8001B1: 1,  # after two frames there
        0xA0002A: 1,  # by 80 steps, outward
        0xC00033: 1,  # A is pressed with it there
        0xC3001B: 1,  # and Y with it in the middle
    }


@given(st.lists(st.tuples(st.integers(0, 0xFFF), st.floats(width=32)), min_size=4), st.data())
def test_a_game_that_was_cut_off_adds_up_with_its_rest(frames, data):
    recording, cut = game(*zip(*frames, strict=True)), data.draw(st.integers(2, len(frames)))
    whole = count_pad_style(MELEE, recording, 1)
    start = count_pad_style(MELEE, recording.part(slice(cut)), 1)
    rest = count_pad_style(MELEE, recording, 1, np.arange(len(frames)) >= cut)
    assert as_dict(Tally.total([start, rest])) == as_dict(whole)
    whole.check(KEY_COUNT, 1, 1, 10**6)


def test_a_recording_with_no_pad_has_no_counts():
    recording = game([0, A, 0], [0, 0, 0])
    bare = replace(recording, fighters=(replace(recording.fighters[0], inputs={}),))
    assert not as_dict(count_pad_style(MELEE, bare, 1))


def hands(write, name, seed, hold, button):
    """The same moves for everyone, pressed in their own way."""
    actor, chance = Actor(code="AA#1"), random.Random(seed)
    for _ in range(60):
        held = hold + chance.randint(0, 2)
        actor.do(JUMP, held, buttons=button).do(JUMP, 12 - held, since=held).do(STAND, 9)
    return write(f"{name}{seed}.slp", scene(actor, seed=seed))


def test_identify_knows_the_hands_and_without_them_goes_by_moves(write, heard):
    ways = {"quick": (2, Y), "slow": (7, Y), "other": (2, 0x400)}
    ghosts = {
        name: sparring.learn(
            hands(write, name, 1, *ways[name]), "AA#1", method="classic", play="none"
        )
        for name in ("quick", "slow")
    }
    games = [hands(write, name, 2, *way) for name, way in ways.items()]
    verdicts = identify(games, "p1", among=ghosts)
    assert [verdict.owner for verdict in verdicts] == ["quick", "slow", None]
    assert verdicts[0].pad_bits["quick"] < 0.05 < 0.5 < verdicts[0].pad_bits["slow"]
    ghosts["slow"] = replace(ghosts["slow"], pad_style=Tally.empty())
    [verdict] = identify(games[0], "p1", among=ghosts, listener=heard)
    assert verdict.pad_bits is None
    assert "by moves alone" in heard.notes[0]
    assert verdict.bits["quick"] == pytest.approx(sparring.evaluate(ghosts["quick"], games[0]).bits)
