"""The measures of Melee play, on scenes whose right answers are known."""

import numpy as np
import pytest
from benchmarks.melee.conduct import conduct_of, total
from benchmarks.melee.rate import Rate
from benchmarks.melee.shown import hands_in
from benchmarks.melee.stale import Stale

import sparring

A, L = 16, 512
JAB, BACK_AIR, UP_TILT, GRAB, SHINE, DAMAGED, FLYING, FALLING = 44, 67, 56, 212, 360, 78, 88, 29


class Scene:
    """Two Foxes who stand 20 units apart on Battlefield. Ours is on the left, and faces right."""

    def __init__(self, rows=400):
        def column(value):
            return np.full(rows, value)

        self.own, self.other = (
            {"state": column(14), "character": column(1), "x": column(x), "y": column(0.0)}
            | {"facing": column(facing), "percent": column(0.0), "l_cancel": column(0)}
            for x, facing in ((0.0, 1), (20.0, -1))
        )
        axes = ("stick_x", "stick_y", "c_stick_x", "c_stick_y", "trigger")
        self.pad = {"pad": column(0)} | {axis: column(0.0) for axis in axes}

    def hit(self, victim, row, damage):
        victim["state"][row : row + 10] = DAMAGED
        victim["percent"][row:] += damage

    def recording(self):
        present = np.ones(len(self.own["x"]), bool)
        fighters = (
            sparring.Fighter(1, present, self.own, self.pad, "fox"),
            sparring.Fighter(2, present, self.other, {}, "fox"),
        )
        frames = np.arange(1, len(present) + 1, dtype=np.int32)
        return sparring.Recording("scene", frames, fighters, "", game="melee", stage="battlefield")

    def counts(self, name):
        rate = conduct_of(self.recording(), 1)[name]
        return rate.count, rate.chances


class Jabber:
    """It presses A whenever it sees its opponent within 30 units."""

    def reset(self, seed):
        pass

    def act(self, frame):
        assert "pad" not in frame.own
        return A * (abs(frame.opponent["x"] - frame.own["x"]) < 30)


@pytest.mark.parametrize(
    ("attack", "across", "up", "in_range", "from_afar"),
    [
        (JAB, 20, 0, 1, 0),
        (JAB, -20, 0, 0, 0),
        (JAB, 26, 0, 0, 0),
        (JAB, 20, 31, 0, 0),
        (BACK_AIR, -20, 29, 1, 0),
        (BACK_AIR, 20, 0, 0, 0),
        (UP_TILT, -20, 0, 1, 0),
        (SHINE, 51, 0, 0, 1),
    ],
)
def test_an_attack_is_aimed_only_near_and_on_its_own_side(attack, across, up, in_range, from_afar):
    scene = Scene()
    scene.own["state"][10:30] = attack
    scene.other["x"][:], scene.other["y"][:] = across, up
    assert scene.counts("in_range") == (in_range, 1)
    assert scene.counts("from_afar") == (from_afar, 1)


def test_a_shine_off_the_stage_and_a_jab_at_the_dead_are_not_attacks():
    scene = Scene()
    scene.own["state"][10:14], scene.own["x"][:50] = SHINE + 5, -80
    scene.own["state"][100:110], scene.other["state"][90:150] = JAB, 0
    assert scene.counts("in_range") == (0, 0)


def test_hits_shields_and_catches_connect():
    scene = Scene()
    for row, attack in zip(range(10, 300, 60), (JAB, JAB, JAB, GRAB, GRAB), strict=True):
        scene.own["state"][row : row + 10] = attack
    scene.hit(scene.other, 12, 4)
    scene.other["state"][72:78] = 181
    scene.own["state"][200:202] = GRAB + 1
    assert scene.counts("connects") == (3, 5)
    assert scene.counts("grabs") == (1, 2)


def test_an_opening_ends_45_frames_after_the_victim_is_back_in_control():
    scene = Scene()
    for row in (10, 60, 130):
        scene.hit(scene.other, row, 10)
    scene.other["percent"][300:] += 3  # a laser with no flinch
    assert scene.counts("damage") == (30, 2)


def test_only_a_fighter_who_was_free_could_have_shielded():
    scene = Scene()
    for row in (10, 100, 200):
        scene.other["state"][row : row + 10] = JAB
    scene.own["state"][5:12], scene.own["state"][12:18] = 179, 181
    scene.hit(scene.own, 102, 4)
    scene.own["state"][190:202] = UP_TILT
    scene.hit(scene.own, 202, 4)
    assert scene.counts("shields") == (1, 2)


def test_techs_and_the_presses_that_make_them():
    scene = Scene()
    for row, landing in ((100, 199), (200, 183), (300, 183)):
        scene.own["state"][row - 30 : row], scene.own["state"][row : row + 20] = FLYING, landing
    scene.pad["pad"][[90, 170, 195, 275]] = L  # in time, locked out by the one before, and early
    assert scene.counts("techs") == scene.counts("tech_presses") == (1, 3)


def test_the_ledge_counts_only_in_recoveries_long_enough_to_take_it():
    scene = Scene()
    for row, free in ((10, 30), (110, 30), (210, 10)):
        scene.other["state"][row : row + 20] = FLYING
        scene.other["state"][row + 20 : row + 20 + free] = FALLING
        scene.other["x"][row + 5 : row + 20 + free] = 90
    scene.own["state"][40:50] = 253
    assert scene.counts("ledge") == (1, 2)


def test_movement_l_cancels_and_deaths():
    scene = Scene(3600)
    state = scene.own["state"]
    state[10:15] = state[20:25] = 20
    state[50:53], state[53:63], state[100:110] = 24, 43, 43
    state[200:207] = state[300:315] = 70
    scene.own["l_cancel"][[200, 300]] = 1, 2
    scene.hit(scene.own, 900, 12)
    state[1000:1060] = state[2000:2060] = scene.other["state"][3000:3060] = 0
    twice = total([conduct_of(scene.recording(), 1)] * 2)
    expected = {"dashes": 2, "wavedashes": 1, "l_cancels": 0.5, "unforced_deaths": 1, "kos": 1 / 3}
    assert {name: twice[name].value for name in expected} == pytest.approx(expected)
    assert twice.minutes == pytest.approx(2)
    assert twice.longest_stall == 3600 - 50 - 10 - 2 * 60  # since the jump, less a hit and deaths


@pytest.mark.parametrize("lag", [5, 20])
def test_the_reaction_time_is_how_late_the_stick_follows_a_roll(lag):
    scene = Scene(12_000)
    for count, row in enumerate(range(50, 11_900, 100)):
        scene.other["state"][row : row + 30] = 233 + count % 2
        scene.pad["stick_x"][row + lag : row + 50] = 1 if count % 2 else -1
    seen = conduct_of(scene.recording(), 1)
    assert seen.reaction == pytest.approx(lag, abs=1.5)
    assert (seen["follows_early"].value > 0) == (lag < 12)


def test_running_at_an_opponent_who_mostly_rolls_away_is_not_following():
    scene = Scene(4000)
    for count, row in enumerate(range(50, 3900, 100)):
        scene.other["state"][row : row + 30] = 234 if count % 4 else 233
        scene.pad["stick_x"][row + 1 : row + 50] = 1
    assert conduct_of(scene.recording(), 1)["follows_early"].value == pytest.approx(0)


def test_the_interval_covers_the_true_rate_though_events_come_in_bursts():
    random, rows, covered = np.random.default_rng(0), np.arange(0, 108_000, 100), 0
    for _ in range(200):
        rate = Rate.of(rows, np.repeat(random.random(len(rows) // 9) < 0.3, 9))
        covered += abs(rate.value - 0.3) < rate.margin
    assert 180 <= covered < 200


def test_shown_a_game_only_the_stale_control_presses_from_afar():
    scene = Scene()
    scene.other["x"][:] = np.where(np.arange(400) // 50 % 2, 20, 60)
    seeing, stale = (
        hands_in([scene.recording()], "p1", agent=agent)["far_presses"]
        for agent in (Jabber(), Stale(Jabber(), lag=50))
    )
    assert (seeing.count, seeing.chances) == (0, 4)
    assert (stale.count, stale.chances) == (3, 3)
