"""After a patch, old ghosts and new ones fit one game."""

import ctypes
import re
import subprocess
from dataclasses import replace

import numpy as np
import pytest

import sparring
from helpers import brawl, needs
from sparring.agents.shared_library import LibraryAgent, c_frames
from sparring.ghost.balance_patch import patched
from sparring.ghost.files.flat_file import game_id
from sparring.ghost.lesson import blank_ghost
from sparring.ghost.policy.adaptation import OPTIONS
from sparring.ghost.policy.sample import LENGTH
from sparring.profiles.loader import BUILT_IN, load_profile

BRAWL, ALPHA = brawl.PROFILE.read_text(), (BUILT_IN / "alpha_fighter.toml").read_text()
WITH_KICK = re.sub(r'states = "([1-3])"', lambda state: f'states = "{int(state[1]) + 1}"', BRAWL)
WITH_KICK = WITH_KICK.replace("run =", 'kick = { states = "1", stance = "attacking" }\nrun =')


@pytest.fixture
def patch(write, heard):
    return lambda ghost, text: patched(ghost, load_profile(write("new.toml", text)), heard)


def renumbered(recording):
    def shifted(fighter):
        states = fighter.columns["state"]
        return replace(fighter, columns={**fighter.columns, "state": states + (states > 0)})

    return replace(recording, fighters=tuple(map(shifted, recording.fighters)))


def test_an_old_ghost_takes_the_new_games_numbers(brawler, brawls, write, tmp_path, heard):
    newer = load_profile(path := write("new.toml", WITH_KICK))
    sparring.export(blank_ghost(newer, None, None), new := tmp_path / "new")
    sparring.export(brawler, old := tmp_path / "old", game=path, listener=heard)
    assert (old / "sparring_game.h").read_text() == (new / "sparring_game.h").read_text()
    assert game_id(sparring.load_ghost(old / "ghost.flat").profile) == game_id(newer)
    assert game_id(newer) != game_id(brawler.profile)

    subprocess.run([needs.program("make"), "-s", "libghost.so", "CFLAGS="], cwd=old, check=True)
    agent, chosen = LibraryAgent(old / "libghost.so", old / "ghost.flat", newer), set()
    assert ctypes.c_uint32.from_buffer(agent.ghost).value == game_id(newer)
    for frame in c_frames(newer, renumbered(sparring.read(brawls[0])), 1):
        agent.calls.sparring_watch(agent.ghost, agent.state, frame.ctypes)
        chosen.add(newer.choices[agent.calls.sparring_choose(agent.ghost, agent.state)])
    assert chosen == {"run", "punch"}
    weights = (ctypes.c_int64 * 512)()
    assert agent.calls.sparring_weights(agent.ghost, agent.state, weights) == 3
    assert [weight > 0 for weight in weights[:3]] == [False, True, True]


def test_renumbered_states_leave_its_play_as_it_was(brawler, brawls, patch):
    def inputs(ghost, recording):
        agent = sparring.agent(ghost)
        pressed = (agent.act(recording.frame(row).seen_by(1)) for row in range(len(recording)))
        return [(int(each), each.axes) for each in pressed]

    match, once = sparring.read(brawls[0]), patch(brawler, WITH_KICK)
    assert inputs(once, renumbered(match)) == inputs(brawler, match)
    assert inputs(patch(once, BRAWL), match) == inputs(brawler, match)
    assert inputs(brawler, renumbered(match)) != inputs(brawler, match), "the check can fail"


def test_cases_that_lead_to_a_move_that_is_gone_are_dropped(brawler, patch, saved, write):
    def presses(ghost):
        return np.count_nonzero(ghost.sample.labels[:, 0] >> 1)

    ghost = sparring.load_ghost(
        write("a.ghost", saved(patch(brawler, BRAWL.replace("punch", "kick"))))
    )
    assert presses(ghost) < presses(brawler) / 5
    assert len(brawler.sample.rows) / 2 < ghost.sample.clips[:, LENGTH].sum()
    punch = 1 + [move.name for move in ghost.profile.moves].index("punch")
    assert punch in brawler.case_index.upcoming % OPTIONS
    assert punch not in ghost.case_index.upcoming % OPTIONS


def test_a_changed_recipe_is_taken_and_told(recipe_rushdown, patch, heard):
    ghost = patch(
        recipe_rushdown, ALPHA.replace('1250, recipe = "5+weak', '1250, recipe = "4+weak')
    )
    assert heard.warnings == [
        "these moves have new recipes, so its owner's inputs for them are dropped: high_weak"
    ]
    differ = zip(ghost.profile.moves, recipe_rushdown.profile.moves, strict=True)
    assert [now.name for now, was in differ if now.recipe != was.recipe] == ["high_weak"]


@pytest.mark.parametrize(("old", "new"), [('["hit"]', '["kick", "hit"]'), ("stick_x", "stick_y")])
def test_other_buttons_or_axes_are_refused(brawler, patch, old, new):
    with pytest.raises(sparring.SparringError, match="buttons or axes have changed"):
        patch(brawler, BRAWL.replace(old, new))


@pytest.mark.parametrize(("before", "fits"), [("[controller]", True), ('facing = "', False)])
def test_it_passes_over_a_field_only_if_that_comes_last(brawler, patch, write, heard, before, fits):
    text = BRAWL.replace(before, f'meter = "count"\n{before}')
    newer = load_profile(write("meter.toml", text))
    assert (game_id(patch(brawler, text).profile) == game_id(newer)) == fits
    assert any("the fields have changed" in warning for warning in heard.warnings) != fits
