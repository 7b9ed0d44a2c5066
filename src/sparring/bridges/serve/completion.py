"""What reading a game's log adds to it, added to its live frames: facing, and states of motion."""

from collections.abc import Mapping
from dataclasses import replace
from math import nan
from typing import Any

import numpy as np

from sparring.formats.motion import Tracker
from sparring.game.frame import Frame
from sparring.game.recording import Fighter
from sparring.profiles.profile import Profile

_PRESENT = np.ones(1, bool)


class Completion:
    """For one match. It leaves alone the frames of a game that says all that is needed."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._trackers: dict[int, Tracker] = {}

    def __call__(self, frame: Frame, inputs: Mapping[int, int]) -> Frame:
        """`inputs` are those that led to the frame, as far as they are known."""
        profile = self._profile
        lacks_facing = profile.log and any("facing" not in f for f in frame.fighters.values())
        if not (profile.motion or lacks_facing):
            return frame
        fighters = {}
        for port, values in frame.fighters.items():
            if port not in self._trackers:
                self._trackers[port] = Tracker(profile.motion, profile.vitality)
            other = _row({"x": frame.seen_by(port).opponent.get("x", nan)}, 0)
            whole = self._trackers[port].complete(_row(values, inputs.get(port, 0)), other)
            fighters[port] = {name: column.item() for name, column in whole.columns.items()}
        return replace(frame, fighters=fighters)


def _row(values: Mapping[str, Any], pressed: int) -> Fighter:
    columns = {name: np.array([value]) for name, value in values.items()}
    return Fighter(0, _PRESENT, columns, {"pad": np.array([int(pressed)])})
