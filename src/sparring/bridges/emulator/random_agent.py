"""An agent for a game that has no moves yet. It makes the play from which they are drafted."""

from sparring.game.agent import DOWN, FIRST_BUTTON, LEFT, RIGHT, UP, turned
from sparring.game.frame import Frame
from sparring.support.random import Random

_STICKS = (0, 0, 0, RIGHT, RIGHT, RIGHT, LEFT, UP, UP | RIGHT, UP | LEFT, DOWN, DOWN, DOWN | LEFT)
"""For a fighter whose opponent is on the right. It leans that way, so that blows land."""
_PRESS = 3


class RandomAgent:
    """It holds the stick one way for a while, and half the time begins with a press."""

    name = "Random"

    def __init__(self, buttons: int) -> None:
        self._buttons = buttons
        self.reset(0)

    def reset(self, seed: int) -> None:
        self._random, self._queue = Random(seed), tuple[int, ...]()

    def act(self, frame: Frame) -> int:
        if not self._queue:
            draw = self._random.next
            side = 1 if frame.opponent.get("x", 0) >= frame.own.get("x", 0) else -1
            stick = turned(_STICKS[draw() % len(_STICKS)], side)
            press = (FIRST_BUTTON << draw() % self._buttons) * (draw() % 2)
            self._queue = (stick | press,) * _PRESS + (stick,) * (draw() % 24)
        bits, self._queue = self._queue[0], self._queue[1:]
        return bits

    def snapshot(self) -> tuple[int, tuple[int, ...]]:
        return self._random.state, self._queue

    def restore(self, snapshot: tuple[int, tuple[int, ...]]) -> None:
        self._random.state, self._queue = snapshot
