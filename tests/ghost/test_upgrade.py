"""Ghosts and bases of earlier releases open whole, predict as they did, and play like their owners.

`intents_v2.*` and `playing_v1.ghost` hold intents, a play model that is retired.
"""

import json
import lzma
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import sparring
from helpers.brawl import Brawl, Pacer
from sparring.game.container import read_container, write_container
from sparring.game.program import MISSING
from sparring.ghost.files.flat_file import game_id
from sparring.ghost.files.ghost_file import VERSIONS
from sparring.ghost.lesson import blank_ghost
from sparring.profiles.loader import load_profile
from sparring.situations.observer import Observer

FIXTURES = Path(__file__).parents[1] / "fixtures"
PREDICTED = json.loads((FIXTURES / "match_predictions.json").read_text(encoding="utf-8"))
FLAT = {
    "intents_v2.flat.xz": "intents_v2.ghost",
    "c_v1/playing_v1.flat.xz": "playing_v1.ghost",
    "v2.flat.xz": "analog_v2.ghost",
}
OF_INTENTS = ["playing_v1.ghost", "intents_v2.ghost"]


@pytest.fixture
def stored(write):
    def load(name):
        content = (FIXTURES / name).read_bytes()
        return sparring.load_ghost(
            write("a", lzma.decompress(content) if name in FLAT else content)
        )

    return load


def predictions(ghost):
    match = FIXTURES / ("v2.match" if ghost.profile.name == "brawl" else "v1.match")
    return [
        [row.predicted, row.probability] for row in sparring.decisions(match, "p1", ghost=ghost)
    ]


@pytest.mark.parametrize("name", [*PREDICTED, *FLAT])
def test_it_predicts_as_it_did_and_so_do_its_copy_and_its_export(stored, name, tmp_path):
    sparring.save(ghost := stored(name), tmp_path / "copy.ghost")
    sparring.export(ghost, tmp_path / "kit")
    copies = map(sparring.load_ghost, (tmp_path / "copy.ghost", tmp_path / "kit" / "ghost.flat"))
    for each in (ghost, *copies):
        assert predictions(each) == PREDICTED[FLAT.get(name, name)]


@pytest.mark.parametrize("name", [*OF_INTENTS, "intents_v2.base"])
def test_saving_it_again_keeps_every_array(name, tmp_path):
    load = sparring.load_base if name.endswith("base") else sparring.load_ghost
    sparring.save(load(FIXTURES / name), tmp_path / name)
    before, after = (read_container(at / name, VERSIONS).arrays for at in (FIXTURES, tmp_path))
    assert "what.layer0.weights" in before
    np.testing.assert_equal({name: after[name] for name in before}, before)


@pytest.mark.parametrize("name", OF_INTENTS)
def test_it_takes_more_games_and_says_how_to_learn_it_anew(stored, name, heard, tmp_path):
    old = stored(name)
    sparring.fight("persona:rushdown@kite", "persona:novice", record=tmp_path)
    new = sparring.learn(tmp_path, "p1", into=old, game="alpha_fighter", listener=heard)
    assert new.decisions > old.decisions
    assert sum("learn it anew" in note for note in heard.notes) == 1
    np.testing.assert_equal([new.retired, new.base.retired], [old.retired, old.base.retired])
    assert sparring.inspect(new)["outdated"]


@pytest.mark.filterwarnings("default")
def test_it_fights_and_says_once_how_to_learn_it_anew(run):
    ghost = FIXTURES / "intents_v2.ghost"
    said = run("fight", ghost, ghost, "--matches", 2).err.splitlines()
    assert [line.startswith("warning: ") for line in said if "learn it anew" in line] == [True]


@pytest.mark.filterwarnings("ignore:.*learn it anew")
def test_a_ghost_of_intents_is_still_more_like_its_owner_than_its_base_is(stored):
    ghost = stored("intents_v2.ghost")

    def distance(player):
        uses = np.zeros(len(ghost.profile.choices))
        for opponent in ("zoner", "masher", "turtle"):
            agents = sparring.agent(player), sparring.agent(f"persona:{opponent}")
            match = sparring.Match(sparring.AlphaFighter(), agents, 0).play()
            np.add.at(uses, Observer(ghost.profile).decisions(match, 1).moves, 1)
        return abs(uses / uses.sum() - ghost.cases.move_counts / ghost.decisions).sum() / 2

    assert distance(ghost) < 0.3 < distance(blank_ghost(ghost.profile, ghost.base, "kite"))


@pytest.mark.parametrize("name", ["analog_v2.ghost", "v2.flat.xz"])
def test_a_ghost_with_a_policy_still_paces_and_punches_as_its_owner_did(stored, name):
    def turns_and_punches(agent):
        found = np.zeros(2)
        for seed in range(12):
            own = sparring.Match(Brawl(), (agent, Pacer()), seed).play().fighter(1)
            ways = np.sign(own.inputs["stick_x"][own.inputs["stick_x"] != 0])
            found += np.count_nonzero(np.diff(ways)), np.sum(np.diff(own.inputs["pad"]) > 0)
        return found

    ghost = stored(name)
    assert turns_and_punches(sparring.agent(ghost)) == pytest.approx(
        turns_and_punches(Pacer()), 0.35
    )
    assert ghost.base.same_as(sparring.load_base(FIXTURES / "v2.base"))


def test_a_base_of_both_models_gives_a_ghost_with_a_policy_and_no_intents():
    base = sparring.load_base(FIXTURES / "intents_v2.base")
    ghost = blank_ghost(base.profile, base, "kite")
    assert base.retired
    assert (ghost.play, ghost.is_outdated, ghost.base.retired) == ("policy", False, {})


def test_a_stored_profile_is_what_its_toml_compiles_to_and_keeps_its_games_number(stored):
    profile, toml = stored("intents_v2.ghost").profile, load_profile(FIXTURES / "intents_v2.toml")
    assert profile.model_dump(exclude={"policy"}) == toml.model_dump(exclude={"policy"})
    assert "stick" not in [feature.name for feature in profile.features]
    header = (FIXTURES / "c_v1" / "sparring_game.h").read_text(encoding="utf-8")
    assert f"SPARRING_GAME {game_id(toml)}" in header


def test_a_standard_profile_that_set_up_intents_opens_without_them(write):
    plain = (FIXTURES / "v2.toml").read_text(encoding="utf-8") + '[play]\nbuttons = ["hit"]\n'
    older = plain + (
        'takes = ["holding"]\nshort = 3\nwhen.base = ["lean"]\n'
        "[features]\nlean = \"stick == 'back'\"\nholding.value = 'lean * press_age'\n"
    )
    assert load_profile(write("older.toml", older)) == load_profile(write("plain.toml", plain))


def test_a_feature_of_the_pad_stays_missing_where_the_learner_of_moves_read_it(tmp_path):
    container = read_container(FIXTURES / "playing_classic_v1.ghost", VERSIONS)
    header = json.loads(container.header)
    names = [feature["name"] for feature in header["profile"]["features"]]
    header["profile"]["base"] = [names.index("press_age"), names.index("busy_for")]
    path = tmp_path / "a.ghost"
    write_container(path, replace(container, header=json.dumps(header).encode()))
    profile = sparring.load_ghost(path).profile
    assert [profile.features[at].name for at in profile.base] == ["press_age", "busy_for"]
    seen = Observer(profile).situations(sparring.read(FIXTURES / "v1.match"), 1)[:, profile.base]
    assert (seen == MISSING).all(axis=0).tolist() == [True, False]
