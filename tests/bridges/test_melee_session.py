"""A session of `sparring melee`: the player's settings, the replays, and how it ends."""

import subprocess
import sys
from dataclasses import astuple
from pathlib import Path

import pytest

import sparring
from helpers import dolphin, needs, replays
from helpers.melee_agents import Counting, Echo
from helpers.slippi_launcher import ISHIIRUKA, LAUNCHER, USER, has_stand_in

needs.module("melee")
pytestmark = has_stand_in


def test_a_player_keeps_their_controller_and_their_settings(install, home, short_game, heard):
    report, agent = install(short_game, short_game, pause_at=-110), Echo(sparring.read(short_game))
    before = {path: path.read_bytes() for path in home.glob(f"{USER}/*/*")}

    def note(message):
        heard.notes.append(message)
        if "paused" in message:
            (home / LAUNCHER / ISHIIRUKA).with_name("resumed").touch()

    heard.note = note
    fought = sparring.melee(agent, character="Marth", listener=heard)
    seen = report()
    assert (*astuple(fought), len(set(agent.seeds))) == (2, 40, 0, 0, 2)
    assert [(g["characters"], g["stage"]) for g in seen["games"]] == 2 * [
        ({"2": "marth"}, "the player's")
    ]
    for game in seen["games"]:
        assert [pads["2"][-1] for pads in game["pads"]] == [[]] + 19 * [["a"]]
    assert seen["arguments"][:2] == ["-e", str(home / "スマブラ.iso")]
    core, first, second = (seen["settings"][name] for name in ("Core", "GCPad1", "GCPad2"))
    assert (core["sidevice0"], core["gfxbackend"]) == ("6", "Vulkan")
    assert seen["settings"]["General"] == {"isopath0": "C:/Álvaro/スマブラ 100%"}
    assert (first["device"], core["slippionlinedelay"]) == ("evdev/0/Box", "0")
    assert "main stick/dead zone" not in second
    assert {"$Optional: Widescreen 16:9", "$Mine"} < seen["codes"]["Gecko_Enabled"].keys()
    assert "Slippi/user.json" not in seen["files"]
    assert not Path(seen["home"]).exists()
    assert {path: path.read_bytes() for path in home.glob(f"{USER}/*/*")} == before
    assert not seen["sent_while_idle"]
    assert "The game is paused. Play goes on when it does." in heard.notes
    assert any("--delay 3 keeps it" in note for note in heard.notes)
    assert heard.notes[-1] == "Dolphin was closed."
    assert heard.warnings == 2 * ["Echo plays marth, but has fox"]


def test_stadium_is_frozen_whoever_picks_it(install, short_game):
    report = install(short_game)
    sparring.melee(Counting(), character="fox", games=1)
    codes = report()["codes"]
    lines = list(codes["Gecko"])
    assert lines[lines.index("041d45fc 480009dc") - 1] in codes["Gecko_Enabled"]


def test_games_against_a_ghost_are_kept_apart_and_marked(install, home, short_game):
    import peppi_py

    report, agent = install(short_game, short_game), Counting()
    agent.name = "Álvaro's ghost"
    sparring.melee(agent, character="fox")
    first, second = sorted(home.glob("data/games/melee/matches/*"))
    person, ghost = (saved := sparring.read(second)).fighters
    assert (person.cpu, ghost.cpu, ghost.name) == (False, True, "Álvaro's ghost")
    assert (len(saved), saved.warnings) == (20, ())
    assert ghost.inputs["stick_x"][1:3].tolist() == pytest.approx([0.7, 0.8])
    assert not report()["saves_replays"]
    assert peppi_py.read_slippi(str(first)).metadata["lastFrame"] == -104


@pytest.mark.parametrize("strays", [{"AB#1's ghost": 5}, {None: 1}])
def test_offline_games_do_not_take_the_place_of_the_owners(games, tmp_path, heard, strays):
    from sparring.bridges.melee.replay_writer import ReplayWriter

    ((name, count),) = strays.items()
    for seed in range(count):
        states = replays.play(seed)
        sides = [replays.Side(states, 1, character=replays.MARTH), replays.Side(states, 2)]
        writer = ReplayWriter({2: name} if name else {})
        writer.see(sparring.Frame(0, {side.port: {"character": side.character} for side in sides}))
        writer.save(tmp_path, replays.replay(sides, seed=10 + seed)[15:-13])
    ghost = sparring.learn([*games[:3], tmp_path], character="fox", play="none", listener=heard)
    assert (ghost.player, len(ghost.games)) == (("AB#1",), 3)


def test_closing_dolphin_in_a_game_ends_the_session(install, home, short_game, heard):
    report = install(short_game, close_at=-115, mainline=not dolphin.IS_WINDOWS)
    folder = home / "100% ゴースト"
    fought = sparring.melee(
        Counting(), character="fox", stage="Dream Land", replays=folder, listener=heard
    )
    assert (fought.frames, heard.notes[-1]) == (8, "Dolphin was closed during a game.")
    assert report()["games"][0]["stage"] == "dream_land"
    assert [len(game) for game in sparring.recordings(folder)] == [8]


def test_a_script_with_no_main_guard_runs_once(install, home, short_game, write):
    install(short_game)
    script = """
import multiprocessing, sparring
multiprocessing.set_start_method("spawn", force=True)
class Still:
    act = reset = snapshot = restore = lambda *_: 0
print(sparring.melee(Still(), character="fox", games=1).frames)
"""
    done = subprocess.run([sys.executable, write("a.py", script)], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("20\n", "")


@pytest.mark.parametrize(
    ("plan", "message"),
    [("online", "online play was opened"), ("crash", "closed as it started, with code 3")],
)
def test_dolphin_is_given_up_with_a_plain_message(install, plan, message):
    install(**{plan: True})
    with pytest.raises(sparring.SparringError, match=message):
        sparring.melee(Echo(None), character="fox")
