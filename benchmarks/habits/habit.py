"""A habit: a cue, a response, and how often a recording shows the one after the other."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sparring.alpha.state import Action, Contact, Phase
from sparring.game.recording import Recording

Condition = Callable[[Mapping[str, Any], Mapping[str, Any]], Any]
"""Of the fighter and the opponent. It works alike on one frame's values and on whole columns."""

SLOWEST_REACTION = 20
_SAMPLE_EVERY = 60

# Plain integers, as the players test these on every frame.
_READY, _FIGHT = Phase.READY.value, Phase.FIGHT.value
_HIT, _BLOCKED = Contact.HIT.value, Contact.BLOCKED.value
_JUMP_IN, _SHOT = Action.JUMP_FORWARD.value, Action.PROJECTILE.value
_LAUNCHED, _DOWN = Action.LAUNCHED.value, Action.DOWN.value
_JAB, _SHIN, _SWEEP = Action.HIGH_WEAK.value, Action.LOW_WEAK.value, Action.LOW_STRONG.value
_REELING, _DIZZY = Action.HIT_HEAD.value, Action.DIZZY.value


def _gap(own: Mapping[str, Any], other: Mapping[str, Any]) -> Any:
    return abs(own["x"] - other["x"])


def _reels(fighter: Mapping[str, Any]) -> Any:
    return (fighter["state"] >= _REELING) & (fighter["state"] < _DIZZY)


def _pokes(fighter: Mapping[str, Any]) -> Any:
    return (fighter["state"] >= _JAB) & (fighter["state"] <= _SWEEP)


CONDITIONS: dict[str, Condition] = {
    "the round starts": lambda own, _: (own["phase"] == _READY) & (own["phase_frame"] >= 65),
    "knocked down": lambda own, _: (own["state"] == _DOWN) & (own["health"] > 0),
    "jumped at": lambda own, other: (other["state"] == _JUMP_IN) & (_gap(own, other) < 3000),
    "shot at": lambda own, other: (other["state"] == _SHOT) & (_gap(own, other) > 1700),
    "hit": lambda own, _: _reels(own),
    "a hit lands": lambda own, other: _pokes(own) & (own["contact"] == _HIT) & _reels(other),
    "they block": lambda own, _: own["impact"] == _BLOCKED,
    "their attack is blocked": lambda own, _: _pokes(own) & (own["contact"] == _BLOCKED),
    "the opponent falls": lambda _, other: (other["state"] == _LAUNCHED) & (other["health"] > 0),
    "they jab": lambda own, _: own["state"] == _JAB,
    "they kick low": lambda own, _: own["state"] == _SHIN,
    "they shoot": lambda own, _: own["state"] == _SHOT,
    "cornered": lambda own, other: (own["x"] * own["facing"] < -2700) & (_gap(own, other) < 2300),
    "low on health": lambda own, _: own["health"] < 350,
    "in the lead": lambda own, other: own["health"] - other["health"] > 200,
}


@dataclass(frozen=True)
class Habit:
    kind: str
    cue: str
    """One of `CONDITIONS`. The cue is the frame on which it becomes true."""
    routine: tuple[str, ...]
    """The moves that the player then makes."""
    response: tuple[Action, ...]
    """What the detector looks for: these actions begun, in this order."""
    within: int = 20
    """Frames allowed, once the fighter has had time to react and is free."""
    lasts: bool = False
    """The cue is a state of affairs. The detector samples it once a second while it holds."""
    extends: str | None = None
    """A string: the routine follows this move, with no reaction in between."""
    until_punished: tuple[str, ...] = ()
    """What the player does on the cue instead, until they are first hit during an attack of
    `punished_in`. The habit is what they do from then to the end of the match."""
    punished_in: tuple[Action, ...] = ()

    @property
    def name(self) -> str:
        when = self.cue + (", once punished" if self.punished_in else "")
        return f"{when}: {', '.join(self.routine)}"

    def count(self, recording: Recording, port: int) -> tuple[int, int]:
        """The cues that were answered, and all the cues. A round's end excuses one."""
        own, other = recording.fighter(port).columns, recording.opponent_of(port).columns
        state, is_over = own["state"], own["phase"] > _FIGHT
        begun = np.flatnonzero(np.diff(state, prepend=-1))
        free = np.append(np.flatnonzero(state <= Action.GUARD_LOW), len(state))
        answered = total = 0
        for cue in self._cues(own, other, is_over):
            ready = max(free[np.searchsorted(free, cue)], cue + SLOWEST_REACTION)
            end = cue + _SAMPLE_EVERY if self.lasts else ready + self.within
            if end < len(state) and not is_over[cue:end].any():
                actions = state[begun[slice(*np.searchsorted(begun, (cue + 1, end + 1)))]]
                answered += _in_order(self.response, actions.tolist())
                total += 1
        return answered, total

    def _cues(self, own: Mapping[str, Any], other: Mapping[str, Any], is_over: Any) -> np.ndarray:
        holds, rows = CONDITIONS[self.cue](own, other) & ~is_over, np.arange(len(is_over))
        age = rows - np.maximum.accumulate(np.where(holds, -1, rows)) - 1
        is_cue = holds & ((age % _SAMPLE_EVERY if self.lasts else age) == 0)
        if self.punished_in:
            was_attacking = np.isin(np.roll(own["state"], 1), self.punished_in)
            is_cue &= np.cumsum(was_attacking & (own["impact"] == _HIT)) > 0
        return np.flatnonzero(is_cue)


def _in_order(wanted: Sequence[int], actions: Sequence[int]) -> bool:
    remaining = iter(actions)
    return all(action in remaining for action in wanted)
