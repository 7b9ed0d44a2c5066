"""The control for any measure of aim: a ghost with its own hands, and no use of its eyes."""

from collections import deque
from dataclasses import replace
from typing import Any

import sparring

_TWENTY_SECONDS = 1200


class Stale:
    """An agent who is shown the others, and their projectiles, as they were `lag` frames ago.

    Until there are so many frames, it is shown the first.
    """

    def __init__(self, agent: sparring.Agent, lag: int = _TWENTY_SECONDS) -> None:
        self._agent = agent
        self._frames: deque[sparring.Frame] = deque(maxlen=lag + 1)

    def reset(self, seed: int) -> None:
        self._frames.clear()
        self._agent.reset(seed)

    def act(self, frame: sparring.Frame) -> int:
        self._frames.append(frame)
        old, port, items = self._frames[0], frame.port, frame.projectiles
        if items is not None:
            items = [item for item in items if item["owner"] == port]
            items += [item for item in old.projectiles or () if item["owner"] != port]
        fighters = {**old.fighters, port: frame.own}
        return self._agent.act(replace(frame, fighters=fighters, projectiles=items))

    def snapshot(self) -> Any:
        return self._frames.copy(), self._agent.snapshot()

    def restore(self, snapshot: Any) -> None:
        self._frames = snapshot[0].copy()
        self._agent.restore(snapshot[1])
