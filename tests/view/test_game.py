"""The game's data folder, training and upkeep, without a window."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import sparring
from helpers.agents import Loop, inputs, run_for
from helpers.home import Riser, played_in
from sparring.alpha.advantage import AdvantageMeter
from sparring.alpha.dojo import exercises
from sparring.analysis.ghost_habits import habits_carried
from sparring.api.play import write_report
from sparring.game.agent import turned
from sparring.ghost.files.friends import keep_friend
from sparring.support.stored import save_json
from sparring.support.text import in_words
from sparring.view.coverage import coverage_of
from sparring.view.home import Home, load_match
from sparring.view.progress import load_progress
from sparring.view.settings import Settings
from sparring.view.takeover import Takeover
from sparring.view.titles import with_titles
from sparring.view.upkeep import AbandonedError, Upkeep

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(scope="module")
def first_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARRING_HOME", str(tmp_path_factory.mktemp("home")))
        played_in(home := Home(), "Ann", Riser())
    return home


@pytest.fixture
def home(first_home, tmp_path, monkeypatch):
    monkeypatch.setenv("SPARRING_HOME", str(shutil.copytree(first_home.folder, tmp_path / "home")))
    return Home()


def test_an_attack_is_told_by_its_title_unless_it_is_the_opponents():
    told = with_titles("After being hit by low weak: high weak, followed by low weak", "anvil")
    assert told == "After being hit by shin kick or ankle tap: palm, followed by ankle tap"


@pytest.mark.parametrize(
    ("press", "guard", "frames"), [("2w", "1", -6), ("2s", "1", -17), ("6w", "5", 1)]
)
def test_frame_advantage_is_stun_less_what_is_left_of_the_attack(press, guard, frames):
    game, meter = sparring.AlphaFighter("kite", "kite", training=True), AdvantageMeter()
    for pad in inputs(f"5*90 6*60 {press} 5*80"):
        game.step(pad, turned(inputs(guard)[0], -1))
        meter.follow(game.observe())
    assert (meter.last.attacker, meter.last.is_guarded) == (1, guard == "1")
    assert meter.last.frames == frames


def test_an_old_ghost_is_relearned_from_its_matches_and_its_file_is_kept(home):
    path = home.ghost_file("Ann", "kite")
    before, old = path.read_bytes(), home.ghost("Ann", "kite")
    closing = Upkeep(home)
    closing.is_closing.set()
    with pytest.raises(AbandonedError):
        closing.bring_up_to_date(path)
    assert path.read_bytes() == before

    assert "relearned" in Upkeep(home).bring_up_to_date(path)
    new, after = home.ghost("Ann", "kite"), path.read_bytes()
    assert (old.is_outdated, new.play, new.player) == (True, "policy", ("Ann",))
    assert any("waking" in habit["sentence"] for habit in habits_carried(new)[0])
    assert (new.games, new.decisions) == (old.games, old.decisions)
    assert [backup.read_bytes() for backup in home.files("ghosts", ".bak")] == [before]
    assert closing.bring_up_to_date(path) == "", "nothing is left to fit"
    assert path.read_bytes() == after


def test_an_old_ghost_whose_matches_are_gone_stays_and_says_so_once(home):
    path = home.ghost_file("Ann", "kite")
    before = path.read_bytes()
    shutil.rmtree(home.folder / "matches")
    assert "old model" in Upkeep(home).bring_up_to_date(path)
    assert Upkeep(home).bring_up_to_date(path) == ""
    assert path.read_bytes() == before


def test_progress_that_cannot_be_read_is_not_written_over(home):
    (path := home.folder / "progress.json").write_text('{"format": 2}')
    with pytest.raises(sparring.FileError, match="newer"), home.changing_progress():
        pass
    assert path.read_text() == '{"format": 2}'


def test_stored_progress_is_kept():
    progress = load_progress(FIXTURES / "progress_v1.json")
    (history,) = progress.ghosts.values()
    assert (progress.knows_controls, progress.beaten) == (True, {"zoë": ["novice"]})
    assert (history.wins, history.losses, history.milestones[-1].habits) == (1, 2, 3)
    assert history.best_drills == {"on waking up: anti-air": 7}


def test_a_match_is_taken_out_of_a_ghost_as_if_it_had_never_been_learned(home, monkeypatch):
    monkeypatch.setattr("sparring.view.upkeep.fitted", lambda ghost, _: ghost)
    path, upkeep = home.ghost_file("Ann", "kite"), Upkeep(home)
    before, (first, second, third) = path.read_bytes(), home.files("matches", ".match")
    with home.changing_progress() as progress:
        progress.of(path).pauses[load_match(third).fingerprint] = [0, 1000]
    backup = upkeep.take_out(path, load_match(second))
    assert backup.read_bytes() == before
    left = {game.fingerprint: game.frames for game in home.ghost("Ann", "kite").games}
    whole, paused = load_match(first), load_match(third)
    assert left == {whole.fingerprint: len(whole), paused.fingerprint: len(paused) - 1000}

    upkeep.take_out(path, paused)
    only = sparring.learn(first, "Ann", play="none", workers=1)
    assert home.ghost("Ann", "kite").decisions == only.decisions
    upkeep.take_out(path, whole)
    assert not path.exists()
    assert len(home.files("matches", ".match")) == 3


def test_a_renamed_player_keeps_all_that_is_theirs(home):
    path, settings = home.ghost_file("Ann", "kite"), Settings()
    settings.people[0].name = "Ann"
    save_json(settings, home.settings_file)
    home.rival_file("Ann").parent.mkdir()
    sparring.make_rival(home.rival_file("Ann"))
    with home.changing_progress() as progress:
        progress.of(path).wins, progress.beaten["ann"] = 3, ["novice"]
    with pytest.raises(sparring.SparringError, match="already called player 2"):
        home.rename(path, "player 2")

    moved = home.rename(path, "Zoë")
    assert home.files("ghosts", ".ghost") == [moved] == [home.ghost_file("Zoë", "kite")]
    assert home.files("rivals", ".rival") == [home.rival_file("Zoë")]
    ghost, progress = home.ghost("Zoë", "kite"), home.progress()
    assert (ghost.player, home.settings().people[0].name) == (("Zoë",), "Zoë")
    assert (progress.of(moved).wins, progress.beaten) == (3, {"zoë": ["novice"]})
    assert [match.fighter(port).name for match, port in home.saved_matches(ghost)] == ["Zoë"] * 3


def test_renaming_a_friends_ghost_leaves_its_namesake_alone(home):
    friend = home.rename(keep_friend(home.ghost_file("Ann", "kite")), "Sam")
    assert sparring.load_ghost(friend).player == ("Sam",)
    assert home.ghost("Ann", "kite").player == ("Ann",)


def test_a_ghosts_page_counts_each_situation(home):
    played = list(home.saved_matches(home.ghost("Ann", "kite")))
    seen = {each.name: each for each in coverage_of(played)}
    rounds = sum(match.fighter(1).columns["round"].max() for match, _ in played)
    assert seen["opener"].times == rounds
    assert (seen["waking"].answer, seen["waking"].answers > 5) == ("anti-air", True)
    assert not seen["jumped_at"].is_learned, "none of the three jumps in much"
    assert seen.keys() >= exercises().keys(), "the dojo is told of each that it can pose"
    assert not any(each.times for each in coverage_of([]))


def test_a_takeover_is_the_saved_match_until_its_row_and_then_goes_its_own_way(home):
    saved = load_match(home.files("matches", ".match")[0])
    (takeover := Takeover(saved, 700)).check()
    game = sparring.AlphaFighter(*(fighter.character for fighter in saved.fighters))
    played = run_for(sparring.Match(game, takeover.agents(Loop("4"), Loop("4")), 0), 900)
    for new, old in zip(played.fighters, saved.fighters, strict=True):
        assert np.array_equal(new.columns["x"][:701], old.columns["x"][:701])
        assert set(new.inputs["pad"][701:]) <= set(inputs("4 6"))
    idle = replace(saved.fighter(1), inputs={"pad": 0 * saved.frames})
    with pytest.raises(sparring.FileError, match="other rules"):
        Takeover(replace(saved, fighters=(idle, saved.fighter(2))), 700).check()


def test_a_ghost_expects_only_moves_that_it_can_choose(rushdown):
    agent, named = sparring.agent(rushdown), set()
    match = sparring.Match(sparring.AlphaFighter(), (agent, sparring.agent("persona:grappler")), 0)
    while match.frame.number < 900:
        run_for(match, 30)
        named |= {row[0] for row in agent.explain()[-1].rows if len(row) > 1}
    assert named
    assert named <= set(map(in_words, rushdown.profile.choices))


@pytest.mark.filterwarnings("error::sparring.SparringWarning")
def test_the_full_report_keeps_its_warnings_to_its_page(home, tmp_path):
    ghost = home.ghost("Ann", "kite")
    write_report(ghost, home.matches_of(ghost)[:1], tmp_path / "a.html")
    assert "Ann" in (tmp_path / "a.html").read_text(encoding="utf-8")
