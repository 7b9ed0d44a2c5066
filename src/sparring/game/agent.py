"""What plays, and what is played."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

from sparring.game.frame import Frame

# An input is a set of bits: the stick's four, then the game's buttons in its profile's order.
LEFT, RIGHT, UP, DOWN = 1, 2, 4, 8
STICK = LEFT | RIGHT | UP | DOWN
FIRST_BUTTON = 16
BACK, FORWARD = LEFT, RIGHT
"""An input that is relative to facing is written as for a fighter who faces right."""
NUMPAD = {
    "7": UP | BACK, "8": UP, "9": UP | FORWARD,
    "4": BACK, "5": 0, "6": FORWARD,
    "1": DOWN | BACK, "2": DOWN, "3": DOWN | FORWARD,
}  # fmt: skip


def turned(bits: int, facing: int) -> int:
    """A relative input as the pad has it, or the other way round."""
    return bits if facing >= 0 else bits & ~3 | (bits & LEFT) << 1 | (bits & RIGHT) >> 1


@runtime_checkable
class Agent(Protocol):
    """A person, a ghost or a script. All of them press buttons."""

    def reset(self, seed: int) -> None:
        """Begin a match. The same seed and frames must give the same inputs."""

    def act(self, frame: Frame) -> int:
        """The input for the next tick. It is called once for every frame, in order.

        It is a set of bits, or an `Input` where the controller has analog axes.
        """

    def snapshot(self) -> Any:
        """All that `act` may change, its generator included. Later acts must not alter it."""

    def restore(self, snapshot: Any) -> None:
        """Go back to a snapshot of this match. One snapshot may be restored many times."""


@runtime_checkable
class Learns(Protocol):
    """An agent that changes as it plays, unless it is frozen."""

    frozen: bool


class Panel(NamedTuple):
    """A small table for the overlay. A row of one cell is a line of text."""

    title: str
    rows: Sequence[Sequence[str]]
    is_log: bool = False
    """A log's rows are shown in one line, the newest first."""


@runtime_checkable
class Explains(Protocol):
    """An agent that can say what it is thinking."""

    def explain(self) -> Sequence[Panel]:
        """As of its last `act`. Asking changes nothing."""


@runtime_checkable
class Game(Protocol):
    """A match between any number of ports that can be stepped, watched and rolled back.

    It may also have `characters` (a name for each port), `rules` (text that changes whenever the
    same inputs could give another match) and `rounds_played` (for learning between rounds).
    """

    @property
    def name(self) -> str:
        """The name of its profile."""

    @property
    def winner(self) -> int | None:
        """A port, 0 for a draw, or None while the match goes on."""

    def start(self) -> None:
        """Begin a match. The fighters of its first frame are the ports that play."""

    @property
    def step(self) -> Callable[..., None]:
        """Play one frame, given an input for each port in order."""

    def observe(self) -> Frame: ...

    def save(self) -> Any:
        """All that `step` may change."""

    def restore(self, saved: Any) -> None: ...
