"""Our own cartridge, on the real mGBA core."""

from collections import Counter
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

import sparring
from helpers import needs
from helpers.agents import Loop
from sparring.analysis.play_stats import divergence
from sparring.profiles.loader import built_in_names, load_profile

needs.module("stable_retro")
CARTRIDGE = Path(__file__).parents[2] / "cartridge"
ROM, GAME = CARTRIDGE / "pocket_spar.gba", CARTRIDGE / "pocket_spar.toml"
OWNER = "2*3 3*3 6w*3 5*45 4*14 2*3 3*3 6w*3 5*45 2s*3 5*36"
OTHER = "9*7 5*20 5s*3 5*14 5w*3 5*18 6*12 5s*3 5*30"


@pytest.fixture
def record(tmp_path):
    def recorded(name, agent, frames=5000, game=GAME, **options):
        sparring.emulate(ROM, game, agent, frames=frames, log=tmp_path / name, **options)
        return tmp_path / name

    return recorded


def moves(log):
    return Counter(decision.move for decision in sparring.decisions(log, "p1", game=GAME))


def test_a_ghost_from_a_drafted_profile_plays_like_its_owner(record, tmp_path):
    owner, other = record("owner.txt", Loop(OWNER, 110), 9000), record("other.txt", Loop(OTHER, 70))
    sparring.draft([owner, other], drafted := tmp_path / "drafted.toml", game=GAME)
    ghost = sparring.learn(owner, "p1", game=drafted)
    played = moves(record("ghost.txt", ghost, game=drafted, seed=1))
    assert played["fireball"] > 15, "the motion survives"
    assert 3 * divergence(played, moves(owner)) < divergence(played, moves(other))


def test_the_rival_fights_and_its_movie_becomes_the_same_recording(record, tmp_path):
    sparring.emulate(ROM, GAME, frames=100, save_state=tmp_path / "a.state")
    log = record("a.txt", "rival", 2500, state=tmp_path / "a.state", movie=tmp_path / "a.bk2")
    assert record("b.txt", None, None, replay=tmp_path / "a.bk2").read_bytes() == log.read_bytes()
    own, foe = sparring.read(log).fighters
    assert foe.columns["health"][foe.present].min() < 60
    begun = np.flatnonzero(np.diff(own.columns["state"]) * (own.columns["state"][1:] == 46)) + 1
    assert len(begun)
    assert (own.inputs["pad"][begun] & 32).all(), "an input is on the row of what it caused"


def test_damage_that_counts_upward_needs_only_the_profile(record, write):
    text = GAME.read_text().replace(
        "health = { address", "percent = { scale = -1, offset = 100, address"
    )
    foe = sparring.read(record("a.txt", "rival", 900, game=write("up.toml", text))).fighter(2)
    assert foe.columns["percent"][0] == 0 < foe.columns["percent"].max()


def test_agents_hold_both_pads_of_a_console_that_has_two(record, monkeypatch):
    with pytest.raises(sparring.SparringError, match="one pad"):
        sparring.emulate(ROM, GAME, None, "rival")
    monkeypatch.setattr("sparring.bridges.emulator.console._ONE_PAD", ())
    first, second = sparring.read(record("a.txt", Loop("2"), 50, second=Loop("6"))).fighters
    assert (first.inputs["pad"][-1], second.inputs["pad"][-1]) == (8, 1)


def test_the_search_finds_the_cartridges_fields():
    found = sparring.search_ram(ROM, wait=12)
    first = {candidate.field: candidate.address for candidate in reversed(found)}
    assert {(c.width, c.other - c.address) for c in found if c.address in first.values()} == {
        (2, 28)
    }
    assert first == {"state": 0x2000000, "x": 0x2000002, "y": 0x2000004, "health": 0x2000006}


@pytest.mark.parametrize(
    "name", [name for name in built_in_names() if name.startswith(("sf", "super"))]
)
def test_the_console_profiles_load_and_suit_the_rival(name):
    assert sparring.agent("rival", game=name).knowledge.game == load_profile(name).name == name


def with_keys(write, keys):
    return write("more.toml", GAME.read_text().replace("[emulator]\n", f"[emulator]\n{keys}\n"))


FAR_ENOUGH = "{ address = 0x2000002, between = [115, 200] }"
KNOCK_OUT = f"{{ address = 0x2000022, width = 2, value = 0, when = [{FAR_ENOUGH}] }}"


def test_a_profile_sets_ram_and_restarts_and_its_movie_does_the_same(record, write, tmp_path):
    game = with_keys(write, f"restart = 5\nset = [{KNOCK_OUT}]")
    log = record("a.txt", Loop("6"), 400, game, movie=tmp_path / "a.bk2", set_ram={0x2000006: 77})
    own = sparring.read(log).fighter(1)
    assert (~own.present).sum() >= 4, "each walk ends a round, and the next begins at once"
    assert np.median(own.columns["health"]) == 77
    again = record("b.txt", None, None, game, replay=tmp_path / "a.bk2")
    assert again.read_bytes() == log.read_bytes()


def test_menus_are_pressed_only_while_no_fight_is_on(record, write, tmp_path):
    from sparring.bridges.emulator.console import Console
    from sparring.bridges.emulator.movies import play_movie

    menus = '[{ press = "B", when = [{ address = 0x2000022, between = [0, 0] }] }, { press = "A" }]'
    game = with_keys(write, f"menus = {menus}\nset = [{KNOCK_OUT}]")
    own = sparring.read(record("a.txt", Loop("6"), 150, game, movie=tmp_path / "a.bk2")).fighter(1)
    assert set(own.inputs["pad"][1 : own.present.argmin()]) == {2}
    with Console(ROM) as console:
        pressed = [keys for (keys,) in play_movie(console, tmp_path / "a.bk2")[0]]
        assert pressed.index(console.key("right")) < len(pressed) - pressed[::-1].index(
            console.key("B")
        )


def test_the_games_own_player_has_its_pad_read_from_ram(record, write):
    bits = "{ kick = 1, punch = 2, right = 16, left = 32, up = 64, down = 128 }"
    game = with_keys(write, f"pad = {{ address = 0x2000034, bits = {bits} }}")
    cpu = sparring.read(record("a.txt", None, 900, game)).fighter(2)
    walks = cpu.present & (cpu.columns["state"] // 4 == 1)
    assert walks.sum() > 20
    assert (cpu.inputs["pad"][walks] & 3 == np.where(cpu.columns["facing"][walks] > 0, 2, 1)).all()


def test_a_profile_with_no_moves_is_enough_to_record_and_draft(run, write):
    bare = write(
        "bare.toml", GAME.read_text().partition("[moves]")[0].replace("health =", "life =")
    )
    assert "has no moves yet" in run("emulate", ROM, "--game", bare, "--p1", "rival", code=2).err
    run("emulate", ROM, "--game", bare, "--p1", "random", "--frames", 2000, "--log", "a.txt")
    run("profile", "a.txt", "--game", bare, "-o", "a.toml")
    profile = load_profile(Path("a.toml"))
    assert profile.vitality.field == "life"
    assert sum(move.stance == "attacking" for move in profile.moves) >= 3


def test_a_recording_is_never_replaced(run, write):
    for option, name in (("--log", "a.txt"), ("--movie", "a.bk2"), ("--save-state", "b.txt")):
        kept = write(name, "my notes\n")
        emulate = "emulate", ROM, "--game", GAME, "--p1", "random", "--frames", 300
        assert "not replaced" in run(*emulate, option, kept, code=2).err
        assert kept.read_text() == "my notes\n"


def test_bad_input_is_refused_in_words(run, write):
    far = write("far.toml", GAME.read_text().replace("0x2000002", "0x12000002"))
    assert "this console's RAM is at" in run("emulate", ROM, "--game", far, code=2).err
    assert "no [emulator]" in run("emulate", ROM, "--game", "melee", code=2).err
    assert "not a ROM" in run("emulate", GAME, "--game", GAME, code=2).err
    assert "not a movie" in run("emulate", ROM, "--game", GAME, "--replay", GAME, code=2).err
    assert "not a save state" in run("emulate", ROM, "--game", GAME, "--state", GAME, code=2).err
    assert "ADDRESS=BYTE" in run("emulate", ROM, "--game", GAME, "--set", "5", code=2).err
    assert "no button 'GO'" in run("ram", ROM, "--press", "go", code=2).err
    stuck = with_keys(write, 'menus = [{ press = "A*" }]')
    assert "not a step such as" in run("emulate", ROM, "--game", stuck, code=2).err


def test_a_movie_whose_inputs_cannot_be_read_is_refused(record, tmp_path):
    record("a.txt", Loop("6"), 40, movie=tmp_path / "a.bk2")
    with ZipFile(tmp_path / "a.bk2") as movie, ZipFile(tmp_path / "b.bk2", "w") as edited:
        for name in movie.namelist():
            content = movie.read(name)
            edited.writestr(name, content.replace(b"\n", b"\r") if "Log" in name else content)
    with pytest.raises(sparring.FileError, match="no frame of its input log"):
        record("b.txt", None, None, replay=tmp_path / "b.bk2")


def test_a_knock_out_is_recorded_though_it_ends_the_fight_at_once(record, write, heard):
    when = "{ address = [0x2000006, 0x2000022], width = 2, between = [1, 100] }"
    game = write("ko.toml", GAME.read_text().replace("fighting = [", f"fighting = [{when}, "))
    facts = sparring.scout(record("a.txt", Loop("5"), 4000, game), "p1", game=game, listener=heard)
    assert facts["deaths"]
