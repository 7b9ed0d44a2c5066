"""Every command that names a player's habits names the same ones."""

import pytest
from benchmarks.habits.styles import STYLES
from benchmarks.habits.trial import record

import sparring
from sparring.analysis.habits import habits_in
from sparring.analysis.notes import Scout
from sparring.profiles.loader import load_report_spec


def sentences(habits):
    return sorted(habit["sentence"] for habit in habits)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Three matches of a scripted player, and three of the same script without its habits."""
    folder, style = tmp_path_factory.mktemp("played"), STYLES["heckler"]
    paths = [[folder / f"{name}{number}.match" for number in range(3)] for name in "ab"]
    record(style, paths[0])
    record(style.without_habits(), paths[1])
    return paths


def test_scout_a_ghost_likeness_and_the_window_agree(played, run, heard):
    own, copy = played
    told = sparring.scout(own, "p1", listener=heard)["habits"]
    assert ("on waking up", "anti-air") in {(habit["situation"], habit["move"]) for habit in told}

    run("learn", *own, "--player", "p1", "--play", "none", "-o", "a.ghost")
    assert sentences(sparring.inspect("a.ghost")["habits"]) == sentences(told)
    assert sentences(sparring.scout("a.ghost", output="a.html")["habits"]) == sentences(told)
    assert told[0]["sentence"] in run("inspect", "a.ghost").out

    games = [(match, 1) for match in sparring.recordings(own)]
    assert sentences(habits_in(Scout(load_report_spec("alpha_fighter")), games)) == sentences(told)

    lost = [h for h in sparring.likeness(own, copy, "p1").habits if h.first > h.second]
    rates = {(h["situation"], h["move"], h["rate"], h["chances"]) for h in told}
    assert lost
    assert {(habit.cue, habit.move, habit.first, habit.times[0]) for habit in lost} <= rates


def test_a_ghost_says_which_games_its_habits_came_from(played, run, heard):
    own, _ = played
    run("learn", *own[:2], "--player", "p1", "--play", "none", "-o", "a.ghost")
    run("learn", own[2], "--player", "p1", "--into", "a.ghost")
    facts = sparring.inspect("a.ghost")
    assert "found in 2 of its 3 games" in facts["habits_note"]
    earlier = sparring.scout(own[:2], "p1", listener=heard)["habits"]
    assert sentences(facts["habits"]) == sentences(earlier)

    run("learn", *own, "--player", "p1", "--into", "a.ghost")
    facts, told = sparring.inspect("a.ghost"), sparring.scout(own, "p1", listener=heard)["habits"]
    assert (facts["habits_note"], sentences(facts["habits"])) == (None, sentences(told))


def test_everyones_ghosts_have_scouts_habits(played, tmp_path, heard):
    own, _ = played
    name = sparring.read(own[0]).fighter(1).name
    ghosts = map(sparring.load_ghost, sparring.learn_everyone(own, tmp_path, listener=heard))
    habits = sparring.inspect(next(g for g in ghosts if g.player == (name,)))["habits"]
    assert sentences(habits) == sentences(sparring.scout(own, "p1", listener=heard)["habits"])


def test_a_merged_or_older_ghost_names_what_it_does_more_than_its_base(played, tmp_path, heard):
    parts = [sparring.learn(match, "p1", play="none") for match in played[0]]
    facts = sparring.inspect(merged := sparring.merge(parts))
    assert "more than its base expects" in facts["habits_note"]
    assert "anti air" in {habit["move"] for habit in facts["habits"]}
    assert sparring.scout(merged, output=tmp_path / "a.html")["habits"] == facts["habits"]
