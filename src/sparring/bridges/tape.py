"""Gathers another program's frames, and keeps them as a battle log."""

from array import array
from collections.abc import Mapping, Sequence

import numpy as np

from sparring.formats.battle_log import log_lines
from sparring.game.recording import Fighter, Recording
from sparring.support.files import AnyPath
from sparring.support.outputs import writing_text


class Tape:
    def __init__(self, shortest: int = 1) -> None:
        """A fight that is over in fewer than `shortest` frames is not kept."""
        self.rounds, self._shortest, self._start = 0, shortest, 0
        self._names: list[str] = []
        self._values, self._numbers, self._is_on = array("d"), array("i"), array("b")

    def __len__(self) -> int:
        return sum(self._is_on)

    def add(
        self, number: int, fighters: Sequence[Mapping[str, float]], pads: Sequence[int] = ()
    ) -> None:
        """Of the frames outside a fight, one is kept, empty, to part two rounds."""
        is_on, was_on = bool(fighters[0]["fighting"]), bool(self._is_on and self._is_on[-1])
        self._start = self._start if was_on else len(self._is_on)
        if was_on and not is_on and len(self._is_on) - self._start < self._shortest:
            self.rounds -= 1
            del self._numbers[self._start :], self._is_on[self._start :]
            del self._values[2 * len(self._names) * self._start :]
        elif is_on or was_on:
            self.rounds += not was_on
            self._names = self._names or [*fighters[0], *["pad"] * bool(pads)]
            self._numbers.append(number)
            self._is_on.append(is_on)
            for side, fighter in enumerate(fighters):
                self._values.extend((*fighter.values(), *pads[side : side + 1]))

    def save(self, path: AnyPath, force: bool = False) -> None:
        rows = slice(len(self._is_on) - (not self._is_on[-1]))
        present = np.array(self._is_on, bool)[rows]
        sides = np.array(self._values).reshape(-1, 2, len(self._names))[rows].transpose(1, 2, 0)
        fighters = tuple(
            Fighter(port, present, dict(zip(self._names, side, strict=True)))
            for port, side in enumerate(sides, 1)
        )
        with writing_text(path, force=force) as file:
            file.writelines(
                log_lines(Recording("", np.array(self._numbers, np.int32)[rows], fighters, ""))
            )
