"""The dojo, against scripted players."""

import numpy as np
import pytest
from benchmarks.habits.habit import Habit
from benchmarks.habits.player import Player
from benchmarks.habits.styles import STYLES

import sparring
from helpers.agents import pads_of, run_for
from sparring.alpha.dojo import Dojo, exercises


def against(opponent, player="heckler", seed=0):
    style = STYLES[player]
    game = sparring.AlphaFighter(style.character, opponent.character)
    return sparring.Match(game, (Player(style), opponent), seed)


def times(cue, recordings):
    return sum(Habit("", cue, (), ()).count(recording, 1)[1] for recording in recordings)


def test_two_matches_bring_up_every_situation_and_let_the_player_lead_and_trail():
    dojo = sparring.agent("dojo")
    played = [against(dojo, seed=seed).play() for seed in range(2)]
    for cue in ("knocked down", "jumped at", "shot at", "their attack is blocked", "cornered"):
        assert times(cue, played) >= 8, cue
    assert times("the opponent falls", played) >= 8
    for recording in played:
        own, other = (fighter.columns["health"] for fighter in recording.fighters)
        assert min(np.sum(own - other > 200), np.sum(other - own > 100)) > 300


@pytest.mark.parametrize(
    ("lacking", "cue", "other"),
    [("jumped_at", "jumped at", "shot at"), ("shot_at", "shot at", "jumped at")],
)
def test_it_poses_what_has_been_seen_least(lacking, cue, other):
    dojo = Dojo(dict.fromkeys(exercises(), 200) | {lacking: 0})
    played = [run_for(against(dojo), 3000)]
    assert times(cue, played) > 1.5 * times(other, played)


def test_it_rolls_back():
    plain, rolled = (run_for(against(Dojo()), 1500, rollbacks) for rollbacks in (0, 3))
    assert pads_of(rolled) == pads_of(plain)
