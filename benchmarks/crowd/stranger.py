"""A scripted player with hands, tastes and habits of their own, all drawn from one number."""

import random
from collections import Counter, deque

from benchmarks.crowd.cues import ATTACKS, gap, is_shot_within, moments, moods, round_starts, states
from benchmarks.crowd.hands import COMMANDS, MOVES, Hands
from sparring.agents.contender import Contender
from sparring.alpha.personas import Persona, Seen, styles
from sparring.alpha.roster import CHARACTERS
from sparring.alpha.shapes import reaches
from sparring.alpha.state import Action, Phase
from sparring.game.agent import BACK, DOWN, turned
from sparring.game.frame import Frame

# Weights, in the order of MOVES.
_USUAL = (
    (0.3, 1, 2, 0.3, 4, 5, 0.3, 0.5, 0.4, 0.2, 1, 10, 6, 3, 1, 7, 3, 5, 0.3, 0.3),  # close
    (0.5, 12, 3, 0.5, 2, 3, 0.2, 3, 0.3, 3, 0.5, 0.3, 0.5, 8, 2, 0.5, 4, 0.1, 1.5, 0.1),
    (2, 18, 2, 1, 0.5, 1, 0.3, 3, 0.3, 6, 0.3, 0.1, 0.1, 0.2, 0.1, 0.1, 0.1, 0.05, 6, 0.05),  # far
)
_HABITUAL = 0.3, 1, 1, 1.5, 1, 1, 1.5, 3, 2, 3, 3, 3, 2, 2, 2, 2, 3, 4, 3, 4
_STAPLE = 7
"""Nobody goes without a move of this weight or more."""
_LOWS, _FALLS = states(Action.LOW_WEAK, Action.LOW_STRONG), states(Action.LAUNCHED, Action.DOWN)
_STUNS = {*states(Action.BLOCK_HIGH, Action.BLOCK_LOW), *states(Action.HIT_HEAD, Action.HIT_LEGS)}
_FIGHT, _LYING, _JUMP_IN = Phase.FIGHT.value, Action.DOWN.value, Action.JUMP_FORWARD.value
_WAKING_FRAMES = 22


class Stranger:
    def __init__(self, number: int) -> None:
        lot = random.Random(number)
        self.character, self._hands = lot.choice(CHARACTERS), Hands(lot)
        self._reaction, self._guards = lot.randint(12, 22), lot.uniform(0.4, 0.95)
        self._keeps_habit = lot.choice((0.9, lot.uniform(0.5, 1)))
        self._clings, self._respects, self._spaces = (lot.random() < p for p in (0.7, 0.7, 0.6))
        self._ranges = lot.randint(1100, 1450), lot.randint(1900, 2400)
        liking = [lot.lognormvariate(0, 0.5) for _ in MOVES]
        self._tastes = [
            [
                weight
                * like
                * lot.lognormvariate(0, 0.7)
                * (lot.random() < 0.6 or weight > _STAPLE)
                for weight, like in zip(usual, liking, strict=True)
            ]
            for usual in _USUAL
        ]

        def routine() -> list[str]:
            return lot.choices(MOVES, _HABITUAL, k=lot.choice((1, 1, 1, 2, 2)))

        self._answers = {
            cue: [routine() for _ in range(lot.choice((1, 1, 1, 2, 3)))] for cue in moments(lot)
        }
        self._moods = {cue: routine() for cue in moods(lot)}
        self._strings = {move: routine() for move in COMMANDS if lot.random() < 0.08}
        self.reset(0)

    def reset(self, seed: int) -> None:
        self._lot = random.Random(seed)
        self._sights: deque[Seen] = deque(maxlen=self._reaction)
        self._holding = dict.fromkeys(self._answers, False)
        self._due: dict[int, list[str]] = {}
        self._head_start: float | None = None
        self._plan([])

    def act(self, frame: Frame) -> int:
        own = frame.own
        self._notice(frame)
        if own["phase"] != _FIGHT:
            return 0
        seen = self._sights[0]
        busy = own["busy_for"] + own["hitstop"] + _WAKING_FRAMES * (own["state"] == _LYING)
        if not (busy or seen["state_frame"] or self._is_habit):
            self._defend(own, seen)
        if not self._pads:
            if not self._moves and busy <= self._hands.haste:
                self._choose(own, seen)
            if self._moves:
                move = self._moves.pop(0)
                self._pads = self._hands.pads(move, not self._is_habit, self._lot)
                self._head_start = self._hands.head_start(move, self._lot)
        if self._pads and (self._head_start is None or busy <= self._head_start):
            self._head_start, pad = None, self._pads.pop(0)
        else:
            is_guarding = self._clings and own["state"] in _STUNS
            pad = (BACK | DOWN * (seen["state"] in _LOWS)) * is_guarding
        return turned(pad, own["facing"])

    def _plan(self, moves: list[str], is_habit: bool = False) -> None:
        self._moves, self._pads, self._is_habit = list(moves), list[int](), is_habit

    def _notice(self, frame: Frame) -> None:
        own, lot = frame.own, self._lot
        self._sights.append(frame.opponent)
        for cue, answers in self._answers.items():
            holds = cue(own, frame.opponent)
            if holds and not self._holding[cue] and lot.random() < self._keeps_habit:
                late = lot.randint(4, 16) if cue is round_starts else self._reaction
                self._due[frame.number + late + lot.randint(-2, 2)] = lot.choice(answers)
            self._holding[cue] = holds
        if own["phase"] > _FIGHT or (own["state"] in _FALLS and not self._is_habit):
            self._plan([])
        if routine := self._due.pop(frame.number, None):
            self._plan(routine, is_habit=True)

    def _defend(self, own: Seen, seen: Seen) -> None:
        state, apart = seen["state"], gap(own, seen)
        is_jump = state == _JUMP_IN and apart < 3000
        if (is_jump or (state in ATTACKS and apart < 2200)) and self._lot.random() < self._guards:
            self._plan(["guard_low" if state in _LOWS else "guard_high"] * (1 + is_jump))

    def _choose(self, own: Seen, seen: Seen) -> None:
        lot, apart = self._lot, gap(own, seen)
        if self._respects and seen["state"] in _FALLS:
            return self._plan(["walk_forward" if apart > self._ranges[0] else "wait"])
        if is_shot_within(2600, own, seen) and lot.random() < self._guards:
            return self._plan(["guard_low"])
        for cue, routine in self._moods.items():
            if cue(own, seen) and lot.random() < self._keeps_habit:
                return self._plan(routine, is_habit=True)
        reach = reaches(own["character"]) if self._spaces else {}
        tastes = zip(MOVES, self._tastes[sum(apart >= edge for edge in self._ranges)], strict=True)
        [move] = lot.choices(
            MOVES, [1e-6 + w * (reach.get(m, apart) + 100 >= apart) for m, w in tastes]
        )
        if move in self._strings and lot.random() < self._keeps_habit:
            return self._plan([move, *self._strings[move]], is_habit=True)
        return self._plan([move])


def _improviser(number: int) -> Persona:
    """The personas' script, with each table drawn anew around the mean of theirs."""
    lot, known = random.Random(number), list(styles().values())
    changes: dict[str, object] = {
        "character": lot.choice(CHARACTERS),
        "reaction": lot.randint(12, 26),
        "pause": lot.randint(3, 20),
        "slips": lot.choice((1, 2, 4, lot.randint(0, 20))),
        "hasty": lot.random() < 0.1,
    }
    for name in (name for name, table in known[0] if isinstance(table, dict)):
        usual = sum((Counter(getattr(style, name)) for style in known), Counter[str]())
        changes[name] = {
            option: 1 + int(300 * lot.gammavariate(0.2 + 4 * weight / usual.total(), 1))
            for option, weight in usual.items()
        }
    return Persona(next(iter(styles())), known[0].model_copy(update=changes))


def stranger(number: int) -> Contender:
    agent = Stranger(number) if number % 4 else _improviser(number)
    return Contender(agent, f"Stranger {number}", agent.character)
