"""A live frame gives the situation that the recording of it does, on every frame."""

from dataclasses import replace

import numpy as np
import pytest

import sparring
from helpers.brawl import PROFILE, Brawl, Pacer
from sparring.game.heads import heads_of
from sparring.game.program import MISSING
from sparring.game.recording import Fighter, Recording
from sparring.profiles.loader import built_in_names, load_profile
from sparring.situations.observer import Observer
from sparring.situations.watcher import Watcher

MELEE = load_profile("melee")


def check_agreement(profile, recording, port):
    observer, frames = (
        Observer(profile),
        [recording.frame(r).seen_by(port) for r in range(len(recording))],
    )
    watcher = Watcher(profile)
    assert np.array_equal(
        [watcher.see(f).copy() for f in frames], observer.situations(recording, port)
    )
    if profile.policy:
        sizes = [head.size for head in heads_of(profile.controller)]
        classes = np.random.default_rng(0).integers(sizes, size=(len(frames) // 5 + 1, len(sizes)))
        classes, watcher, live = (
            classes.repeat(5, axis=0)[: len(frames)],
            Watcher(profile, policy=profile.policy),
            [],
        )
        for frame, held in zip(frames, classes, strict=True):
            watcher.watch.fields[len(profile.fields) :][: len(sizes)] = held
            live.append(watcher.see(frame).copy())
        assert np.array_equal(live, observer.policy_situations(recording, port, classes))


@pytest.mark.parametrize("name", built_in_names())
def test_every_built_in_game_on_made_up_frames(name):
    try:
        profile = load_profile(name)
    except sparring.FileError:
        pytest.skip("it has no moves until they are drafted")
    random, length = np.random.default_rng(1), 400
    states = [first for _, first, _, _ in profile.states]

    def fighter(port):
        columns = {
            n: random.normal(0, 40, length) if unit == "amount" else random.integers(-1, 3, length)
            for n, unit in profile.fields
        }
        columns = {n: c for n, c in columns.items() if not n.startswith("projectile")}
        return Fighter(
            port,
            random.random(length) < 0.98,
            columns | {"state": random.choice(states, length // 4).repeat(4)},
        )

    rows = np.sort(random.integers(length, size=300))
    items = {
        "row": rows,
        "owner": random.choice([0, 2, 4], 300),
        "kind": random.integers(50, 58, 300),
    }
    items |= {"x": random.normal(0, 40, 300), "y": random.normal(0, 9, 300)}
    stage = profile.stages[-1] if profile.stages else None
    check_agreement(
        profile,
        Recording("", np.arange(length), (fighter(2), fighter(4)), "", items, stage=stage),
        4,
    )


def test_alpha_fighter(matches):
    check_agreement(load_profile("alpha_fighter"), sparring.read(matches[0]).part(slice(1500)), 2)


def test_real_melee_between_ports_1_and_3(melee):
    recording = sparring.read(melee / "games/a/014.slp.xz").part(slice(2500))
    assert [fighter.port for fighter in recording.fighters] == [1, 3]
    check_agreement(MELEE, recording, 3)


def test_real_doubles_keep_a_history_for_each_enemy(melee):
    recording = sparring.read(next(melee.glob("edge/doubles_player_absent*")))
    port = recording.fighters[0].port
    column = [feature.name for feature in MELEE.features].index("opponent_speed_away")
    speeds = Observer(MELEE).situations(recording, port)[1:, column]
    at_switches = speeds[(np.diff(recording.nearest_enemy(port)) != 0) & (speeds != MISSING)]
    assert len(at_switches) > 20
    assert np.median(np.abs(at_switches)) < 150
    check_agreement(MELEE, recording.part(slice(-2500, None)), port)


def test_features_see_a_teammate():
    game, profile = Brawl((1, 2, 3, 4), {1: 0, 2: 1, 3: 0, 4: 1}), load_profile(PROFILE)
    recording = sparring.Match(game, [Pacer() for _ in range(4)], 0).play().part(slice(500))
    check_agreement(profile, recording, 3)
    column = [feature.name for feature in profile.features].index("own_teammate_x")
    assert Observer(profile).situations(recording, 3)[0, column] == -410
    alone = replace(recording, fighters=recording.fighters[1:])
    assert Observer(profile).situations(alone, 3)[0, column] == MISSING
