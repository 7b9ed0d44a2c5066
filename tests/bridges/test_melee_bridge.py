"""`sparring melee`, through the real libmelee, against a stand-in for Dolphin."""

import json
import os
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pytest

import sparring
from helpers import dolphin, needs, replays
from sparring.bridges.melee.disc import check_disc
from sparring.bridges.melee.event_reader import EventReader
from sparring.profiles.loader import load_profile

needs.module("melee")
pytestmark = pytest.mark.skipif(sys.platform == "darwin", reason="there is no stand-in for macOS")
on_windows = pytest.mark.skipif(not dolphin.IS_WINDOWS, reason="only Windows has named pipes")
PAD = load_profile("melee").pad
AXES = ("stick_x", "stick_y", "c_stick_x", "c_stick_y", "trigger")
LAUNCHER = ".config/Slippi Launcher"
if dolphin.IS_WINDOWS:
    ISHIIRUKA, MAINLINE = "netplay/Slippi Dolphin.exe", "netplay-beta/Slippi_Dolphin.exe"
    USER, BETA_USER = f"{LAUNCHER}/netplay/User", f"{LAUNCHER}/netplay-beta/User"
else:
    ISHIIRUKA = "netplay/Slippi_Online-x86_64.AppImage"
    MAINLINE = "netplay-beta/Slippi_Netplay_Mainline-x86_64.AppImage"
    USER, BETA_USER = ".config/SlippiOnline", ".config/slippi-dolphin/netplay-beta"
PLAYERS_SETTINGS = {
    "Config/Dolphin.ini": "\ufeff[General]\r\nISOPath0 = C:/Álvaro/スマブラ 100%\r\n"
    "[Core]\r\nSIDevice0 = 6\r\nSlippiOnlineDelay = 3\r\nGFXBackend = Vulkan\r\n",
    "Config/GCPadNew.ini": "[GCPad1]\nDevice = evdev/0/Box\n[GCPad2]\nMain Stick/Dead Zone = 7\n",
    "GameSettings/GALE01.ini": "[Gecko_Enabled]\n$Optional: Widescreen 16:9\n",
    "GameSettings/GALE01r2.ini": "[Gecko]\n$Mine\n04000000 00000000\n[Gecko_Enabled]\n$Mine",
    "Slippi/user.json": "{}",
}


class Echo:
    """Answers each frame with what its port pressed in the replay's next, and keeps the frames."""

    def __init__(self, recording):
        self.recording, self.frames, self.seeds = recording, [], []

    def reset(self, seed):
        self.seeds.append(seed)

    def act(self, frame):
        self.frames.append(frame)
        row = min(frame.number + 124, len(self.recording) - 1)
        *axes, down = pad_in(self.recording, frame.port, row)
        return PAD.input(down, dict(zip(AXES, axes, strict=True)))

    def snapshot(self):
        pass

    def restore(self, snapshot):
        pass


class Counting(Echo):
    """Tilts the stick a little differently on each frame."""

    def __init__(self):
        super().__init__(None)

    def act(self, frame):
        self.frames.append(frame.number)
        return PAD.input([], {"stick_x": 0.4 + frame.number % 6 / 10})


def pad_in(recording, port, row):
    inputs = recording.fighter(port).inputs
    masks = zip(PAD.buttons, PAD.masks, strict=True)
    down = sorted(name for name, mask in masks if inputs["buttons"][row] & mask)
    return [*(inputs[axis][row].item() for axis in AXES), down]


@pytest.fixture
def home(tmp_path, monkeypatch, write):
    """A player's, as Slippi Launcher leaves it. Their temporary folder is named for them."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("SPARRING_HOME", str(tmp_path / "data"))
    for variable in ("XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_APPDATA"):
        monkeypatch.setenv(variable, str(tmp_path / ".config"))
    monkeypatch.setattr(tempfile, "tempdir", str(write("Álvaro/Temp/x", "").parent))
    for limit in ("dolphin._START_SECONDS", "check._STEP_SECONDS"):  # a busy machine is no fault
        monkeypatch.setattr(f"sparring.bridges.melee.{limit}", 1200)
    settings = {"settings": {"isoPath": str(write("スマブラ.iso", dolphin.DISC))}}
    write(f"{LAUNCHER}/Settings", json.dumps(settings, ensure_ascii=False))
    for name, text in PLAYERS_SETTINGS.items():
        write(f"{USER}/{name}", text)
        write(f"{BETA_USER}/{name}", text)
    return tmp_path


@pytest.fixture
def install(home):
    def install_stand_in(*games, program=ISHIIRUKA, **plan):
        report = dolphin.install(home / LAUNCHER / program, games, **plan)
        return lambda: json.loads(report.read_text())

    return install_stand_in


@pytest.fixture
def game_of(write):
    def write_game(frames):
        sides = [replays.Side([replays.STAND] * frames, port, buttons=0x100) for port in (1, 2)]
        return write(f"{frames}.slp", replays.replay(sides))

    return write_game


@pytest.fixture
def short_game(game_of):
    return game_of(20)


def choose_beta(home, is_promoted=False):
    file = home / LAUNCHER / "Settings"
    saved = json.loads(file.read_bytes()) | {"netplayPromotedToStable": is_promoted}
    saved["settings"]["useNetplayBeta"] = True
    file.write_text(json.dumps(saved))


def test_a_real_game_is_seen_as_its_replay_and_each_input_lands_unchanged(install, melee, heard):
    replay = melee / "games/a/147.slp.xz"
    report, recording = install(replay), sparring.read(replay)
    first, second = Echo(recording), Echo(recording)
    fought = sparring.melee(first, second, port=1, character="fox", games=1, listener=heard)
    assert astuple(fought) == (1, len(recording), 0, 0)
    (game,) = report()["games"]
    assert (game["characters"], game["stage"]) == ({"1": "fox", "2": "fox"}, "random")
    for port, agent in ((1, first), (2, second)):
        assert agent.frames == [recording.frame(row).seen_by(port) for row in range(len(recording))]
        for row in range(1, len(recording)):
            *axes, down = game["pads"][row][str(port)]
            assert [*np.float32(axes), down] == pad_in(recording, port, row), (port, row)


def test_a_ghost_plays_in_dolphin_as_it_would_on_the_replays_frames(install, melee, run):
    replay = melee / "edge/version_3_18.slp.xz"
    report, recording = install(replay), sparring.read(replay)
    sparring.save(sparring.learn(melee / "games/a/147.slp.xz", "p2", base="none"), "me.ghost")
    said = run("melee", "me.ghost", "--games", 1, "--seed", 3, "--json")
    assert json.loads(said.out) == {"games": 1, "frames": len(recording), "late": 0, "wrong": 0}
    (game,) = report()["games"]
    assert game["characters"] == {"2": "falco"}
    agent = sparring.agent("me.ghost")
    agent.reset(sparring.Random(3).next())
    for row, pads in enumerate(game["pads"][1:]):
        pressed, (x, y, *_, down) = agent.act(recording.frame(row).seen_by(2)), pads["2"]
        assert down == sorted(PAD.down(pressed))
        assert (x, y) == pytest.approx((pressed.axes["stick_x"], pressed.axes["stick_y"]), abs=0.02)
    assert len({str(pads) for pads in game["pads"]}) > 5


@pytest.mark.parametrize("mainline", [False, True])
def test_every_position_that_the_game_can_record_survives_the_pipe(mainline):
    from sparring.bridges.melee.pad import stick_on_pipe, trigger_on_pipe

    steps = [n for n in range(-80, 81) if n == 0 or abs(n) >= 23]
    for x, y in ((x / 80, y / 80) for x in steps for y in steps if x * x + y * y <= 6400):
        on_pipe = (stick_on_pipe(float(np.float32(value))) for value in (x, y))
        assert dolphin.stick_in_game(*on_pipe, mainline) == [x, y]
    for depth in (n / 140 for n in (0, *range(43, 141))):
        on_pipe = trigger_on_pipe(float(np.float32(depth)))
        assert dolphin.trigger_in_game([on_pipe], set(), mainline) == depth
    assert dolphin.stick_in_game((0.5 + 1) / 2, 0.5, mainline) != [0.5, 0], "plain scaling is wrong"


@pytest.mark.parametrize(
    "name",
    [
        "japanese_name_tags",
        "three_players",
        "projectiles",
        "version_3_16_rollback",
        "version_3_17_stage_events",
    ],
)
def test_live_frames_equal_those_of_awkward_replays(melee, name):
    replay = melee / f"edge/{name}.slp.xz"
    recording, reader, frames = sparring.read(replay), EventReader(), {}
    for _, payload in dolphin.messages_of(replay):
        reader.read(payload)
        if frame := reader.take_frame():
            frames[frame.number] = frame
    assert len(frames) == len(recording)
    for row in range(0, len(recording), 7):
        assert frames[row - 123] == recording.frame(row)


def test_a_player_keeps_their_controller_and_their_settings(install, home, short_game, heard):
    report, agent = install(short_game, short_game, pause_at=-110), Echo(sparring.read(short_game))
    before = {path: path.read_bytes() for path in home.glob(f"{USER}/*/*")}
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
    report, folder = install(short_game, close_at=-115, mainline=True), home / "100% ゴースト"
    fought = sparring.melee(
        Counting(), character="fox", stage="Dream Land", replays=folder, listener=heard
    )
    assert (fought.frames, heard.notes[-1]) == (8, "Dolphin was closed during a game.")
    assert report()["games"][0]["stage"] == "dream_land"
    assert [len(game) for game in sparring.recordings(folder)] == [8]


def test_the_ghost_plays_through_sudden_death_and_a_pause_in_it(install, home, short_game):
    install(short_game, sudden_death=True, pause_at=-110)
    fought = sparring.melee(agent := Counting(), character="fox", games=1)
    assert (agent.frames, fought.wrong) == (list(range(-123, -103)), 0)
    assert [len(game) for game in sparring.recordings(home / "data")] == [20]


def test_after_a_stall_only_the_newest_frame_is_answered(install, home, game_of, heard):
    install(game_of(60), stall=(-120, -80))
    folder = (home / LAUNCHER / ISHIIRUKA).parent

    class Stalling(Counting):
        def act(self, frame):
            if frame.number == -120:
                (folder / "stalled").touch()
                while not (folder / "overtaken").exists():
                    time.sleep(0.01)
            return super().act(frame)

    fought = sparring.melee(agent := Stalling(), character="fox", games=1, listener=heard)
    assert agent.frames == [*range(-123, -119), *range(-80, -63)]
    assert astuple(fought) == (1, 60, 40, 0)
    assert ["inputs are late" in warning for warning in heard.warnings] == [True]


def test_inputs_that_the_game_does_not_record_are_noticed(install, game_of, heard):
    install(game_of(60), stick_gain=-1)
    assert sparring.melee(Counting(), character="fox", games=1, listener=heard).wrong == 59
    assert ["not recording the inputs" in warning for warning in heard.warnings] == [True]


def test_a_player_can_keep_their_delay(install, short_game):
    report = install(short_game)
    assert astuple(sparring.melee(Counting(), character="fox", games=1, delay=2)) == (1, 20, 0, 0)
    assert [pads["2"][0] for pads in report()["games"][0]["pads"][:5]] == [0, 0, 0, 0.7, 0.8]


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


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        (f"{LAUNCHER}/Settings", None, "set Slippi Launcher up"),
        (f"{LAUNCHER}/Settings", "{", "not valid JSON"),
        (f"{LAUNCHER}/Settings", "[]", "not Slippi Launcher's settings"),
        (f"{LAUNCHER}/Settings", '{"settings": {"isoPath": null}}', "names no disc image"),
        ("スマブラ.iso", None, "iso: no such file"),
        (f"{LAUNCHER}/{ISHIIRUKA}", None, "Dolphin is not there"),
        (f"{LAUNCHER}/{ISHIIRUKA}", "text", "cannot be run"),
        (f"{USER}/Config/Dolphin.ini", "stray", "settings cannot be read"),
    ],
)
def test_a_broken_installation_is_named(install, home, file, content, message):
    install()
    (home / file).unlink() if content is None else (home / file).write_text(content)
    with pytest.raises(sparring.SparringError, match=message):
        sparring.melee(Echo(None), character="fox")


def test_another_program_is_not_taken_for_dolphin(home):
    dolphin.write_program(home / "other.exe", "raise SystemExit(7)")
    with pytest.raises(sparring.FileError, match="not Slippi Dolphin"):
        sparring.melee(Echo(None), character="fox", dolphin=home / "other.exe")


@pytest.mark.parametrize("is_promoted", [False, True])
def test_the_launchers_build_is_used_unless_it_may_not_work(install, home, heard, is_promoted):
    from sparring.bridges.melee.installation import find_installation

    install()
    install(program=MAINLINE, mainline=True)
    choose_beta(home, is_promoted)
    found = find_installation(None, None, heard)
    uses_beta = not (is_promoted or dolphin.IS_WINDOWS)
    assert found.program == home / LAUNCHER / (MAINLINE if uses_beta else ISHIIRUKA)
    assert found.user_folder == home / (BETA_USER if uses_beta else USER)
    assert bool(heard.notes) == (dolphin.IS_WINDOWS and not is_promoted)


@on_windows
def test_a_mainline_with_no_pipes_is_answered_with_what_to_select(install, home, monkeypatch):
    monkeypatch.setattr("sparring.bridges.melee.dolphin._PIPE_SECONDS", 0.1)
    install(program=MAINLINE, mainline=True, no_pipes=True)
    choose_beta(home)
    with pytest.raises(sparring.SparringError, match=r"has no pipe.*Stable \(Ishiiruka\)"):
        sparring.melee(Counting(), character="fox")


@on_windows
def test_another_open_dolphin_is_named_before_starting(install):
    import _winapi

    install(crash=True)
    theirs = dolphin.named_pipe(1)
    try:
        with pytest.raises(sparring.SparringError, match="another Slippi Dolphin is open"):
            sparring.melee(Counting(), character="fox")
    finally:
        _winapi.CloseHandle(theirs)


@on_windows
def test_the_ghost_plays_on_when_dolphin_drops_its_pipes(install, short_game):
    install(short_game, replug_at=-115)
    assert astuple(sparring.melee(Counting(), character="fox", games=1)) == (1, 20, 0, 0)


def test_the_check_passes_each_step_and_saves_no_game(install, home, game_of, run):
    install(game_of(700))
    said = run("melee", "--check")
    report = (home / "sparring-check.txt").read_text(encoding="utf-8")
    assert report.count("\nok ") == 12
    assert "Ishiiruka, version 3.5.0" in report
    assert "0 of 1,198 were wrong" in report
    assert "sparring-check.txt" in said.out
    assert not list(home.glob("data/**/*.slp"))


@pytest.mark.parametrize(
    ("plan", "failed", "advice"),
    [
        (None, "Slippi Dolphin is installed", "play once from Slippi Launcher"),
        ({"crash": True}, "Dolphin starts and answers", "Check that Slippi Launcher can run it"),
        ({"deaf": True}, "The menus take presses", "Gecko codes"),
        ({"close_at": 0}, "The game records the inputs that are sent", "Leave it alone"),
        ({"stick_gain": 0.7}, "The game records the inputs that are sent", "were wrong"),
    ],
)
def test_the_check_names_the_step_that_fails_and_no_path(
    install, home, game_of, run, plan, failed, advice
):
    if plan:
        install(game_of(700), **plan)
    assert advice in run("melee", "--check", code=1).err
    report = (home / "sparring-check.txt").read_text(encoding="utf-8")
    assert f"FAILED  {failed}" in report
    assert not any(part in report for part in ("/", "\\", "Álvaro", "スマブラ", home.name))


def _gcz(disc):
    block = zlib.compress(disc + os.urandom(100))
    return struct.pack("<IIQQIIQI", 0xB10BC001, 0, len(block), 132, 132, 1, 0, 0) + block


@pytest.mark.parametrize(
    "pack",
    [
        bytes,
        _gcz,
        lambda disc: b"CISO".ljust(0x8000, b"\0") + disc,
        lambda disc: b"RVZ\1".ljust(0x58, b"\0") + disc,
    ],
)
def test_only_the_right_disc_passes(write, pack):
    check_disc(write("disc", pack(dolphin.DISC)))
    for start, message in (
        (b"GALE01\0\0", "it is NTSC 1.00; use NTSC 1.02"),
        (b"GALP01\0\0", "it is PAL 1.00"),
        (b"GMSE01\0\2", "not Melee"),
    ):
        with pytest.raises(sparring.FileError, match=message):
            check_disc(write("disc", pack(start + dolphin.DISC[8:])))
    with pytest.raises(sparring.FileError, match=r"not a GameCube disc|damaged"):
        check_disc(write("disc", pack(dolphin.DISC)[:30]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "give --character"),
        ({"character": "fox", "delay": 16}, "0 to 15 frames"),
        ({"character": "foxx"}, "did you mean 'fox'"),
        ({"character": "fox", "stage": "corneria"}, "choose from battlefield"),
    ],
)
def test_a_wrong_choice_is_refused_before_dolphin_starts(options, message):
    with pytest.raises(sparring.SparringError, match=message):
        sparring.melee(Echo(None), **options)
