"""The game's drills, training and upkeep, without a window."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import sparring
from helpers.agents import Loop, inputs
from helpers.home import Riser, played_in
from sparring.alpha.advantage import AdvantageMeter
from sparring.alpha.state import Action
from sparring.api.play import write_report
from sparring.api.scout import habits_in
from sparring.game.agent import turned
from sparring.view.drill import Attempt, Drill
from sparring.view.habits import Habit, Occasion, Scouting, owners_habits
from sparring.view.home import Home
from sparring.view.progress import load_progress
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


@pytest.fixture(scope="module")
def habit(first_home):
    scouting = Scouting(habits_in, write_report)
    habits = owners_habits(scouting, first_home, first_home.ghost("Ann", "kite"))
    return next(habit for habit in habits if "waking" in habit.situation)


def verdicts(drill, play):
    found = []
    for occasion in drill.habit.occasions:
        attempt = Attempt(drill, occasion, 0)
        while attempt.verdict is None:
            own, foe = (attempt.frame.fighters[p] for p in (attempt.port, 3 - attempt.port))
            attempt.tick(turned(play(own, foe), own["facing"]))
        found.append(attempt.verdict.words)
    return found


def test_a_drill_scores_a_punish_and_nothing_else(habit):
    def bait(own, foe):
        if foe["state"] != Action.HARD_LANDING:
            return inputs("1")[0]
        return inputs("6" if abs(own["x"] - foe["x"]) > 1400 else "6w")[0]

    drill = Drill(habit, Loop())
    assert drill.action == Action.ANTI_AIR
    assert verdicts(drill, bait).count("Punished!") >= 0.8 * len(habit.occasions)
    assert "Punished!" not in verdicts(drill, lambda own, foe: 0)


def test_a_drill_knows_the_old_habit_from_a_change(habit):
    drill, riser = Drill(habit, None), Riser()
    same = verdicts(drill, lambda own, foe: riser.relative(own))
    assert same.count("The old habit") >= 0.8 * len(same)
    changed = verdicts(drill, lambda own, foe: inputs("7")[0])
    assert "The old habit" not in changed
    assert "Habit broken!" in changed


def test_a_guard_breaks_a_habit_of_crouching():
    class Croucher(Riser):
        def relative(self, own):
            self._at = 0 if own["state"] > 26 else self._at + 1
            return inputs("2" if self._at < 40 else "6")[0]

    agents = Croucher(), sparring.agent("persona:grappler")
    match = sparring.Match(sparring.AlphaFighter(), agents, 0).play()
    states = match.fighter(1).columns["state"]
    rows = np.flatnonzero((states[:-1] == Action.WAKE_UP) & (states[1:] == Action.CROUCH)) + 1
    occasions = tuple(Occasion(match, 1, row, row) for row in rows.tolist())
    drill = Drill(Habit("", "on waking up", "crouch", occasions), None)
    assert "The old habit" in verdicts(drill, lambda own, foe: inputs("2")[0])
    assert "The old habit" not in verdicts(drill, lambda own, foe: inputs("4")[0])


def test_an_attack_is_told_by_its_title_unless_it_is_the_opponents():
    told = with_titles("After being hit by low weak: high weak, followed by low weak", "anvil")
    assert told == "After being hit by low weak: palm, followed by ankle tap"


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
