"""Adding games and ghosts together. The result does not depend on their order or grouping."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from sparring.core.decisions import Decisions
from sparring.core.errors import SparringError
from sparring.core.profile import Profile
from sparring.ghost.base import Base
from sparring.ghost.classic import Cases, count_cases
from sparring.ghost.ghost import Ghost, LearnedGame
from sparring.ghost.habits import Habits
from sparring.ghost.tally import RunningTally, Tally


@dataclass(frozen=True, eq=False)
class Lesson:
    """What some games add to a ghost."""

    games: tuple[LearnedGame, ...]
    cases: Tally
    habits: Habits | None


def blank_ghost(profile: Profile, base: Base | None, character: str | None) -> Ghost:
    """A ghost of nobody yet. With no base it is a classic one."""
    habits = None if base is None else Habits.empty(base)
    return Ghost((), character, (), Cases(profile, Tally.empty()), habits)


def make_lesson(ghost: Ghost, game: LearnedGame, decisions: Decisions) -> Lesson:
    habits = None if ghost.base is None else Habits.of(ghost.base, decisions)
    return Lesson((game,), count_cases(ghost.profile, decisions), habits)


def teach(ghost: Ghost, lessons: Iterable[Lesson], names: Iterable[str]) -> Ghost:
    """A new ghost. A lesson from a game that it knows holds only that game's later decisions."""
    games = {(game.fingerprint, game.port): game for game in ghost.games}
    cases = RunningTally(ghost.cases.tally)
    start = ghost.habits
    observed = RunningTally(start.observed if start else Tally.empty())
    expected = RunningTally(start.expected if start else Tally.empty())
    for lesson in lessons:
        games.update({(game.fingerprint, game.port): game for game in lesson.games})
        cases.add(lesson.cases)
        if lesson.habits:
            observed.add(lesson.habits.observed)
            expected.add(lesson.habits.expected)
    return Ghost(
        player=tuple(sorted({*ghost.player, *names})),
        character=ghost.character,
        games=tuple(games[key] for key in sorted(games)),
        cases=Cases(ghost.profile, cases.total()),
        habits=Habits(start.base, observed.total(), expected.total()) if start else None,
    )


def merge_ghosts(ghosts: Sequence[Ghost], labels: Sequence[str]) -> Ghost:
    """`labels` name the ghosts in an error."""
    holders: dict[tuple[str, int], int] = {}
    for index, ghost in enumerate(ghosts):
        other, obstacle = 0, _obstacle(ghosts[0], ghost)
        for game in ghost.games:
            holder = holders.setdefault((game.fingerprint, game.port), index)
            if holder != index and not obstacle:
                other, obstacle = holder, "they share a game, which would count twice"
        for earlier in range(index if ghost.decisions and not ghost.games else 0):
            if all(map(np.array_equal, ghosts[earlier].cases.tally, ghost.cases.tally)):
                other, obstacle = earlier, "they hold the same cases, which would count twice"
        if obstacle:
            raise SparringError(f"{labels[other]} and {labels[index]} cannot be merged: {obstacle}")
    lessons = (Lesson(ghost.games, ghost.cases.tally, ghost.habits) for ghost in ghosts[1:])
    return teach(ghosts[0], lessons, (name for ghost in ghosts for name in ghost.player))


def _obstacle(a: Ghost, b: Ghost) -> str | None:
    if a.profile.name != b.profile.name:
        return f"they are of different games, {a.profile.name} and {b.profile.name}"
    if a.method != b.method:
        return "only one of them is classic"
    if a.character != b.character:
        return f"they play different characters, {a.character} and {b.character}"
    if a.base and b.base and not a.base.same_as(b.base):
        return "they have different bases; learn both with one --base, or use learn --into"
    if a.profile != b.profile:
        return "they were learned with different versions of the game's profile"
    return None
