"""A drill's rules: putting a habit's situation back, and judging what the player does in it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sparring.alpha.game import AlphaFighter
from sparring.alpha.roster import load_character
from sparring.alpha.state import Action, Contact, Phase
from sparring.game.agent import STICK, Agent, turned
from sparring.game.frame import Frame
from sparring.view.habits import Habit, Occasion

_LEAD_IN = 100
"""Frames that are shown before the cue."""
_HEAD_STARTS = 50, 35, 20, 10, 0
"""How long before the cue the player may be given the controls. The longest that works is used."""
_ROUTINE, _AFTERMATH = 20, 100
"""Frames after the habit's move for which the recording plays on, and for which a blow counts."""
_PREPARATIONS = Action.JUMP_START, Action.LANDING


class Verdict(NamedTuple):
    is_success: bool
    words: str


def _first_action(frames: Sequence[Frame], port: int) -> int | None:
    """The first dash, jump or attack that begins in these frames."""
    states = [frame.fighters[port]["state"] for frame in frames]
    begun = (now for before, now in pairwise(states) if now != before)
    actions = (s for s in begun if Action.DASH_FORWARD <= s <= Action.ANTI_AIR)
    return next((state for state in actions if state not in _PREPARATIONS), None)


def _stick_in_answer(occasion: Occasion) -> int:
    fighter, row = occasion.recording.fighter(occasion.port), occasion.answer_row
    facing = int(fighter.columns["facing"][row])
    return turned(int(fighter.inputs["pad"][row]) & STICK, facing)


class Drill:
    """With no `ghost` the habit is the player's own to break. With one, it is theirs to punish."""

    def __init__(self, habit: Habit, ghost: Agent | None) -> None:
        self.habit, self.ghost = habit, ghost
        self.window = 20 + max(each.answer_row - each.cue_row for each in habit.occasions)
        """Frames after the cue within which the habit shows."""
        actions = Counter(
            _first_action(list(self._recorded(each)), each.port) for each in habit.occasions[-20:]
        )
        self.action = actions.most_common(1)[0][0]
        """None if the habit is to guard, wait or walk."""
        sticks = Counter(map(_stick_in_answer, habit.occasions))
        self.stick = sticks.most_common(1)[0][0]
        """Which of those it is, as if facing right."""

    def _recorded(self, occasion: Occasion) -> Iterator[Frame]:
        rows = range(len(occasion.recording))[max(occasion.cue_row - 1, 0) :]
        return map(occasion.recording.frame, rows[: self.window + 1])


class Attempt:
    """One go. Both sides follow the recording up to the cue, and then the player takes theirs."""

    def __init__(self, drill: Drill, occasion: Occasion, seed: int) -> None:
        self._drill, self._occasion, self._other = drill, occasion, 3 - occasion.port
        self.port = self._other if drill.ghost else occasion.port
        """The player's."""
        fighters = occasion.recording.fighters
        first, second = self.characters = [fighter.character or "" for fighter in fighters]
        self._pads = {f.port: [*f.inputs["pad"].tolist()[1:], 0] for f in fighters}
        """What each pressed on seeing each row."""
        self._game, self._row = AlphaFighter(first, second), max(occasion.cue_row - _LEAD_IN, 0)
        for row in range(self._row):
            self._game.step(self._pads[1][row], self._pads[2][row])
        for fighter, name in zip(self._game.fighters, self.characters, strict=True):
            full = load_character(name).health
            fighter.health = max(fighter.health, full // 2)  # so that the round does not end
        self._game.match["clock"] = max(self._game.match["clock"].item(), 10 * _LEAD_IN)
        self._hand_over_at = next(
            occasion.cue_row - early for early in _HEAD_STARTS if self._comes_up_anyway(early)
        )
        self.frame = self._game.observe()
        self.verdict: Verdict | None = None
        self._since_cue = [self.frame]
        self._has_pressed = False
        self._sticks = Counter[int]()
        """Frames since the cue for which the player was free and held each direction."""
        self._own_moves: set[int] = set()
        """Those that the player began, as a blow from the recording is not theirs."""
        if drill.ghost:
            drill.ghost.reset(seed)

    @property
    def frames_to_wait(self) -> int:
        return max(self._hand_over_at - self._row, 0)

    def _comes_up_anyway(self, early: int) -> bool:
        """Whether the cue still comes if the player takes over that early and does nothing."""
        game, (recording, owner, cue_row, _) = self._game, self._occasion
        # If the cue is the end of a stun or a knockdown, a punisher need not do as was recorded.
        # They would else be handed a fighter who is already in the middle of an attack.
        state = recording.frame(max(cue_row - 1, 0)).fighters[owner]["state"]
        is_recovery = state >= Action.HIT_HEAD or state in (Action.BLOCK_HIGH, Action.BLOCK_LOW)
        ports = (owner,) if is_recovery and self._drill.ghost else (1, 2)
        saved, courses = game.save(), []
        for idle_from in (cue_row, cue_row - early):
            courses.append(course := list[list[int]]())
            for row in range(self._row, cue_row):
                pads = {port: pads[row] for port, pads in self._pads.items()}
                pads[self.port] *= row < idle_from
                game.step(pads[1], pads[2])
                if row >= cue_row - 2:
                    # Walking, standing and guarding count as one, as the player is free in each.
                    states = (int(game.fighters[port - 1].state) for port in ports)
                    course.append([max(state, Action.GUARD_LOW) for state in states])
            game.restore(saved)
        return courses[0] == courses[1]

    def tick(self, pressed: int) -> None:
        occasion, ghost, row = self._occasion, self._drill.ghost, self._row
        pads = {port: pads[min(row, len(pads) - 1)] for port, pads in self._pads.items()}
        if ghost:
            own_choice = ghost.act(self.frame.seen_by(occasion.port))
            if row > occasion.answer_row + _ROUTINE:
                pads[occasion.port] = own_choice
        if row >= self._hand_over_at:
            pads[self.port] = pressed
            self._has_pressed |= bool(pressed)
        self._game.step(pads[1], pads[2])
        self.frame, self._row = self._game.observe(), row + 1
        own = self.frame.fighters[self.port]
        if row >= self._hand_over_at and not own["state_frame"]:
            self._own_moves.add(own["state"])
        if self._row < occasion.cue_row:
            self._since_cue = [self.frame]
        elif not self.verdict:
            self._since_cue.append(self.frame)
            if own["state"] <= Action.BLOCK_LOW and len(self._since_cue) <= self._drill.window:
                self._sticks[turned(pressed & STICK, own["facing"])] += 1
            self.verdict = self._judge_punish() if ghost else self._judge_break()

    def _is_hit(self, port: int) -> bool:
        return bool(self.frame.fighters[port]["impact"] == Contact.HIT)

    @property
    def _is_over(self) -> bool:
        is_late = self._row > self._occasion.answer_row + _AFTERMATH
        return is_late or self.frame.own["phase"] == Phase.ROUND_OVER

    def _judge_punish(self) -> Verdict | None:
        if self._is_hit(self.port):
            return Verdict(False, "It caught you")
        port = self._occasion.port
        if self._is_hit(port) and self.frame.fighters[port]["impact_by"] in self._own_moves:
            return Verdict(True, "Punished!")
        return Verdict(False, "It got away") if self._is_over else None

    def _judge_break(self) -> Verdict | None:
        drill = self._drill
        action = _first_action(self._since_cue[: drill.window + 1], self.port)
        has_chosen = action is not None or len(self._since_cue) > drill.window
        held = max(self._sticks, key=self._sticks.__getitem__, default=None)
        if has_chosen and action == drill.action and (action is not None or held == drill.stick):
            return Verdict(False, "The old habit")
        if self._is_hit(self.port):
            return Verdict(False, "You were hit")
        is_settled = has_chosen and (self._is_over or self._is_hit(self._other))
        if not is_settled:
            return None
        return Verdict(self._has_pressed, "Habit broken!" if self._has_pressed else "Try something")
