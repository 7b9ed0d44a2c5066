"""A saved match, checked so that it can be drawn and played again."""

from typing import NamedTuple

import numpy as np

from sparring.alpha.game import NAME
from sparring.alpha.roster import CHARACTERS
from sparring.alpha.state import MATCH_SEEN, SEEN, Action
from sparring.game.recording import Recording
from sparring.support.errors import FileError

_RANGES = {"state": (0, len(Action) - 1), "state_frame": (0, 2**30), "facing": (-1, 1)}
_LARGEST = 100_000


class Look(NamedTuple):
    """How a side is shown."""

    name: str
    character: str
    is_ghost: bool = False


def looks_in(recording: Recording) -> list[Look]:
    if recording.game != NAME or len(recording.fighters) != 2:
        raise FileError(recording.file, "cannot be shown", "only Alpha Fighter's matches can")
    looks = []
    for fighter in recording.fighters:
        for name in (*SEEN, *MATCH_SEEN):
            low, high = _RANGES.get(name, (-_LARGEST, 2**30 if name == "phase_frame" else _LARGEST))
            if (
                name not in fighter.columns
                or not low <= fighter.columns[name].min() <= fighter.columns[name].max() <= high
            ):
                detail = f"port {fighter.port}'s {name} is missing or out of range"
                raise FileError(recording.file, "cannot be shown", detail)
        ids = np.unique(fighter.columns["character"]).tolist()
        if (
            len(ids) != 1
            or not 0 <= ids[0] < len(CHARACTERS)
            or not fighter.columns["facing"].all()
        ):
            raise FileError(recording.file, "cannot be shown", "it has an unknown character")
        name = fighter.name or f"Player {fighter.port}"
        looks.append(
            Look(name[:1].upper() + name[1:], CHARACTERS[ids[0]], name.endswith("'s ghost"))
        )
    return looks


def pads_in(recording: Recording) -> dict[int, list[int]]:
    """By port, what each pressed on seeing each row."""
    return {f.port: [*f.inputs["pad"].tolist()[1:], 0] for f in recording.fighters}
