"""Plays short trials from one save state, and keeps what RAM showed during each."""

from collections.abc import Callable, Sequence

import numpy as np

from sparring.bridges.emulator.attendant import Attendant
from sparring.bridges.emulator.console import Console
from sparring.support.compiled import Ints

EVERY = 3
"""Frames between two looks, in a short trial."""
HELD = 6
"""Looks for which a walk holds the stick. It then lets go for as long."""
_VIDEO = {"GbAdvance": 0x4000000}
"""From here up is the picture's memory, which mirrors everything."""
Keys = Callable[[int], Sequence[int]]
"""What each pad holds on a frame."""


class Trials:
    """Each gives a row for every look, the first before any input, and a column for every byte."""

    def __init__(self, console: Console, attendant: Attendant) -> None:
        self.console, self._attendant = console, attendant
        self._start = console.core.get_state()
        limit = _VIDEO.get(console.system, 2**32)
        blocks = {start: len(block) for start, block in console.ram().items() if start < limit}
        self._starts = list(blocks)
        self.addresses = np.concatenate([np.arange(at, at + size) for at, size in blocks.items()])
        self.buttons = [console.key(name) for name in console.buttons if name and len(name) == 1]

    def _look(self) -> Ints:
        ram = self.console.ram()
        return np.concatenate([ram[start] for start in self._starts])

    def play(self, keys: Keys, frames: int, every: int = EVERY) -> Ints:
        self.console.restore(self._start)
        looks = [self._look()]
        for frame in range(frames):
            self._attendant.attend(is_fighting=True)
            self.console.step(keys(frame))
            if frame % every == every - 1:
                looks.append(self._look())
        return np.array(looks)

    def wait(self, frames: int) -> None:
        """Begin each later trial so many frames on."""
        self.play(lambda _: (), frames, frames)
        self._start = self.console.core.get_state()

    def hold(self, key: int, held: int, frames: int, pad: int = 0) -> Ints:
        return self.play(lambda frame: [*[0] * pad, key * (frame < held)], frames)

    def walk(self, way: str | None, pad: int = 0) -> Ints:
        return self.hold(self.console.key(way) if way else 0, HELD * EVERY, 2 * HELD * EVERY, pad)

    def pace(self) -> Ints:
        """The first fighter walks to and fro, for an opponent that misses one who stands still."""
        ways = self.console.key("right"), self.console.key("left")
        return self.play(lambda frame: [ways[frame // 45 % 2] * (frame % 45 < 15)], 1920, 8)

    def attack(self, pad: int, places: tuple[int, int] | None) -> Ints:
        """One fighter keeps going for the other. `places` are the columns of each one's x."""
        right, left = self.console.key("right"), self.console.key("left")
        reach: list[int] = []

        def keys(frame: int) -> Sequence[int]:
            key, turn = (left if pad else right) * (frame % 40 < 25), frame // 40
            if places:
                now = self._look()
                gap = int(now[places[1 - pad]]) - int(now[places[pad]])
                reach.append(abs(gap) // 8 + 2)
                is_far = abs(gap) > reach[0] or frame % 40 == 26  # the latter turns it round
                key = (right if gap > 0 else left) * (is_far and frame % 40 < 27)
            button = self.buttons[-1 - turn // 8 % len(self.buttons)]
            return [*[0] * pad, key | button * (29 < frame % 40 < 33)]

        return self.play(keys, 960, 8)
