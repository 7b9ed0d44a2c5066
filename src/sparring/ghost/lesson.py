"""Adding games and ghosts together. The result does not depend on their order or grouping."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sparring.game.recording import Recording
from sparring.ghost.base import Base, PlayModel
from sparring.ghost.ghost import Ghost, LearnedGame
from sparring.ghost.moves.classic import Cases, count_cases
from sparring.ghost.moves.habits import Habits
from sparring.ghost.moves.tally import RunningTally, Tally
from sparring.ghost.network.descent import Progress
from sparring.ghost.pad_style import count_pad_style
from sparring.ghost.policy.frames import empty_sample, sample_of
from sparring.ghost.policy.model import Setting
from sparring.ghost.policy.sample import Sample
from sparring.ghost.policy.training import fine_tune
from sparring.profiles.profile import Profile
from sparring.situations.observer import Observer
from sparring.support.compiled import Flags
from sparring.support.errors import SparringError


@dataclass(frozen=True, eq=False)
class Lesson:
    """What some games add to a ghost."""

    games: tuple[LearnedGame, ...]
    cases: Tally
    habits: tuple[Tally, ...]
    """Observed and expected, or neither. `Habits` would bring a network from another process."""
    sample: Sample | None
    pad_style: Tally


def blank_ghost(
    profile: Profile, base: Base | None, character: str | None, play: PlayModel | None = None
) -> Ghost:
    """A ghost of nobody yet. With no base it is a classic one."""
    if base is None:
        return Ghost((), character, (), Cases(profile, Tally.empty()))
    base = base.only_for(play or base.play)
    sample = empty_sample(base.policy) if base.policy else None
    cases = Cases(base.profile, Tally.empty())
    return Ghost((), character, (), cases, base, Habits.empty(base.predictor), base.policy, sample)


def make_lesson(
    ghost: Ghost, observer: Observer, recording: Recording, port: int, wanted: Flags | None = None
) -> Lesson:
    """Learn what the ghost does not know yet of one fighter's game, on the `wanted` rows.

    A game that was cut off when first learned goes on from where it stopped.
    """
    decisions = observer.decisions(recording, port)
    if wanted is not None:
        decisions = decisions[np.flatnonzero(wanted[decisions.frames - recording.frames[0]])]
    game = LearnedGame(
        fingerprint=recording.fingerprint,
        port=port,
        frames=len(recording) if wanted is None else int(np.count_nonzero(wanted)),
        decisions=len(decisions),
        opening=recording.opening,
    )
    earlier = ghost.copy_of(game)
    fresh = decisions[earlier.decisions if earlier else 0 :]
    is_wanted = np.ones(len(recording), bool) if wanted is None else wanted
    is_new = is_wanted & (np.arange(len(recording)) >= (earlier.frames if earlier else 0))
    if earlier and earlier.fingerprint != game.fingerprint:  # its clips would not be known again
        is_wanted = is_new
    return Lesson(
        (game,),
        count_cases(ghost.profile, fresh),
        _counts(ghost.habits and Habits.of(ghost.habits.base, fresh)),
        sample_of(observer, ghost.policy.bands, recording, port, is_wanted)
        if ghost.policy
        else None,
        count_pad_style(ghost.profile, recording, port, is_new),
    )


def _counts(habits: Habits | None) -> tuple[Tally, ...]:
    return (habits.observed, habits.expected) if habits else ()


def teach(ghost: Ghost, lessons: Iterable[Lesson], names: Iterable[str]) -> Ghost:
    """A new ghost, that has had these lessons too. They are cases at once, with no fitting."""
    games = {(game.fingerprint, game.port): game for game in ghost.games}
    cases = RunningTally(ghost.cases.tally)
    habits = [RunningTally(counts) for counts in _counts(ghost.habits)]
    pad_style, samples = RunningTally(ghost.pad_style), [*filter(None, [ghost.sample])]
    most_clips = int(ghost.policy.settings[Setting.MOST_CLIPS]) if ghost.policy else 0
    for lesson in lessons:
        for game in lesson.games:
            if shorter := ghost.copy_of(game):
                games.pop((shorter.fingerprint, shorter.port), None)
            games[game.fingerprint, game.port] = game
        cases.add(lesson.cases)
        pad_style.add(lesson.pad_style)
        for running, counts in zip(habits, lesson.habits, strict=True):
            running.add(counts)
        if samples and lesson.sample:
            samples.append(lesson.sample)
            if sum(len(sample.clips) for sample in samples) > 3 * most_clips:
                samples = [Sample.total(samples, most_clips)]
    return replace(
        ghost,
        player=tuple(sorted({*ghost.player, *names})),
        games=tuple(games[key] for key in sorted(games)),
        cases=Cases(ghost.profile, cases.total()),
        habits=ghost.habits and Habits(ghost.habits.base, *(each.total() for each in habits)),
        sample=Sample.total(samples, most_clips) if samples else None,
        pad_style=pad_style.total(),
    )


def fitted(ghost: Ghost, progress: Progress = lambda *_: None) -> Ghost:
    """With its base's policy fine-tuned on its sample. This takes some seconds."""
    if not (ghost.base and ghost.base.policy and ghost.sample):
        return ghost
    return replace(ghost, policy=fine_tune(ghost.base, ghost.sample, progress))


def merge_ghosts(ghosts: Sequence[Ghost], labels: Sequence[str]) -> Ghost:
    """`labels` name the ghosts in an error."""
    for index, ghost in enumerate(ghosts):
        obstacles = ((at, _obstacle(each, ghost)) for at, each in enumerate(ghosts[:index]))
        other, obstacle = next((pair for pair in obstacles if pair[1]), (0, None))
        for earlier in range(index if ghost.decisions and not ghost.games else 0):
            if all(map(np.array_equal, ghosts[earlier].cases.tally, ghost.cases.tally)):
                other, obstacle = earlier, "they hold the same cases, which would count twice"
        if obstacle:
            raise SparringError(f"{labels[other]} and {labels[index]} cannot be merged: {obstacle}")
    first, *rest = sorted(ghosts, key=lambda ghost: (not ghost.policy, not ghost.retired))
    lessons = (
        Lesson(g.games, g.cases.tally, _counts(g.habits), g.sample, g.pad_style) for g in rest
    )
    return teach(first, lessons, (name for ghost in ghosts for name in ghost.player))


def _obstacle(a: Ghost, b: Ghost) -> str | None:
    if a.profile.name != b.profile.name:
        return f"they are of different games, {a.profile.name} and {b.profile.name}"
    if a.method != b.method:
        return "only one of them is classic"
    if a.character != b.character:
        return f"they play different characters, {a.character} and {b.character}"
    if a.base and b.base and not a.base.same_as(b.base):
        return "they have different bases; learn both with one --base, or use learn --into"
    if not a.profile.same_as(b.profile):
        return "they were learned with different versions of the game's profile"
    if any(map(a.copy_of, b.games)):
        return "they share a game, which would count twice"
    return None
