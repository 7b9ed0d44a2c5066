"""A scripted Alpha Fighter player with a person's limits. It shares no code with the personas."""

import random
from collections import deque
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Self

from benchmarks.habits.habit import CONDITIONS, SLOWEST_REACTION, Habit
from sparring.alpha.state import GRAB, STRONG, WEAK, Action, Contact, Phase
from sparring.game.agent import BACK, DOWN, NUMPAD, turned
from sparring.game.frame import Frame

_FASTEST_REACTION = 12
_KEEPS_HABIT = 0.9
_WAKING_FRAMES = 22
_CLOSE, _MIDDLE = 1300, 2100
_BUTTONS = {"": 0, "w": WEAK, "s": STRONG, "g": GRAB}
# Looking up an enum's member is slow, and these are tested on every frame.
_FREE, _LYING, _HIT, _FIGHT = Action.GUARD_LOW, Action.DOWN, Contact.HIT, Phase.FIGHT
_STUNNED = {Action.BLOCK_HIGH, Action.BLOCK_LOW, Action.HIT_HEAD, Action.HIT_BODY, Action.HIT_LEGS}
_LOWS = (Action.LOW_WEAK, Action.LOW_STRONG)

# Numpad directions with a button. `:N` holds one for about N frames; the rest are taps.
_MOVES = {
    "jab": "5w 5", "cross": "5s 5", "kick": "6w 5", "overhead": "6s 5", "shin": "2w 2",
    "sweep": "2s 2", "throw": "5g 5", "fireball": "2 3 6w 5", "anti-air": "6 2 3s 5",
    "dash in": "5 6 5 6 5", "dash back": "5 4 5 4 5",
    "jump in": "9:7 5:21 5s 5:8", "empty jump": "9:7 5:28", "jump up": "8:7 5:28",
    "jump back": "7:7 5:28", "walk in": "6:18", "step in": "6:9", "walk back": "4:16",
    "guard": "4:20", "guard low": "1:20", "crouch": "2:14", "wait": "5:12", "bob": "2:7 5:7",
    "jab into cross": "5w 5:7 5s 5", "kick into fireball": "6w 5:7 2 3 6w 5",
}  # fmt: skip
_STEPS = {
    name: [
        (NUMPAD[step[0]] | _BUTTONS[step[1:].partition(":")[0]], int(step.partition(":")[2] or 0))
        for step in text.split()
    ]
    for name, text in _MOVES.items()
}
_TAPS_BEFORE = {"fireball": 2, "anti-air": 2, "dash in": 3, "dash back": 3}
"""How much of a motion can be entered before the fighter is free."""


@dataclass(frozen=True)
class Hands:
    reaction: int
    tap: float
    """The frames that a quick press usually lasts."""
    slop: float
    """The spread of every duration, as a share of it."""
    pause: int
    """The most frames of hesitation between two moves."""


@dataclass(frozen=True)
class Style:
    name: str
    character: str
    hands: Hands
    guards: float
    """How often they guard an attack that they see in time."""
    tastes: tuple[Mapping[str, int], Mapping[str, int], Mapping[str, int]]
    """Weights of moves: close, at mid range and far."""
    habits: tuple[Habit, ...]
    meets: tuple[str, str, str]
    """The personas of their first three recorded matches."""
    opponents: tuple[str, ...]
    """Whom their ghost is tested against: the other players nearest to them in strength."""

    def without_habits(self) -> Self:
        return replace(self, habits=())


class Player:
    def __init__(self, style: Style) -> None:
        self.style, self.name, self.character = style, style.name, style.character
        self._reflexes = [
            (habit, CONDITIONS[habit.cue])
            for habit in style.habits
            if not (habit.lasts or habit.extends)
        ]
        self.reset(0)

    def reset(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._seen: deque[Any] = deque(maxlen=self.style.hands.reaction + 1)
        self._held = [False] * len(self._reflexes)
        self._punished: set[int] = set()
        self._noticing: dict[int, Habit] = {}
        self._moves: deque[str] = deque()
        self._pads: deque[int] = deque()
        self._head_start: float | None = None
        self._is_habit = False
        self._planned_at = 0
        """When they last reacted to a cue. A hit that they notice later makes them drop a plan."""

    def snapshot(self) -> Any:
        return {name: copy(value) for name, value in vars(self).items()}

    def restore(self, snapshot: Any) -> None:
        vars(self).update({name: copy(value) for name, value in snapshot.items()})

    def act(self, frame: Frame) -> int:
        own, other = frame.own, frame.opponent
        self._notice(frame.number, own, other)
        if own["phase"] != _FIGHT:
            if own["phase"] > _FIGHT:
                self._plan(())
                self._noticing.clear()
            return 0
        self._defend(own)
        busy = own["busy_for"] + own["hitstop"]
        if own["state"] == _LYING:
            busy += _WAKING_FRAMES
        if not self._pads:
            if not self._moves and busy <= 4:
                self._choose(own)
            if self._moves:
                self._take_up(self._moves.popleft())
        if self._pads and (self._head_start is None or busy <= self._head_start):
            self._head_start, pad = None, self._pads.popleft()
        elif own["state"] in _STUNNED:
            pad = BACK | (DOWN if self._seen[0][1]["state"] in _LOWS else 0)
        else:
            pad = 0
        return turned(pad, own["facing"])

    def _notice(self, now: int, own: Mapping[str, Any], other: Mapping[str, Any]) -> None:
        if own["impact"] == _HIT and self._seen:
            self._punished.add(self._seen[-1][0]["state"])
        self._seen.append((own, other))
        late = self._seen[0][0]
        if late["impact"] == _HIT and self._planned_at < now - SLOWEST_REACTION:
            self._plan(())
        for at, (habit, condition) in enumerate(self._reflexes):
            holds = condition(own, other)
            if holds and not self._held[at] and self._remembers():
                delay = round(self._random.gauss(self.style.hands.reaction + 1, 1.5))
                self._noticing[now + min(max(delay, _FASTEST_REACTION), SLOWEST_REACTION)] = habit
            self._held[at] = holds
        if habit := self._noticing.pop(now, None):
            is_changed = not habit.punished_in or self._punished.intersection(habit.punished_in)
            self._plan(habit.routine if is_changed else habit.until_punished, is_habit=True)
            self._planned_at = now

    def _defend(self, own: Mapping[str, Any]) -> None:
        was, other = self._seen[0]
        if other["state_frame"] or own["state"] > _FREE or self._is_habit:
            return
        state, gap = other["state"], abs(was["x"] - other["x"])
        is_near = gap < _MIDDLE and Action.HIGH_WEAK <= state <= Action.JUMP_STRONG
        is_threat = is_near or (state == Action.JUMP_FORWARD and gap < 2800)
        if is_threat and self._random.random() < self.style.guards:
            self._plan(["guard low"] if state in _LOWS else ["guard"] * (2 - is_near))

    def _choose(self, own: Mapping[str, Any]) -> None:
        was, other = self._seen[0]
        gap = abs(own["x"] - other["x"])
        if other["state"] in (Action.LAUNCHED, Action.DOWN):
            return self._plan(["step in" if gap > _CLOSE else "wait"])
        is_shot_near = other["projectiles"] and abs(other["projectile_x"] - own["x"]) < 2400
        if is_shot_near and self._random.random() < self.style.guards:
            return self._plan(["guard low"])
        for habit in self.style.habits:
            if habit.lasts and CONDITIONS[habit.cue](was, other) and self._remembers():
                return self._plan(habit.routine, is_habit=True)
        tastes = self.style.tastes[(gap >= _CLOSE) + (gap >= _MIDDLE)]
        [move] = self._random.choices(list(tastes), list(tastes.values()))
        for habit in self.style.habits:
            if habit.extends == move and self._remembers():
                return self._plan([move, *habit.routine], is_habit=True)
        self._plan([move])
        # They hesitate with the stick where the move will want it, if it is a walk or a guard.
        pad, frames = _STEPS[move][0]
        pause = self._random.randint(0, self.style.hands.pause)
        self._pads.extend([pad if frames > 7 else 0] * pause * (pause > 1))
        return None

    def _plan(self, moves: Sequence[str], is_habit: bool = False) -> None:
        self._moves, self._is_habit, self._head_start = deque(moves), is_habit, None
        self._pads.clear()

    def _take_up(self, move: str) -> None:
        hands, gauss = self.style.hands, self._random.gauss
        for pad, frames in _STEPS[move]:
            usual = frames or hands.tap
            self._pads.extend([pad] * max(1, round(gauss(usual, 0.3 + usual * hands.slop))))
        early = _TAPS_BEFORE.get(move, 0) * hands.tap + gauss(2, 8 * hands.slop)
        self._head_start = max(early, 0)

    def _remembers(self) -> bool:
        return self._random.random() < _KEEPS_HABIT
