"""The main job, with no files and no screen."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from sparring.agents.contender import Contender, make_contender, new_ghost
from sparring.agents.series import play_series
from sparring.alpha.game import NAME
from sparring.alpha.personas import styles
from sparring.analysis.comparison import Play, play_of
from sparring.analysis.dossier import Dossier
from sparring.analysis.habits import findings_of, habits_of, rate_in
from sparring.analysis.likeness import Likeness, compare
from sparring.analysis.notes import Scout
from sparring.analysis.play_stats import PlayStats
from sparring.formats.match_file import other_match_than, save_match
from sparring.game.recording import Recording
from sparring.ghost.files.ghost_file import save
from sparring.ghost.lesson import fitted, make_lesson, teach
from sparring.profiles.loader import load_report_spec
from sparring.situations.observer import Observer
from sparring.support.files import AnyPath, make_folder
from sparring.support.listener import Listener
from sparring.support.outputs import check_output

_LEARNED, _COMPARED = 3, 8
_HABITS = 4


@dataclass(frozen=True)
class DemoHabit:
    cue: str
    move: str
    rates: dict[str, float]
    """How often each side makes the move on the cue."""


@dataclass(frozen=True)
class Demo:
    persona: str
    minutes_learned: float
    matches: int
    """Played by each of the persona, its ghost, and a ghost that has learned nobody."""
    rates: dict[str, dict[str, float]]
    likeness: Likeness
    likeness_before: Likeness
    habits: tuple[DemoHabit, ...] = ()


def demo(
    persona: str = "rushdown",
    *,
    seed: int = 0,
    output: AnyPath | None = None,
    force: bool = False,
    listener: Listener | None = None,
) -> Demo:
    """Record a scripted player, learn their ghost, and compare the two against new opponents.

    `output` is a folder in which to keep the ghost, and a match between it and its owner.
    """
    listener, owner = listener or Listener(), make_contender(f"persona:{persona}")
    if output is not None:
        make_folder(output)
    others = [name for name in styles() if name != owner.name]
    blank = new_ghost(owner.character)
    observer, scout = Observer(blank.profile), Scout(load_report_spec(NAME))

    def matches(
        task: str, side: Contender, opponents: Sequence[str], count: int
    ) -> Iterator[Recording]:
        for number, name in enumerate(islice(cycle(opponents), count)):
            listener.progress(task, number, count)
            yield from play_series(
                side, make_contender(f"persona:{name}"), 1, seed * 100 + count + number
            )
        listener.progress(task, count, count)

    recorded = list(matches("Recording", owner, others[:_LEARNED], _LEARNED))
    lessons = (make_lesson(blank, observer, match, 1) for match in recorded)
    ghost = fitted(
        teach(blank, lessons, [owner.name]), partial(listener.progress, "Fitting the policy")
    )
    sides = {
        "persona": owner,
        "ghost": make_contender(ghost),
        "before learning": make_contender(blank),
    }
    play = {
        name: [
            play_of(scout, match, 1)
            for match in matches(f"Fighting: {name}", side, others[_LEARNED:], _COMPARED)
        ]
        for name, side in sides.items()
    }
    if output is not None:
        match, file = next(play_series(owner, sides["ghost"], 1, seed)), Path(output, owner.name)
        check_output(f"{file}.match", other_match_than(match), force=force)  # both, or neither
        dossier = Dossier(scout, "", None, [scout.study(each, 1) for each in recorded])
        save(replace(ghost, findings=findings_of(dossier, _LEARNED)), f"{file}.ghost", force=force)
        save_match(match, f"{file}.match", force=force)
    return Demo(
        owner.name,
        ghost.minutes,
        _COMPARED,
        {
            name: PlayStats.total(part for match in played for part in match.quarters).rates()
            for name, played in play.items()
        },
        compare(scout, play["persona"], play["ghost"]),
        compare(scout, play["persona"], play["before learning"]),
        _habits(scout, play),
    )


def _habits(scout: Scout, play: Mapping[str, Sequence[Play]]) -> tuple[DemoHabit, ...]:
    """Those that set the persona apart. The ghost has no say in which, so it cannot flatter."""
    tables = {
        name: Dossier(scout, name, None, [match.notes for match in played]).table
        for name, played in play.items()
    }
    own, found = tables["persona"], []
    for row, column, _ in habits_of(own):
        key, move = own.keys[row], own.options[column]
        rates = {name: rate_in(table, key, move) for name, table in tables.items()}
        if rates["persona"] > rates["before learning"]:
            found.append(DemoHabit(own.words(row), move, rates))
    found.sort(key=lambda habit: habit.rates["before learning"] - habit.rates["persona"])
    return tuple(found[:_HABITS])
