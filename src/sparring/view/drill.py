"""A drill's rules: putting a habit's situation back, and judging what the player does in it."""

from collections.abc import Iterator
from copy import copy
from itertools import chain, islice, product, repeat
from typing import NamedTuple

from sparring.alpha.game import AlphaFighter
from sparring.alpha.hands import perform
from sparring.alpha.roster import load_character
from sparring.alpha.state import Action, Contact, Phase
from sparring.game.agent import NUMPAD, STICK, turned
from sparring.support.random import Random
from sparring.view.footage import pads_in
from sparring.view.habits import Habit, Occasion

ATTEMPTS = 10
_LEAD_IN = 100
"""Frames that are shown before the cue."""
_HEAD_STARTS = 50, 35, 20, 10, 0
"""How long before the cue the player may be given the controls. The longest that works is used."""
_LATENESS, _AFTERMATH = 20, 70
"""Frames after the recorded answer for which the habit still counts, and for which a blow does."""
_SHORTEST_HOLD = 6
_PREPARATIONS = Action.JUMP_START, Action.LANDING
_ESCAPES = "417286"
_PUNISHES = "medium_weak", "anti_air", "high_weak", "low_strong", "projectile"
_STANCES = "641"
_TIMING = 7
"""A punish is looked for only at every so many frames, as a person's timing is no finer."""


class Verdict(NamedTuple):
    is_success: bool
    words: str


OLD_HABIT = Verdict(False, "The old habit")


def _is_commitment(state: int) -> bool:
    """A dash, a jump or an attack."""
    return Action.DASH_FORWARD <= state <= Action.ANTI_AIR and state not in _PREPARATIONS


class Setup:
    """One time that the habit came up, ready to be played again."""

    def __init__(self, occasion: Occasion, is_punish: bool) -> None:
        recording, self.owner, cue_row, self.answer_row = occasion
        self.is_punish, self.port = is_punish, 3 - self.owner if is_punish else self.owner
        self.pads = pads_in(recording)
        first, second = (fighter.character or "" for fighter in recording.fighters)
        self.characters = first, second
        self.first_row = max(cue_row - _LEAD_IN, 0)
        self.cue_row = min(cue_row, self.answer_row - 1)
        """What begins after this row is an answer. The cue may itself be a move of the owner's."""
        self.hand_over_at = self.cue_row
        self._start = self._started()
        own = recording.fighter(self.owner).columns
        was = own["state"][self.cue_row - 1]
        self._was_stunned = was >= Action.HIT_HEAD or was in (Action.BLOCK_HIGH, Action.BLOCK_LOW)
        states = own["state"][self.answer_row : self.answer_row + _LATENESS].tolist()
        is_hold = states[0] <= Action.BLOCK_LOW
        self.action = None if is_hold else next(filter(_is_commitment, states), None)
        """None if the habit is to guard, wait or walk."""
        pad = self.pads[self.owner][self.answer_row - 1]
        self.stick = turned(pad & STICK, int(own["facing"][self.answer_row]))
        """Which of those it is, as if facing right."""

    def game(self) -> AlphaFighter:
        game = AlphaFighter(*self.characters)
        game.restore(self._start)
        return game

    def _started(self) -> bytes:
        game = AlphaFighter(*self.characters)
        for first, second in islice(zip(*self.pads.values(), strict=True), self.first_row):
            game.step(first, second)
        for fighter, name in zip(game.fighters, self.characters, strict=True):
            full = load_character(name).health
            fighter.health = max(fighter.health, full // 2)  # so that the round does not end
        game.match["clock"] = max(game.match["clock"].item(), 10 * _LEAD_IN)
        return game.save()

    def make_fair(self) -> bool:
        """Hand over early enough that the attempt can be both won and lost, if that can be done."""
        for early in _HEAD_STARTS:
            self.hand_over_at = max(self.cue_row - early, self.first_row)
            if self._course(self.hand_over_at) == self._course(self.cue_row):
                return self._can_be_lost() and self.winning_inputs() is not None
        return False

    def _course(self, idle_from: int) -> list[list[int]]:
        """What the fighters are doing as the cue comes, if the player does nothing from a row."""
        # If the cue is the end of a stun or a knockdown, a punisher need not do as was recorded.
        # They would else be handed a fighter who is already in the middle of an attack.
        ports = (self.owner,) if self._was_stunned and self.is_punish else (1, 2)
        game, course = self.game(), []
        for row in range(self.first_row, self.cue_row):
            pads = {port: pads[row] for port, pads in self.pads.items()}
            pads[self.port] *= row < idle_from
            game.step(pads[1], pads[2])
            if row >= self.cue_row - 2:
                # Walking, standing and guarding count as one, as the player is free in each.
                states = (int(game.fighters[port - 1].state) for port in ports)
                course.append([max(state, Action.GUARD_LOW) for state in states])
        return course

    def _can_be_lost(self) -> bool:
        """A punish is lost by doing nothing, and a break must be lost by doing as before."""
        if self.is_punish:
            return True
        attempt = Attempt(self)
        while attempt.verdict is None:
            attempt.tick(attempt.recorded(self.port))
        return attempt.verdict == OLD_HABIT

    def winning_inputs(self) -> list[int] | None:
        """From the hand-over on, as if facing right: the first of some plain answers that wins."""
        waiting = Attempt(self)
        while waiting.frames_to_wait:
            waiting.tick(0)
        for inputs in self._plain_answers():
            attempt, pads = waiting.copy(), chain(inputs, repeat(inputs[-1]))
            while attempt.verdict is None:
                attempt.tick(turned(next(pads), attempt.frame.fighters[self.port]["facing"]))
            if attempt.verdict.is_success:
                return inputs
        return None

    def _plain_answers(self) -> Iterator[list[int]]:
        until_cue = self.cue_row - self.hand_over_at
        if not self.is_punish:
            yield from ([0] * until_cue + [NUMPAD[way]] for way in _ESCAPES)
            return
        waits = range(until_cue, self.answer_row + _AFTERMATH - self.hand_over_at, _TIMING)
        for move, stance, wait in product(_PUNISHES, _STANCES, waits):
            yield [*[NUMPAD[stance]] * wait, *perform(move, Random(0), 0, 1)[0]]


def fair_setups(habit: Habit, is_punish: bool) -> Iterator[Setup]:
    """The latest first. Finding each takes a moment, as it is played through."""
    setups = (Setup(occasion, is_punish) for occasion in habit.occasions[: -2 * ATTEMPTS : -1])
    return islice(filter(Setup.make_fair, setups), ATTEMPTS)


class Attempt:
    """One go. Both sides follow the recording, until the player takes theirs."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self._game, self._row = setup, setup.game(), setup.first_row
        self.frame = self._game.observe()
        self.verdict: Verdict | None = None
        self._has_pressed = self._has_chosen = False
        self._held_for = 0
        """Frames since the cue for which the player has held the habit's direction."""
        self._own_moves = frozenset[int]()
        """Those that the player began, as a blow from the recording is not theirs."""

    def copy(self) -> "Attempt":
        twin = copy(self)
        twin._game = copy(self._game)
        return twin

    @property
    def frames_to_wait(self) -> int:
        return max(self.setup.hand_over_at - self._row, 0)

    def recorded(self, port: int) -> int:
        pads = self.setup.pads[port]
        return pads[min(self._row, len(pads) - 1)]

    def tick(self, pressed: int) -> None:
        setup, is_playing = self.setup, not self.frames_to_wait
        pads = {port: self.recorded(port) for port in (1, 2)}
        if is_playing:
            pads[setup.port] = pressed
            self._has_pressed |= bool(pressed)
        before = self.frame.fighters[setup.port]["state"]
        self._game.step(pads[1], pads[2])
        self.frame, self._row = self._game.observe(), self._row + 1
        own = self.frame.fighters[setup.port]
        begun = own["state"] if is_playing and own["state"] != before else None
        if begun is not None:
            self._own_moves |= {begun}
        if self._row > setup.cue_row and not self.verdict:
            stick = turned(pressed & STICK, own["facing"])
            self._held_for += own["state"] <= Action.BLOCK_LOW and stick == setup.stick
            self.verdict = self._judge_punish() if setup.is_punish else self._judge_break(begun)

    def _is_hit(self, port: int) -> bool:
        return bool(self.frame.fighters[port]["impact"] == Contact.HIT)

    @property
    def _is_over(self) -> bool:
        is_late = self._row > self.setup.answer_row + _AFTERMATH
        is_thrown = any(f["state"] == Action.THROWN for f in self.frame.fighters.values())
        return (is_late and not is_thrown) or self.frame.own["phase"] == Phase.ROUND_OVER

    def _judge_punish(self) -> Verdict | None:
        owner = self.setup.owner
        if self._is_hit(self.setup.port):
            return Verdict(False, "It caught you")
        if self._is_hit(owner) and self.frame.fighters[owner]["impact_by"] in self._own_moves:
            return Verdict(True, "Punished!")
        return Verdict(False, "It got away") if self._is_over else None

    def _judge_break(self, begun: int | None) -> Verdict | None:
        setup = self.setup
        if not self._has_chosen:
            is_commitment = begun is not None and _is_commitment(begun)
            if setup.action is None:
                is_habit = self._held_for >= (_SHORTEST_HOLD if setup.stick else _LATENESS)
            else:
                is_habit = begun == setup.action
            if is_habit:
                return OLD_HABIT
            self._has_chosen = is_commitment or self._row > setup.answer_row + _LATENESS
        if self._is_hit(setup.port):
            return Verdict(False, "You were hit")
        if not (self._is_over or (self._has_chosen and self._is_hit(3 - setup.port))):
            return None
        return Verdict(self._has_pressed, "Habit broken!" if self._has_pressed else "Try something")
