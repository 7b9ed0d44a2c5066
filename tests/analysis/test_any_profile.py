"""What the detectors make of a game whose profile says little, as a draft's does."""

import numpy as np

from sparring.analysis.notes import Scout
from sparring.game.recording import Fighter, Recording
from sparring.profiles.loader import load_report_spec

PROFILE = """
format = 2
name = "drafted"

[moves]
stand = { states = "0", kind = "passive" }
crouch = { states = "1" }
uppercut = { states = "2", stance = "attacking" }
hurt = { states = "3", kind = "forced", stance = "damaged" }

[standard]
"""


def sides(write, own, foe, health=100):
    scout = Scout(load_report_spec(write("drafted.toml", PROFILE)))
    columns = (
        {"state": np.repeat(*zip(*runs, strict=True)), "health": np.broadcast_to(health, 400)}
        for runs in (own, foe)
    )
    fighters = tuple(Fighter(port, np.ones(400, bool), c) for port, c in enumerate(columns, 1))
    return scout, scout.sides(Recording("made up", np.arange(1, 401), fighters, ""), 1)


def test_a_crouch_within_a_motion_is_no_action(write):
    runs = [(0, 50), (1, 6), (2, 44), (0, 100), (1, 100), (0, 100)]
    scout, (own, *_) = sides(write, runs, [(0, 400)])
    assert [scout.book.words[word] for word in own.words[own.is_action]] == ["uppercut", "crouch"]


def test_a_late_hit_is_by_the_latest_attack_and_never_by_a_projectile_that_nobody_has(write):
    health = np.repeat([100, 90, 80], [60, 290, 50])
    victim = [(0, 60), (3, 20), (0, 270), (3, 20), (0, 30)]
    scout, (_, _, dealt, _) = sides(write, [(0, 20), (2, 30), (0, 350)], victim, health)
    assert [scout.book.words[word] for word in dealt.causes] == ["uppercut", "an unknown attack"]
