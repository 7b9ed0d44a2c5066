"""One fighter's columns in a Melee recording, and the game's numbers for what they are doing."""

import tomllib
from collections.abc import Collection
from functools import cache, cached_property
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

import sparring

Flags, Rows = NDArray[np.bool_], NDArray[np.intp]

DEAD, OUT_OF_PLAY = range(11), (*range(14), 322, 323, 324)
DASH, JUMP_SQUAT, SPECIAL_LANDING, SHIELD_STUN = 20, 24, 43, 181
FREE_ON_THE_GROUND = (*range(14, 24), *range(39, 43))
SHIELDING, AERIAL_LANDINGS = range(178, 183), range(70, 75)
DAMAGED, TUMBLING = (*range(75, 92), 185, 193), 38
HELD, THROWN = range(223, 233), range(239, 244)
TECHS, MISSED_TECHS = (199, 200, 201), (183, 191)
HANGING, ON_THE_LEDGE = (252, 253), range(252, 264)
_BELOW_THE_STAGE = -6
"""Yoshi's Story slopes down to -3.5."""


def entries(is_in: Flags) -> Rows:
    return np.flatnonzero(is_in[1:] & ~is_in[:-1]) + 1


def first_from(rows: Rows, earliest: Rows, otherwise: int) -> Rows:
    """For each of `earliest`, the first of some rising rows that is no earlier."""
    return np.append(rows, otherwise)[np.searchsorted(rows, earliest)]


def count_within(flags: Flags, starts: Rows, ends: Rows) -> Rows:
    """How many are set in each span, which leaves out its end."""
    totals = np.r_[0, flags.cumsum()]
    return totals[np.clip(ends, 0, len(flags))] - totals[np.clip(starts, 0, len(flags))]


class Side:
    def __init__(self, recording: sparring.Recording, port: int) -> None:
        self.recording, self.fighter = recording, recording.fighter(port)
        self.length, columns = len(recording), self.fighter.columns
        self.state, self.x, self.y = columns["state"], columns["x"], columns["y"]
        self.facing = columns["facing"]
        self.harm = np.maximum(self.change("percent"), 0)

    def change(self, name: str) -> NDArray[np.floating]:
        """Since the row before. It is 0 throughout if the recording has no such column."""
        column = self.fighter.columns.get(name, np.zeros(self.length))
        return np.diff(column, prepend=column[:1])

    def doing(self, *groups: Collection[int] | int) -> Flags:
        states = np.hstack([np.ravel(group) for group in groups])
        return np.isin(self.state, states) & self.fighter.present

    def begins(self, *groups: Collection[int] | int) -> Rows:
        return entries(self.doing(*groups))

    def distance_to(self, other: "Side") -> NDArray[np.floating]:
        return np.hypot(other.x - self.x, other.y - self.y)

    @cached_property
    def in_play(self) -> Flags:
        return self.fighter.present & ~self.doing(OUT_OF_PLAY)

    @cached_property
    def off_stage(self) -> Flags:
        return (np.abs(self.x) > _edge_of(self.recording.stage)) | (self.y < _BELOW_THE_STAGE)

    @cached_property
    def tumble_landings(self) -> Rows:
        """From a tumble or a throw, teched or not."""
        rows = self.begins(TECHS, MISSED_TECHS)
        return rows[self.doing(range(75, 92), TUMBLING, THROWN)[rows - 1]]


@cache
def _edge_of(stage: str | None) -> float:
    profile = (files("sparring.profiles") / "built_in" / "melee.toml").read_text(encoding="utf-8")
    return tomllib.loads(profile)["stages"].get(stage, {}).get("edge", np.inf)
