"""A Melee game's frames reach an agent, and its inputs reach the game, unchanged and in time."""

import json
import threading
from dataclasses import astuple

import numpy as np
import pytest

import sparring
from helpers import dolphin, needs
from helpers.melee_agents import PAD, Counting, Echo, pad_in
from helpers.slippi_launcher import (
    ISHIIRUKA,
    LAUNCHER,
    has_stand_in,
    on_windows,
)
from sparring.bridges.melee.event_reader import EventReader

needs.module("melee")
pytestmark = has_stand_in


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


def test_the_ghost_plays_through_sudden_death_and_a_pause_in_it(install, home, short_game):
    install(short_game, sudden_death=True, pause_at=-110)
    fought = sparring.melee(agent := Counting(), character="fox", games=1)
    assert (agent.frames, fought.wrong) == (list(range(-123, -103)), 0)
    assert [len(game) for game in sparring.recordings(home / "data")] == [20]


def test_after_a_stall_only_the_newest_frame_is_answered(
    install, home, game_of, heard, monkeypatch
):
    from sparring.bridges.melee.stream import Stream

    install(game_of(60), stall=(-120, -80))
    folder, take, all_came = (home / LAUNCHER / ISHIIRUKA).parent, Stream._take, threading.Event()

    def watched_take(stream, host):
        if (folder / "overtaken").exists():  # so each frame was in an earlier batch
            all_came.set()
        return take(stream, host)

    monkeypatch.setattr(Stream, "_take", watched_take)

    class Stalling(Counting):
        def act(self, frame):
            if frame.number == -120:
                (folder / "stalled").touch()
                all_came.wait()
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


@on_windows
def test_the_ghost_plays_on_when_dolphin_drops_its_pipes(install, short_game):
    install(short_game, replug_at=-115)
    assert astuple(sparring.melee(Counting(), character="fox", games=1)) == (1, 20, 0, 0)
