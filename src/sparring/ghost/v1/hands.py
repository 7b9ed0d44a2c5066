"""Carries out takes on a pad."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sparring.game.agent import STICK, turned
from sparring.ghost.v1.takes import Takes
from sparring.situations.intents import (
    BUTTONS,
    FROM_STICK,
    HOLD,
    LABEL,
    LENGTH,
    STICKS,
    TAKE_WIDTH,
)
from sparring.support.random import Random


class Take(NamedTuple):
    from_stick: int
    sticks: tuple[int, ...]
    buttons: int
    hold: int
    context: tuple[int, ...]


class Hands(NamedTuple):
    """Where the pad is, and what is still to come of a take."""

    pad: int = 0
    queue: tuple[int, ...] = ()
    hold: int = 0
    """For how many frames the buttons stay down, once the queue is done."""
    patience: int = 0
    """For how many frames more they wait for their move to begin, before they ask for another."""

    def next(self) -> "Hands":
        """A frame later. With nothing to play, the stick stays where it is."""
        if self.queue:
            return Hands(self.queue[0], self.queue[1:], self.hold, self.patience)
        if self.pad > STICK or self.patience:
            pad = self.pad if self.hold > 1 else self.pad & STICK
            return Hands(pad, (), max(self.hold - 1, 0), max(self.patience - 1, 0))
        return self

    def start(self, take: Take, facing: int, patience: int) -> "Hands":
        stick = self.pad & STICK
        # A motion may rely on where its owner's stick already was, as a crouch begins a fireball.
        lead_in = (take.from_stick,) * (turned(take.from_stick, facing) != stick)
        queue = [turned(bits, facing) for bits in lead_in + take.sticks]
        if len(queue) == 1 and self.pad & take.buttons:  # a button must rise to be pressed again
            queue.insert(0, stick)
        queue[-1] |= take.buttons
        return Hands(self.pad, tuple(queue), take.hold, patience)


class Repertoire:
    """Each intent's takes, from the first source that has any."""

    def __init__(self, sources: Sequence[Takes]) -> None:
        self._takes: dict[int, list[Take]] = {}
        for source in reversed(sources):
            found = defaultdict(list)
            for row in source.rows.tolist():
                sticks = tuple(row[STICKS : STICKS + row[LENGTH]])
                context = tuple(row[TAKE_WIDTH:])
                found[row[LABEL]].append(
                    Take(row[FROM_STICK], sticks, row[BUTTONS], row[HOLD], context)
                )
            self._takes |= found

    def __contains__(self, label: int) -> bool:
        return label in self._takes

    def choose(self, label: int, context: Sequence[int], random: Random) -> Take:
        """Any of the takes that were made in the situation most like this one."""
        takes = self._takes[label]
        for index, value in enumerate(context):
            takes = [take for take in takes if take.context[index] == value] or takes
        return takes[random.next() % len(takes)]
