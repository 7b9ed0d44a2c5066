"""Every agent, rollback, live learning, and the `fight` command."""

import json
import subprocess
import sys

import numpy as np
import pytest

import sparring
from helpers.agents import Forgetful, Loop, check_conformance, pads_of, run_for
from sparring.agents.contender import make_contender, new_ghost
from sparring.agents.live_learner import LiveLearner
from sparring.agents.series import new_match
from sparring.alpha.personas import styles
from sparring.situations.observer import Observer
from sparring.situations.watcher import Watcher


@pytest.mark.parametrize("name", [*(f"persona:{name}" for name in styles()), "rival"])
def test_named_agents_conform(name):
    check_conformance(
        lambda: sparring.agent(name, difficulty="even"), 4000 if name == "rival" else 1200
    )


@pytest.mark.parametrize("counter", [0, 1])
@pytest.mark.parametrize("model", ["policy", "recipes", "classic"])
def test_ghosts_conform(matches, rushdown, recipe_rushdown, model, counter):
    ghost = {"policy": rushdown, "recipes": recipe_rushdown}.get(model)
    ghost = ghost or sparring.learn(matches, "p1", method="classic")
    check_conformance(lambda: sparring.agent(ghost, counter=counter))


def test_a_ghost_with_a_handicap_conforms(rushdown):
    check_conformance(lambda: sparring.agent(rushdown, reaction=5, slips=0.2, even=True))


def test_the_conformance_check_can_fail():
    check_conformance(lambda: Loop("5w 5*20"))
    with pytest.raises(AssertionError, match="rollback"):
        check_conformance(lambda: Forgetful("5w 5*20"))


def test_another_process_plays_the_same_match(rushdown, tmp_path):
    sparring.save(rushdown, tmp_path / "a.ghost")
    command = [
        sys.executable,
        "-m",
        "sparring",
        "fight",
        tmp_path / "a.ghost",
        "rival",
        "--seed",
        "3",
        "--record",
        tmp_path / "there",
    ]
    subprocess.run(command, check=True, capture_output=True)
    here = sparring.fight(rushdown, "rival", seed=3, record=tmp_path / "here")
    assert pads_of(sparring.read(tmp_path / "there")) == pads_of(
        sparring.read(here.matches[0].file)
    )
    assert sparring.fight(rushdown, "rival", seed=4).matches[0].frames != here.matches[0].frames


def test_a_saved_matchs_inputs_play_it_again(matches):
    recording = sparring.read(matches[0])
    game = sparring.AlphaFighter(*(fighter.character for fighter in recording.fighters))
    for pads in list(zip(*pads_of(recording), strict=True))[1:]:
        game.step(*pads)
    assert game.winner == recording.winner
    assert game.observe().own.items() <= recording.frame(len(recording) - 1).own.items()


def test_live_situations_are_those_of_the_reloaded_match(matches, rushdown):
    recording, watcher = sparring.read(matches[0]), Watcher(rushdown.profile)
    live = [watcher.see(recording.frame(row)).copy() for row in range(len(recording))]
    assert np.array_equal(live, Observer(rushdown.profile).situations(recording, 1))


def learned_live(rollbacks=None, paused_from=None, start=None):
    ghost = make_contender(start := start or new_ghost("kite"))
    learner = LiveLearner(start, "Ann", 1, ghost.agent)
    if paused_from is not None:
        learner.set_paused(True, paused_from)
    match = new_match(make_contender("persona:rushdown"), ghost, 1, [learner])
    return run_for(match, 10**5, rollbacks), learner


def test_live_learning_survives_rollback_and_equals_learning_the_match(saved):
    (recording, plain), (rolled, learner) = learned_live(), learned_live(rollbacks=2)
    assert pads_of(rolled) == pads_of(recording)
    assert saved(learner.ghost) == saved(plain.ghost)
    assert plain.ghost.decisions == len(Observer(plain.ghost.profile).decisions(recording, 1)) > 50


def test_a_ghost_that_plays_by_recipes_learns_between_rounds_and_rolls_back(recipe_rushdown):
    plain, rolled, unlearned = (
        pads_of(learned_live(start=recipe_rushdown, **options)[0])
        for options in ({}, {"rollbacks": 2}, {"paused_from": 0})
    )
    assert rolled == plain != unlearned


def test_nothing_is_learned_while_paused():
    assert not learned_live(paused_from=0)[1].has_learned
    assert learned_live(paused_from=600)[1].ghost.games[0].frames == 600


def test_the_demos_ghost_is_like_its_owner_and_an_unlearned_one_is_not(run, tmp_path):
    result = json.loads(run("demo", "--json", "-o", "kept").out)
    assert result["likeness"]["score"] > result["likeness_before"]["high"]
    assert result["likeness"]["aspects"]["moves"] > 85
    owner, ghost, before = map(
        sum, zip(*(h["rates"].values() for h in result["habits"]), strict=True)
    )
    assert abs(ghost - owner) < abs(before - owner)
    assert sparring.load_ghost(tmp_path / "kept" / "rushdown.ghost").player == ("rushdown",)


def test_countering_by_recipes_never_chooses_what_its_owner_did_not(recipe_rushdown):
    def likely_moves(counter):
        agent, found = sparring.agent(recipe_rushdown, counter=counter), set()
        match = sparring.Match(sparring.AlphaFighter(), (agent, Loop("2s 5*50", 1500)), 0)
        for _ in range(1500):
            match.tick()
            found.update(np.flatnonzero(agent._weights()))
        return found

    assert set() < likely_moves(1) <= set(np.flatnonzero(recipe_rushdown.cases.move_counts))
    assert likely_moves(1) < likely_moves(0)


def test_fight_reports_as_the_contract_says(run):
    result = json.loads(
        run("fight", "helpers.agents:Loop", "persona:novice", "--matches", 2, "--json").out
    )
    assert [match["winner"] for match in result["matches"]] == [2, 2]
    assert all(match["frames"] > 600 for match in result["matches"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["zoner", "rival"], "did you mean 'persona:zoner'"),
        (["you", "rival"], "sparring play"),
        (["rival@ryu", "rival"], "only kite and anvil"),
        (["nowhere:Class", "rival"], "could not be made"),
        (["gone.rival", "rival"], "no such file"),
        (["rival", "rival", "--counter", "2"], "from 0 to 1"),
        (["melee.ghost", "rival"], "plays melee, not Alpha Fighter"),
    ],
)
def test_a_bad_agent_is_refused_in_words(run, ghost, arguments, message):
    sparring.save(ghost, "melee.ghost")
    assert message in run("fight", *arguments, code=2).err
