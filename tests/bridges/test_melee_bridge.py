"""`sparring melee`, through the real libmelee, against a stand-in for Dolphin."""

import json
import os
import struct
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest

import sparring
from helpers import dolphin, needs, replays
from sparring.bridges.melee.disc import check_disc
from sparring.bridges.melee.event_reader import EventReader
from sparring.bridges.melee.installation import find_installation
from sparring.profiles.loader import load_profile

needs.module("melee")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stand-in is Linux's Dolphin")
PAD = load_profile("melee").pad
AXES = ("stick_x", "stick_y", "c_stick_x", "c_stick_y", "trigger")
PLAYERS_SETTINGS = {
    "Config/Dolphin.ini": "[Core]\nSIDevice0 = 6\nSlippiOnlineDelay = 2\nGFXBackend = Vulkan\n",
    "Config/GCPadNew.ini": "[GCPad1]\nDevice = evdev/0/Box\n[GCPad2]\nMain Stick/Radius = 70\n",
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


def pad_in(recording, port, row):
    inputs = recording.fighter(port).inputs
    masks = zip(PAD.buttons, PAD.masks, strict=True)
    down = sorted(name for name, mask in masks if inputs["buttons"][row] & mask)
    return [*(inputs[axis][row].item() for axis in AXES), down]


@pytest.fixture
def home(tmp_path, monkeypatch, write):
    """A player's, as Slippi Launcher leaves it."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / ".config"))
    settings = {"settings": {"isoPath": str(write("melee.iso", dolphin.DISC))}}
    write(".config/Slippi Launcher/Settings", json.dumps(settings))
    for name, text in PLAYERS_SETTINGS.items():
        write(f".config/SlippiOnline/{name}", text)
    return tmp_path


@pytest.fixture
def install(home):
    program = home / ".config/Slippi Launcher/netplay/Slippi_Online-x86_64.AppImage"

    def install_stand_in(*games, **plan):
        report = dolphin.install(program, games, **plan)
        return lambda: json.loads(report.read_text())

    return install_stand_in


@pytest.fixture
def short_game(write):
    sides = [replays.Side([replays.STAND] * 20, port, buttons=0x100) for port in (1, 2)]
    return write("short.slp", replays.replay(sides))


def test_a_real_game_is_seen_as_its_replay_and_each_input_lands_unchanged(install, melee, heard):
    replay = melee / "games/a/147.slp.xz"
    report, recording = install(replay), sparring.read(replay)
    first, second = Echo(recording), Echo(recording)
    fought = sparring.melee(first, second, port=1, character="fox", games=1, listener=heard)
    assert (fought.games, fought.frames) == (1, len(recording))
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
    assert json.loads(said.out) == {"games": 1, "frames": len(recording)}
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
    ["japanese_name_tags", "three_players", "projectiles", "version_3_16_rollback", "version_3_18"],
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
    before = {path: path.read_bytes() for path in home.glob(".config/SlippiOnline/*/*")}
    fought = sparring.melee(agent, character="Marth", listener=heard)
    seen = report()
    assert (fought.games, fought.frames, len(set(agent.seeds))) == (2, 40, 2)
    assert [(g["characters"], g["stage"]) for g in seen["games"]] == 2 * [
        ({"2": "marth"}, "the player's")
    ]
    for game in seen["games"]:
        assert [pads["2"][-1] for pads in game["pads"]] == [[]] + 19 * [["a"]]
    assert seen["arguments"][:2] == ["-e", str(home / "melee.iso")]
    core, first, second = (seen["settings"][name] for name in ("Core", "GCPad1", "GCPad2"))
    assert (core["sidevice0"], core["gfxbackend"], first["device"]) == (
        "6",
        "Vulkan",
        "evdev/0/Box",
    )
    assert (core["slippionlinedelay"], second["main stick/radius"]) == ("0", "100")
    assert "Slippi/user.json" not in seen["files"]
    assert not Path(seen["arguments"][3]).exists()
    assert {path: path.read_bytes() for path in home.glob(".config/SlippiOnline/*/*")} == before
    assert not seen["sent_while_idle"]
    assert heard.notes.count("The game is paused. Play goes on when it does.") == 2
    assert heard.notes[-1] == "Dolphin was closed."
    assert heard.warnings == 2 * ["Echo plays marth, but has fox"]


def test_closing_dolphin_in_a_game_ends_the_session(install, short_game, heard):
    report = install(short_game, stray_at=-120, close_at=-115, mainline=True)
    agent = Echo(sparring.read(short_game))
    fought = sparring.melee(agent, character="fox", stage="Dream Land", listener=heard)
    assert (fought.frames, heard.notes[-1]) == (7, "Dolphin was closed during a game.")
    assert report()["games"][0]["stage"] == "dream_land"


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
        ("Slippi Launcher/Settings", None, "Set the launcher up, or give --dolphin and --iso"),
        ("Slippi Launcher/Settings", "{", "not valid JSON"),
        ("Slippi Launcher/Settings", "[]", "not Slippi Launcher's settings"),
        ("Slippi Launcher/Settings", '{"settings": {"isoPath": null}}', "names no disc image"),
        ("../melee.iso", None, "melee.iso: no such file"),
        ("Slippi Launcher/netplay/Slippi_Online-x86_64.AppImage", None, "Dolphin is not there"),
        ("Slippi Launcher/netplay/Slippi_Online-x86_64.AppImage", "text", "cannot be run"),
        (
            "Slippi Launcher/netplay/Slippi_Online-x86_64.AppImage",
            "#!/bin/sh",
            "not Slippi Dolphin",
        ),
        ("SlippiOnline/Config/Dolphin.ini", "stray", "settings cannot be read"),
    ],
)
def test_a_broken_installation_is_named(install, home, file, content, message):
    install()
    path = home / ".config" / file
    path.unlink() if content is None else path.write_text(content)
    with pytest.raises(sparring.SparringError, match=message):
        sparring.melee(Echo(None), character="fox")


@pytest.mark.parametrize(
    ("settings", "promoted", "build"),
    [({"useNetplayBeta": True}, False, "netplay-beta"), ({}, True, "netplay")],
)
def test_the_launchers_newer_build_is_found(home, write, settings, promoted, build):
    saved = {"settings": settings, "netplayPromotedToStable": promoted}
    write(".config/Slippi Launcher/Settings", json.dumps(saved))
    program = write(f".config/Slippi Launcher/{build}/Slippi_Netplay_Mainline-x86_64.AppImage", "")
    config = write(f".config/slippi-dolphin/{build}/Config/Dolphin.ini", "")
    found = find_installation(None, home / "melee.iso", None)
    assert (found.program, found.user_folder) == (program, config.parents[1])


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
        ({"character": "foxx"}, "did you mean 'fox'"),
        ({"character": "fox", "stage": "corneria"}, "choose from battlefield"),
    ],
)
def test_a_wrong_choice_is_refused_before_dolphin_starts(options, message):
    with pytest.raises(sparring.SparringError, match=message):
        sparring.melee(Echo(None), **options)
