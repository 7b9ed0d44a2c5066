"""The dojo: an opponent who poses the situations in which a player has been seen least.

It fights as a persona does, but changes its manner every few seconds. It also paces the match, so
that rounds last, and the player leads in one and trails in another.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple

from sparring.alpha.hands import span
from sparring.alpha.personas import Persona, Seen, Style, Weights, styles
from sparring.alpha.roster import CHARACTERS, load_character, read_data
from sparring.alpha.state import TICKS_A_SECOND, Action, Contact, Phase
from sparring.game.frame import Frame
from sparring.support.random import Random

_MANNERS = "rushdown", "footsies", "turtle", "grappler", "jumper", "zoner"
"""The personas that fill in what an exercise leaves open."""
_SPARRING = ""
"""No exercise: it fights as the persona would, so that ordinary play is seen too."""
_SPARRING_SHARE = 20
_SHORTEST_SPELL, _LONGEST_SPELL = 150, 270
_LEAD, _SLACK = 28, 10
"""The lead that it aims for or allows, and how far it may be off, in percent of full health."""
_LAST_HEALTH, _PACED_TICKS = 20, 30 * TICKS_A_SECOND
"""It lets whoever trails fall to this health over this time, and no sooner."""
_CLOSING_TICKS = 12 * TICKS_A_SECOND
_HANDS = {"reaction": 14, "pause": 6, "slips": 1}
_WARY = {
    "reaction": 6,
    "threat": {"guard": 1},
    "shot": {"guard": 1},
    "jump": {"guard_high": 1},
    "waking": {"guard_low": 1, "guard_high": 1},
}
_GENTLE = {"opening": {"none": 1}, "follow": {"none": 1}}
_CROSSING = {"close": {"jump_forward": 1}, "middle": {"walk_forward": 1}, "air": {"none": 1}}
"""With its own back near the wall, a jump over the player is the short way to corner them."""
_PUSHED_BACK, _CORNER = 1500, 2900


def _has_begun(fighter: Seen, action: Action) -> bool:
    return bool(fighter["state"] == action and not (fighter["state_frame"] or fighter["hitstop"]))


def _is_cornered(fighter: Seen) -> bool:
    """Once a second, for as long as it lasts."""
    is_due = not fighter["clock"] % TICKS_A_SECOND
    return bool(is_due and fighter["x"] * fighter["facing"] < -_CORNER)


_GOALS: dict[str, Callable[[Seen, Seen], bool]] = {
    "jumped_at": lambda own, _: _has_begun(own, Action.JUMP_FORWARD),
    "shot_at": lambda own, player: (
        _has_begun(own, Action.PROJECTILE) and abs(own["x"] - player["x"]) > 2000
    ),
    "block": lambda _, player: player["impact"] == Contact.BLOCKED,
    "blocked": lambda own, _: own["impact"] == Contact.BLOCKED,
    "hit": lambda _, player: player["impact"] == Contact.HIT and player["state"] < Action.THROWN,
    "landed": lambda own, _: own["impact"] == Contact.HIT and own["state"] < Action.THROWN,
    "waking": lambda _, player: _has_begun(player, Action.WAKE_UP),
    "knockdown": lambda own, _: _has_begun(own, Action.WAKE_UP),
    "cornered": lambda _, player: _is_cornered(player),
    "cornering": lambda own, _: _is_cornered(own),
}
"""Whether an exercise has come off on this frame, given the dojo and the player."""


class Exercise(NamedTuple):
    """data/dojo.toml says what each of these means."""

    enough: int
    gain: int
    tables: dict[str, Weights]


@cache
def exercises() -> dict[str, Exercise]:
    return {
        name: Exercise(tables.pop("enough"), tables.pop("gain"), tables)
        for name, tables in read_data("dojo").items()
    }


class _Pace(NamedTuple):
    is_wary: bool
    """It spares its own health, by guarding all that it can."""
    is_gentle: bool
    """It spares the player's."""
    must_press: bool
    """It trails in a round that it means to win."""

    def allows(self, exercise: str) -> bool:
        gain = exercises()[exercise].gain if exercise else 1
        if self.must_press:
            return gain > 0
        return not ((self.is_wary and gain < 0) or (self.is_gentle and gain > 0))


@cache
def _style(manner: str, exercise: str, pace: _Pace, is_pushed_back: bool) -> Style:
    changes: dict[str, object] = {**_HANDS, **(exercises()[exercise].tables if exercise else {})}
    if exercise == "cornered" and is_pushed_back:
        changes |= _CROSSING
    if pace.is_wary:
        changes |= _WARY
    if pace.is_gentle:
        changes |= _GENTLE
    return styles()[manner].model_copy(update=changes)


@dataclass
class _Lesson:
    """All that changes, beside the persona."""

    shown: dict[str, int]
    """How many times each situation has come up."""
    tries: dict[str, int] = field(default_factory=dict)
    """Spells spent on each in this match, so that one which never comes off is given up."""
    exercise: str = _SPARRING
    manner: str = _MANNERS[0]
    ticks_left: int = 0

    def copied(self) -> "_Lesson":
        return replace(self, shown=dict(self.shown), tries=dict(self.tries))


class Dojo:
    """`shown` is how often the player has been seen in each situation. It counts on from there."""

    name, character = "Dojo", CHARACTERS[0]

    def __init__(self, shown: Mapping[str, int] | None = None) -> None:
        self._body = Persona(_MANNERS[0])
        self._lesson = _Lesson({name: (shown or {}).get(name, 0) for name in exercises()})
        self.frozen = False
        self._known = dict(self._lesson.shown)
        self.reset(0)

    def reset(self, seed: int) -> None:
        self._random = Random(seed)
        self._body.reset(self._random.next())
        self._known = self._known if self.frozen else self._lesson.shown
        self._lesson = _Lesson(dict(self._known))

    def snapshot(self) -> tuple[int, _Lesson, Any]:
        return self._random.state, self._lesson.copied(), self._body.snapshot()

    def restore(self, snapshot: tuple[int, _Lesson, Any]) -> None:
        self._random.state, self._lesson = snapshot[0], snapshot[1].copied()
        self._body.restore(snapshot[2])

    def act(self, frame: Frame) -> int:
        own, player, lesson = frame.own, frame.opponent, self._lesson
        if own["phase"] != Phase.FIGHT:
            lesson.ticks_left = 0
            return self._body.act(frame)
        for name, is_met in _GOALS.items():
            lesson.shown[name] += is_met(own, player)
        pace = _pace(own, player)
        if not lesson.ticks_left or not pace.allows(lesson.exercise):
            self._choose(pace)
        lesson.ticks_left -= 1
        is_pushed_back = own["x"] * own["facing"] < -_PUSHED_BACK
        self._body.style = _style(lesson.manner, lesson.exercise, pace, is_pushed_back)
        return self._body.act(frame)

    def _choose(self, pace: _Pace) -> None:
        lesson, random = self._lesson, self._random
        lesson.ticks_left = span(random, _SHORTEST_SPELL, _LONGEST_SPELL)
        lesson.manner = _MANNERS[random.next() % len(_MANNERS)]
        needs = {
            name: (lesson.shown[name] + lesson.tries.get(name, 0)) / exercise.enough
            for name, exercise in exercises().items()
            if pace.allows(name)
        }
        if pace.allows(_SPARRING) and span(random, 1, 100) <= _SPARRING_SHARE:
            lesson.exercise = _SPARRING
        else:
            lesson.exercise = name = min(needs, key=needs.__getitem__)
            lesson.tries[name] = lesson.tries.get(name, 0) + 1


def _pace(own: Seen, player: Seen) -> _Pace:
    """It plays to win a round, then to lose one, and keeps the last close."""
    mine, theirs = (
        100 * side["health"] // load_character(CHARACTERS[side["character"]]).health
        for side in (own, player)
    )
    aim = _LEAD if not own["wins"] else 0 if player["wins"] else -_LEAD
    excess = mine - theirs - aim
    spent = (100 - _LAST_HEALTH) * min(own["phase_frame"], _PACED_TICKS) // _PACED_TICKS
    floor = 100 - _SLACK - spent if own["clock"] > _CLOSING_TICKS else 0
    return _Pace(
        is_wary=excess < -_SLACK or (mine < floor and excess < _LEAD),
        is_gentle=excess > _SLACK or (theirs < floor and excess > max(aim, 0) - _LEAD),
        must_press=aim > 0 and mine < theirs + _SLACK * player["wins"],
    )
