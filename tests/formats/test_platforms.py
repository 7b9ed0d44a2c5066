"""Fountain's and Stadium's side platforms, as newer replays record them."""

import struct

import numpy as np

import sparring
from helpers import dolphin, replays
from sparring.bridges.melee.event_reader import EventReader
from sparring.profiles.loader import load_profile
from sparring.situations.watcher import Watcher


def stadium(changes, rows):
    """`changes` has, by row, the phase of a transformation and its layout."""
    plain = replays.replay([replays.Side([replays.STAND] * rows, port) for port in (1, 2)])
    raw = bytearray(plain[15:-13])
    raw[1 + raw[1] + 0x14] = 3
    for row, change in changes.items():
        at = raw.index(struct.pack(">Bi", 0x3C, row - 123))
        raw[at:at] = struct.pack(">BiHH", 0x41, row - 123, *change)
    raw[1:2] = struct.pack(">BBH", raw[1] + 3, 0x41, 8)
    return plain[:11] + struct.pack(">I", len(raw)) + raw + plain[-13:]


def test_fighters_stand_at_the_height_of_fountains_platform(melee):
    stood = []
    for fighter in sparring.read(melee / "edge/version_3_17_stage_events.slp.xz").fighters:
        x, y, height, airborne = (fighter.columns[n] for n in ("x", "y", "platform_y", "airborne"))
        on_one = (airborne == 0) & (np.abs(x) > 22) & (np.abs(x) < 49) & (y > 2)
        assert np.abs(y - height)[on_one].max() < 0.3
        stood += height[on_one].tolist()
    assert len(set(stood)) > 5


def test_stadiums_platforms_are_gone_while_it_is_transformed(write):
    fire, plain = 3, 5
    changes = {1: (3, fire), 2: (4, fire), 3: (5, fire), 4: (0, fire), 5: (4, plain), 6: (5, plain)}
    path, reader, live = write("a.slp", stadium(changes, 8)), EventReader(), []
    heights = [25, 25, 0, 0, 0, 0, 25, 25]
    assert sparring.read(path).fighter(1).columns["platform_y"].tolist() == heights
    for _, payload in dolphin.messages_of(path):
        reader.read(payload)
        live += [frame.own["platform_y"]] if (frame := reader.take_frame()) else []
    assert live == heights


def test_a_replay_that_does_not_record_them_has_no_heights(games):
    assert "platform_y" not in sparring.read(games[0]).fighter(1).columns


def test_a_ghost_sees_a_platform_where_it_is():
    profile, seen = load_profile("melee"), []
    watcher, at = Watcher(profile), [f.name for f in profile.features].index("over_platform")
    for recorded in ({"platform_y": 5.0}, {}):
        fighters = {1: {"state": 14, "x": 30, "y": 25.0, **recorded}, 2: {"state": 14, "x": 0}}
        seen.append(watcher.see(sparring.Frame(0, fighters, stage="fountain_of_dreams"))[at])
    assert seen == [2000, 500]
