"""The rigs that ghosts' play is measured with must be right themselves."""

from itertools import islice

import numpy as np
import pytest
from benchmarks.footsies.cpu import Cpu
from benchmarks.footsies.figures import Figures, new_round
from benchmarks.footsies.game import ATTACK, Footsies, FrameData
from benchmarks.footsies.logs import Logged, fits_cpu, frames_reproduced, prepare, rounds_of
from benchmarks.footsies.missing_rounds import follow_ups
from benchmarks.habits.styles import HELD_OUT, STYLES, TUNED
from benchmarks.habits.tally import Tally
from benchmarks.habits.trial import HabitResult, contender, matches

import sparring
from helpers import needs
from sparring.agents.series import new_match


def test_both_halves_have_every_kind_of_habit():
    tuned, held_out = ({h.kind for s in half for h in s.habits} for half in (TUNED, HELD_OUT))
    assert tuned == held_out
    assert len(tuned) == 14


def test_the_detectors_find_habits_only_in_a_player_who_has_them():
    style, tallies = STYLES["heckler"], (Tally(), Tally())
    for tally, player in zip(tallies, (style, style.without_habits()), strict=True):
        for recording, port in matches(contender(player), ["archer"], 2, seed=0):
            tally.add(recording, port, style.habits)
    for habit in style.habits:
        assert tallies[1].cues[habit.name] >= 5
        assert tallies[0].rate(habit) > 0.5 > 0.25 > tallies[1].rate(habit)


@pytest.mark.parametrize(("ghost", "is_kept"), [(0.49, False), (0.5, True)])
def test_a_habit_is_kept_from_half_way(ghost, is_kept):
    assert HabitResult(TUNED[0].habits[0], 5, 0.75, 0.25, ghost).is_kept == is_kept


def _replays_alike(match, frames):
    def pads():
        while match.game.winner is None and match.frame.number < 3 * frames:
            match.tick()
        return [fighter.inputs["pad"].tolist() for fighter in match.recording().fighters]

    for _ in range(frames):
        match.tick()
    snapshot, first = match.snapshot(), pads()
    match.restore(snapshot)
    return pads() == first


def test_the_players_roll_back():
    assert _replays_alike(new_match(contender(TUNED[0]), contender(HELD_OUT[0]), 1), 300)


class Walker:
    def reset(self, seed): ...
    def snapshot(self): ...
    def restore(self, snapshot): ...

    def act(self, frame):
        return 2 if frame.number % 40 < 30 else ATTACK


@pytest.fixture(scope="module")
def footsies(tmp_path_factory):
    source = needs.shared("footsies")
    logs, profile = prepare(source, tmp_path_factory.mktemp("footsies"), 12)
    return FrameData(source / "frame_data.json"), logs, profile


def test_footsies_reproduces_the_logs_and_notices_a_changed_input(footsies):
    data, logs, _ = footsies
    for logged in islice(rounds_of(logs), 12):
        assert frames_reproduced(data, logged) == len(logged)
        assert fits_cpu(logged)
    mashed = [(a, b._replace(pad=ATTACK * (n % 2))) for n, (a, b) in enumerate(logged)]
    assert frames_reproduced(data, mashed) < len(mashed)
    assert not fits_cpu(mashed)


def test_footsies_shows_what_the_drafted_profile_reads(footsies):
    data, logs, profile = footsies
    played = new_round(Walker(), data, 0).play().fighter(1)
    assert played.columns.keys() == sparring.read(logs[0], game=profile).fighter(1).columns.keys()
    assert _replays_alike(new_round(Walker(), data, 0), 20)


def test_a_hit_is_confirmed_by_a_special_within_twenty_frames():
    figures, cpu = Figures(), np.repeat([0, 200, 0], [5, 17, 20])
    for wait in (25, 26):
        figures.add(np.repeat([100, 110], [wait, 42 - wait]), np.zeros(42), cpu, won=True)
    assert (figures.hits, figures.confirms) == (2, 1)


def test_the_cpus_odds_show_when_lost_rounds_are_left_out(footsies):
    rounds = []
    for seed in range(400):
        cpu, logged = Cpu(seed), []
        match = sparring.Match(
            game := Footsies(footsies[0], ((), cpu.countdown)), (Walker(), cpu), seed
        )
        while game.winner is None and len(logged) < 300:
            match.tick()
            logged.append([(f.x, f.life, f.guard, f.action["id"], 0, 0) for f in game.fighters])
        pads = zip(*(f.inputs["pad"][1:] for f in match.recording().fighters), strict=True)
        rounds.append([
            tuple(Logged(pad, *rest) for pad, rest in zip(*frame, strict=True))
            for frame in zip(pads, logged, strict=True)
        ])  # fmt: skip
    assert abs(follow_ups(rounds)["hit"].deviations) < 2.5
    assert (
        follow_ups(r for r in rounds if r[-1][0].life or len(r) % 4 == 0)["hit"].deviations < -2.5
    )
