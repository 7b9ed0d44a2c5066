"""A controller's heads as the integer tables that both runtimes read."""

from enum import IntEnum
from math import prod
from typing import NamedTuple

import numpy as np

from sparring.game.heads import edges_of, heads_of
from sparring.ghost.policy.model import AXIS_ONE
from sparring.profiles.profile import Profile
from sparring.support.compiled import Ints


class HeadColumn(IntEnum):
    FIRST = 0  # where its classes begin in the tables that have a row for each class
    SIZE = 1
    REST = 2
    LOWEST_BIT = 3  # or 0 for a head of axes


class CutColumn(IntEnum):
    """An axis that is above EDGE adds STRIDE to its head's class."""

    HEAD = 0
    AXIS = 1
    EDGE = 2
    STRIDE = 3


class MaskColumn(IntEnum):
    FEATURE = 0
    PRESSING = 1
    HEAD = 2
    ALLOWED_AT = 3  # where its flag for each class begins


class Heads(NamedTuple):
    table: Ints
    mirrored: Ints
    bits: Ints
    cuts: Ints
    masks: Ints
    allowed: Ints


def head_tables(profile: Profile) -> Heads:
    assert profile.controller is not None
    assert profile.policy is not None
    controller, masks = profile.controller, profile.policy.masks
    heads, starts = heads_of(controller), np.cumsum([0, *(len(mask.allowed) for mask in masks)])
    rules = [(m.feature, m.pressing, m.head, at) for m, at in zip(masks, starts, strict=False)]
    sizes = np.array([head.size for head in heads])
    rests, lowest_bits = zip(*((h.rest, h.lowest_bit * (not h.axes)) for h in heads), strict=True)
    cuts = [
        (at, controller.axes.index(axis), round(edge * AXIS_ONE), prod(head.shape[place + 1 :]))
        for at, head in enumerate(heads)
        for place, axis in enumerate(head.axes)
        for edge in edges_of(axis)
    ]
    return Heads(
        np.column_stack([np.cumsum(sizes) - sizes, sizes, rests, lowest_bits]).astype(np.int32),
        np.concatenate([head.mirrored for head in heads]).astype(np.int32),
        np.concatenate([head.bits for head in heads]).astype(np.int32),
        np.array(cuts, np.int32).reshape(-1, len(CutColumn)),
        np.array(rules, np.int32).reshape(-1, len(MaskColumn)),
        np.array([flag for mask in masks for flag in mask.allowed], np.int8),
    )
