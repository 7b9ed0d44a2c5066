"""Cooperative habits, in a small game of two against two."""

import numpy as np
import pytest
from benchmarks.teams import kept
from benchmarks.teams.owners import TUNED_ON, Owner
from benchmarks.teams.scrum import PROFILE

import sparring
from sparring.analysis.teamwork import FLANKS, HANGS_BACK, RESCUES
from sparring.game.program import MISSING
from sparring.profiles.loader import load_profile, parse_profile
from sparring.situations.observer import Observer
from sparring.situations.watcher import Watcher

GUARD = TUNED_ON["guard"]


@pytest.fixture(scope="module")
def lessons(tmp_path_factory):
    return tmp_path_factory.mktemp("scrums")


@pytest.fixture(scope="module")
def trial(lessons):
    return kept.trial(GUARD, lessons, tests=5)


def test_a_ghost_keeps_each_habit_and_loses_it_with_its_partner_hidden(trial):
    assert [each.owner.words for each in trial] == [RESCUES, FLANKS, HANGS_BACK]
    for owner, ghost, blind in trial:
        assert kept.rate(ghost) >= 0.7 * kept.rate(owner)
        assert owner.is_shown
        assert not blind.is_shown
    owners, ghosts, blinds = (sum(map(kept.lift, each)) for each in zip(*trial, strict=True))
    assert ghosts > owners / 2 > blinds


def test_scout_names_them_and_finds_none_in_a_player_who_has_none(trial, lessons, run, tmp_path):
    said = run("scout", lessons, "--game", PROFILE, "--player", "p1", "-o", "a.html").out
    page = (tmp_path / "a.html").read_text(encoding="utf-8").lower()
    for words in GUARD[0]:
        assert words in said
        assert words.split("'")[0] in page
    named = {habit["habit"] for habit in sparring.scout(lessons, "p2", game=PROFILE)["teamwork"]}
    assert not named, "though a flanker changes where everyone stands"
    assert not any(habit.is_shown for habit in kept.habits(kept.matches(Owner, range(4))).values())


def test_a_ghost_sees_in_play_what_it_learned_from():
    profile, [match] = load_profile(PROFILE), kept.matches(Owner, range(1))
    names = [each.name for each in profile.policy.features]
    learned = Observer(profile).policy_situations(match, 2, np.zeros((len(match), 2), np.int32))
    watcher = Watcher(profile, profile.policy)
    live = np.array([watcher.see(match.frame(row).seen_by(2)).copy() for row in range(len(match))])
    for name in ("other_ahead", "mark_ahead", "rescue_age", "combo_ahead", "target_ahead"):
        column = names.index(name)
        assert live[:, column].tolist() == learned[:, column].tolist()
        assert len({*live[:, column]} - {MISSING}) > 5, name


def test_a_move_for_every_few_states():
    text = 'name = "a"\n[moves]\nhit = {{ states = "10-24", every = {}, short = 3 }}\n[standard]'
    moves = parse_profile(text.format(10).encode(), "a.toml").moves
    assert [(move.name, move.short) for move in moves[:2]] == [("hit_10", 3), ("hit_20", 3)]
    for wrong in (text.format(0), text.format(1).replace("24", "2000000000")):
        with pytest.raises(sparring.FileError, match=r"moves\.hit\.every"):
            parse_profile(wrong.encode(), "a.toml")
