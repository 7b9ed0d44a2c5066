"""A user's own game: any ports, real numbers, an analog stick, and a ghost that stays on stage."""

import copy
import pickle

import numpy as np
import pytest

import sparring
from helpers.brawl import PROFILE, Brawl, Pacer
from sparring.formats.match_file import save_match


def test_a_match_keeps_the_games_own_ports_values_and_axes(tmp_path):
    played = sparring.Match(Brawl(), (Pacer(), Pacer()), 1).play()
    save_match(played, tmp_path / "a.match")
    for recording in (played, sparring.read(tmp_path / "a.match")):
        first = recording.frame(0)
        assert (first.own["x"], first.opponent["x"], first.opponent["lives"]) == (
            -4.1,
            3.3 - 4.1,
            9,
        )
        assert (sorted(first.fighters), first.stage) == ([1, 3], "pier")
        assert set(recording.fighter(3).inputs["stick_x"]) == {0, 0.9, -0.9}
        assert recording.fingerprint == played.fingerprint


def test_a_match_takes_an_agent_for_each_port_and_keeps_the_teams():
    game = Brawl((1, 2, 3, 4), {1: 0, 2: 1, 3: 0, 4: 1})
    with pytest.raises(sparring.SparringError, match="takes 4 agents"):
        sparring.Match(game, (Pacer(), Pacer()), 0)
    frame = sparring.Match(game, [Pacer() for _ in range(4)], 0).play().frame(0).seen_by(4)
    assert (frame.enemies, frame.opponent, frame.teammate) == (
        [1, 3],
        frame.fighters[3],
        frame.fighters[2],
    )


def test_fight_runs_a_users_game(run):
    sides = ("helpers.brawl:Pacer",) * 2
    assert "100%" in run("fight", *sides, "--game", "helpers.brawl:Brawl").out
    assert "needs name, winner" in run("fight", *sides, "--game", sides[0], code=2).err
    assert "module:Class" in run("fight", *sides, "--game", "brawl.toml", code=2).err


def test_a_ghost_that_turns_its_back_stays_on_the_stage(brawler):
    for seed, port in enumerate((1, 3, 1, 3)):
        agents = (sparring.agent(brawler), Pacer())[:: 2 - port]
        own = sparring.Match(Brawl(), agents, 50 + seed).play().fighter(port)
        assert own.columns["lives"][-1] == 9
        assert own.columns["x"].min() < -5 < 5 < own.columns["x"].max()
        assert set(np.abs(own.inputs["stick_x"])) == {0, 0.9}, "its owner's own angle"


def test_masks_rule_out_inputs_that_the_owner_made(brawler, brawls):
    def counts(recording):
        own = recording.fighter(1)
        is_pressed = np.diff(own.inputs["pad"]) > 0
        places = (own.columns["x"] * own.columns["facing"])[:-1]
        broken = is_pressed & (
            (places < -7.01) | (places > 4.01) & (own.inputs["stick_x"][1:] != 0)
        )
        return np.array([is_pressed.sum(), broken.sum()])

    played = (
        sparring.Match(Brawl(), (sparring.agent(brawler), Pacer()), n).play() for n in range(4)
    )
    presses, broken = sum(map(counts, played))
    assert presses > 20
    assert broken == 0 < sum(map(counts, sparring.recordings(brawls)))[1]


def test_a_ghost_of_another_game_is_refused(brawler, rushdown):
    with pytest.raises(sparring.SparringError, match="plays alpha_fighter, not brawl"):
        sparring.fight(brawler, rushdown, game=Brawl())
    assert sum(sparring.fight(brawler, Pacer(), game=Brawl(), matches=2).wins) == 2
    assert brawler.profile.same_as(sparring.agent(brawler, game=PROFILE).profile)


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
def test_a_copy_of_alpha_fighter_plays_on_by_itself(clone):
    def walk(game):
        for _ in range(150):
            game.step(2, 16)
        return game.checksum()

    game = sparring.AlphaFighter("anvil", "kite")
    before = walk(game)
    twin = clone(game)
    after = walk(twin)
    assert game.checksum() == before != after == walk(game)
