"""How much of each cooperative habit a ghost keeps, and how much with its partner hidden."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import sparring
from benchmarks.data import Bench
from benchmarks.report import Report
from benchmarks.teams.owners import UNSEEN, Owner
from benchmarks.teams.scrum import PROFILE, Scrum
from sparring.analysis.teamwork import TeamHabit, team_habits, teamwork_in
from sparring.formats.match_file import save_match
from sparring.game.agent import Agent
from sparring.profiles.loader import load_profile
from sparring.situations.observer import Observer

LESSONS = 5
Traits = tuple[Sequence[str], float, int]


class Kept(NamedTuple):
    owner: TeamHabit
    ghost: TeamHabit
    blind: TeamHabit


class Blinkered:
    """An agent whose partner is hidden from it."""

    def __init__(self, agent: Agent) -> None:
        self._agent, self.reset = agent, agent.reset
        self.snapshot, self.restore = agent.snapshot, agent.restore

    def act(self, frame: sparring.Frame) -> int:
        shown = {port: frame.fighters[port] for port in (frame.port, *frame.enemies)}
        return self._agent.act(replace(frame, fighters=shown))


def matches(make: Callable[[], Agent], seeds: range) -> Iterator[sparring.Recording]:
    """It plays on port 1, with and against scripts that have no habits."""
    for seed in seeds:
        yield sparring.Match(
            Scrum(), [make(), *(Owner(eagerness=0.25) for _ in range(3))], seed
        ).play()


def habits(recordings: Iterator[sparring.Recording]) -> dict[str, TeamHabit]:
    observer = Observer(load_profile(PROFILE))
    counts = [teamwork_in(observer, recording, 1) for recording in recordings]
    return {habit.words: habit for habit in team_habits(counts)}


def trial(traits: Traits, folder: Path, tests: int) -> list[Kept]:
    for number, match in enumerate(matches(lambda: Owner(*traits), range(LESSONS))):
        save_match(match, folder / f"{number}.match")
    ghost = sparring.learn(folder, "p1", game=PROFILE, workers=1)
    players: list[Callable[[], Agent]] = [
        lambda: Owner(*traits),
        lambda: sparring.agent(ghost),
        lambda: Blinkered(sparring.agent(ghost)),
    ]
    found = [habits(matches(make, range(100, 100 + tests))) for make in players]
    return [Kept(*(each[words] for each in found)) for words in traits[0]]


def rate(habit: TeamHabit) -> float:
    return habit.uses / habit.chances


def lift(habit: TeamHabit) -> float:
    """What the cue adds to the rate."""
    return rate(habit) - habit.otherwise


def run(bench: Bench, report: Report) -> None:
    found = {}
    for name, traits in UNSEEN.items():
        with tempfile.TemporaryDirectory() as folder:
            found[name] = trial(traits, Path(folder), tests=8)
    report.table(
        "Cooperative habits: the rate at the cue, and what it is set against",
        ["Owner", "Habit", "Owner's", "Ghost's", "With the partner hidden"],
        (
            [name, kept.owner.words, *(f"{rate(h):.0%} ({h.otherwise:.0%})" for h in kept)]
            for name, each in found.items()
            for kept in each
        ),
    )
    every = [kept for each in found.values() for kept in each]
    least = min(rate(kept.ghost) / rate(kept.owner) for kept in every)
    report.target("Least of a cooperative habit's rate kept", least, ">=", 0.7, None, "{:.0%}")
    named = sum(kept.owner.is_shown for kept in every) / len(every)
    report.target("Cooperative habits that scout names", named, ">=", 1, None, "{:.0%}")
