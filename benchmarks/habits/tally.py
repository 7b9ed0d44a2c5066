"""What one side did over some matches."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from benchmarks.habits.habit import Habit
from sparring.alpha.state import TICKS_A_SECOND, Action, Phase
from sparring.game.recording import Recording


@dataclass
class Tally:
    matches: int = 0
    won: int = 0
    frames: int = 0
    """Of fighting, without the pauses between rounds."""
    blips: int = 0
    """Inputs that last one frame."""
    knockdowns: int = 0
    attacks_on_downed: int = 0
    answered: dict[str, int] = field(default_factory=Counter)
    cues: dict[str, int] = field(default_factory=Counter)
    dealt: dict[str, int] = field(default_factory=Counter)
    """Damage, by the attack that dealt it."""
    taken: dict[str, int] = field(default_factory=Counter)
    """Damage, by what the fighter was doing when the combo began."""
    begun: dict[str, int] = field(default_factory=Counter)
    """How many times each action began."""

    @property
    def wins(self) -> float:
        return self.won / self.matches

    def a_minute(self, count: float) -> float:
        return count * 60 * TICKS_A_SECOND / self.frames

    def rate(self, habit: Habit) -> float:
        """Zero if the cue never came up."""
        return self.answered.get(habit.name, 0) / max(self.cues.get(habit.name, 0), 1)

    def add(self, recording: Recording, port: int, habits: Sequence[Habit]) -> None:
        fighter = recording.fighter(port)
        own, other = fighter.columns, recording.opponent_of(port).columns
        state, is_fighting = own["state"], own["phase"] == Phase.FIGHT
        self.matches += 1
        self.won += recording.winner == port
        self.frames += int(is_fighting.sum())
        for habit in habits:
            answered, cues = habit.count(recording, port)
            self.answered[habit.name] += answered
            self.cues[habit.name] += cues

        changes = _changes(fighter.inputs["pad"])
        self.blips += int((changes[:-1] & changes[1:] & is_fighting[:-1]).sum())
        begins = _changes(state) & is_fighting
        is_down = np.isin(other["state"], (Action.LAUNCHED, Action.DOWN)) & is_fighting
        is_attack = (state >= Action.HIGH_WEAK) & (state <= Action.ANTI_AIR)
        self.knockdowns += int((_changes(is_down) & is_down).sum())
        self.attacks_on_downed += int((begins & is_attack & is_down).sum())

        in_control = np.where(state < Action.HIT_HEAD, np.arange(len(state)), 0)
        doing = state[np.roll(np.maximum.accumulate(in_control), 1)]
        for counter, totals in (
            (self.dealt, np.bincount(other["impact_by"], other["damage"])),
            (self.taken, np.bincount(doing, own["damage"])),
            (self.begun, np.bincount(state[begins])),
        ):
            for action in np.flatnonzero(totals):
                counter[Action(action).name.lower()] += int(totals[action])


def _changes(column: np.ndarray) -> np.ndarray:
    return np.append(False, column[1:] != column[:-1])
