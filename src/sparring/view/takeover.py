"""Taking over a saved match from any moment of it."""

from typing import Any, NamedTuple

from sparring.alpha.game import AlphaFighter
from sparring.alpha.state import SEEN, TICKS_A_SECOND
from sparring.game.agent import Agent
from sparring.game.frame import Frame
from sparring.game.recording import Recording
from sparring.support.errors import FileError
from sparring.view.footage import pads_in

RUN_UP = 2 * TICKS_A_SECOND
"""Frames of the saved match that are shown before the player takes over."""


class Takeover(NamedTuple):
    recording: Recording
    row: int

    def check(self) -> None:
        """A match is put back by playing its inputs again, so they must lead to the same frame."""
        recording = self.recording
        if all("pad" in f.inputs and f.character for f in recording.fighters):
            first, second = (fighter.character or "" for fighter in recording.fighters)
            game = AlphaFighter(first, second)
            for pads in zip(
                *(pads[: self.row] for pads in pads_in(recording).values()), strict=True
            ):
                game.step(*pads)
            reached, saved = (
                [[fighter[name] for name in SEEN] for fighter in frame.fighters.values()]
                for frame in (game.observe(), recording.frame(self.row))
            )
            if reached == saved:
                return
        raise FileError(recording.file, "cannot be taken over", "it was played under other rules")

    def agents(self, first: Agent, second: Agent) -> list[Agent]:
        pads = pads_in(self.recording).values()
        return [
            _Understudy(agent, own[: self.row])
            for agent, own in zip((first, second), pads, strict=True)
        ]


class _Understudy:
    """An agent that watches while the saved inputs are played, and then plays on."""

    def __init__(self, agent: Agent, pads: list[int]) -> None:
        self._agent, self._pads = agent, pads

    def reset(self, seed: int) -> None:
        self._agent.reset(seed)

    def act(self, frame: Frame) -> int:
        own = self._agent.act(frame)
        return self._pads[frame.number] if frame.number < len(self._pads) else own

    def snapshot(self) -> Any:
        return self._agent.snapshot()

    def restore(self, snapshot: Any) -> None:
        self._agent.restore(snapshot)
