"""A policy as data: a list of operations and their constants, which Python and C both run.

The machine has a few slots of 32-bit sums, and one vector of 7-bit units.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from sparring.ghost.network.bands import Bands
from sparring.support.compiled import Ints

MAX_WIDTH = 512
MAX_OPERATIONS = 64
MAX_HEADS = 12
MAX_ROWS = 2**15
MAX_CLIPS = 1000
MAX_BIAS = 2**29
SLOTS = 4
SCALE_BITS = 24
SUM_ONE, UNIT_ONE, TOP_UNIT = 256, 16, 127
"""1.0 as a sum and as a unit. Units stop at 127, so that a pair of products fits 16 bits."""
LANES = 32
"""The units that a layer reads are a multiple of this, which suits vector instructions."""
AXIS_ONE = 10_000


class Operation(IntEnum):
    """The numbers are stored in files."""

    EMBED = 0  # slot = the sum of each input's row
    RECTIFY = 1  # units = slot, held between 0 and TOP_UNIT
    DENSE = 2  # slot = weights x units
    CONDITION = 3  # slot += the row for what a head chose
    RECALL = 4  # look among the cases near units; the one that is found proposes each class
    DRAW = 5  # a head's class, with slot as its logits and "as before" as the last of them


class Column(IntEnum):
    """Of an operation's row."""

    CODE = 0
    SLOT = 1
    HEAD = 2
    INPUTS = 3  # rows of its weights, or for DENSE the units that it reads
    WIDTH = 4
    WEIGHTS_AT = 5
    UNITS_AT = 6  # where its biases and scales begin


class Setting(IntEnum):
    RADIUS = 0  # no case further than this is followed
    MARGIN = 1  # a recording is followed while it is within this of the nearest, times trust
    SLACK = 2  # a new case is drawn among those within this of the nearest
    GUIDANCE = 3  # sixteenths of what seeing adds to a logit that are added once more
    FLOOR = 4  # a change whose logit is this far under the best change's is never made
    DEAD_ZONE = 5  # guidance passes over this much of what seeing adds, as noise
    MOST_CLIPS = 6


class Policy(NamedTuple):
    bands: Bands
    operations: Ints
    weights: Ints
    biases: Ints
    scales: Ints
    """A sum is `(bias + weighted inputs) * scale >> 24`. A logit is in 1/256 bit."""
    positions: Ints
    """For each class of each head, where each axis stands, with AXIS_ONE for 1."""
    case_keys: Ints
    """The inputs in which a case must equal the situation."""
    settings: Ints
    sights: Ints
    """The inputs that guidance's blind pass goes without."""

    def arrays(self) -> list[Ints]:
        return [*self.bands, *self[1:]]

    def is_tuned_from(self, base: "Policy") -> bool:
        mine, theirs = (
            (*p.bands, p.operations[0, Column.INPUTS], p.settings[Setting.MOST_CLIPS])
            for p in (self, base)
        )
        return all(map(np.array_equal, mine, theirs))

    @property
    def case_width(self) -> int:
        recalls = self.operations[self.operations[:, Column.CODE] == Operation.RECALL]
        return int(recalls[0, Column.WIDTH])

    @property
    def row_count(self) -> int:
        return int(self.operations[0, Column.INPUTS])

    def check(self, feature_count: int, sizes: Sequence[int], axis_count: int) -> None:
        """`sizes` has each head's number of classes."""
        flat = (self.weights, self.biases, self.scales, self.case_keys, self.settings, self.sights)
        if (
            any(array.ndim != 1 for array in flat)
            or self.operations.shape[1:] != (len(Column),)
            or not 0 < len(self.operations) <= MAX_OPERATIONS
            or self.positions.shape != (sum(sizes), axis_count)
            or (len(self.settings), len(self.biases)) != (len(Setting), len(self.scales))
            or len(self.case_keys) > 3
            or len(self.sights) > len(self.bands.features)
        ):
            raise ValueError("its policy has the wrong shape")
        self.bands.check(feature_count, min(self.row_count, MAX_ROWS))
        limits = (
            (self.biases, -MAX_BIAS, MAX_BIAS),
            (self.positions, -AXIS_ONE, AXIS_ONE),
            (self.case_keys, 0, len(self.bands.features) - 1),
            (self.sights, 0, len(self.bands.features) - 1),
            (self.settings, 0, 2**16),
            (self.settings[Setting.MOST_CLIPS :], 1, MAX_CLIPS),
        )
        if any(((array < low) | (array > high)).any() for array, low, high in limits):
            raise ValueError("a constant of its policy is out of range")
        if not 0 < len(self.bands.features) <= 256 or not self._is_runnable(sizes):
            raise ValueError("its policy's operations do not fit together")

    def _is_runnable(self, sizes: Sequence[int]) -> bool:
        """No operation may read a sum or a unit that an earlier one has not written."""
        written, units, drawn, recalls = [0] * SLOTS, 0, 0, 0
        for at, row in enumerate(self.operations.tolist()):
            code, slot, head, inputs, width, weights_at, units_at = row
            if (
                min(row) < 0
                or not (slot < SLOTS and 0 < width <= MAX_WIDTH)
                or (code == Operation.EMBED) != (at == 0)
                or weights_at + inputs * width > len(self.weights)
                or (inputs and units_at + width > len(self.biases))
            ):
                return False
            is_written, classes = (
                width <= written[slot],
                sizes[head] + 1 if head < len(sizes) else -1,
            )
            fits = {
                Operation.EMBED: 0 < inputs <= MAX_ROWS,
                Operation.DENSE: 0 < inputs <= units and inputs % LANES == 0,
                Operation.RECTIFY: is_written,
                Operation.CONDITION: is_written and head < drawn and inputs == classes,
                Operation.RECALL: width <= units and width % LANES == 0 and not recalls,
                Operation.DRAW: is_written and recalls and head == drawn and width == classes,
            }
            if not fits.get(code):
                return False
            written[slot] = width if code in (Operation.EMBED, Operation.DENSE) else written[slot]
            units = width if code == Operation.RECTIFY else units
            drawn, recalls = drawn + (code == Operation.DRAW), recalls + (code == Operation.RECALL)
        return drawn == len(sizes)


def lay_out(rows: int, widths: tuple[int, int], sizes: Sequence[int]) -> Ints:
    """Two hidden layers. A head's choice is added to the second before the next head reads it."""
    first, second = widths
    steps = [
        (Operation.EMBED, 0, 0, rows, first),
        (Operation.RECTIFY, 0, 0, 0, first),
        (Operation.DENSE, 1, 0, first, second),
        (Operation.RECTIFY, 1, 0, 0, second),
        (Operation.RECALL, 0, 0, 0, second),
    ]
    for head, size in enumerate(sizes):
        if head:
            steps.append((Operation.CONDITION, 1, head - 1, sizes[head - 1] + 1, second))
            steps.append((Operation.RECTIFY, 1, 0, 0, second))
        steps.append((Operation.DENSE, 2, head, second, size + 1))
        steps.append((Operation.DRAW, 2, head, 0, size + 1))
    table = np.array(steps, np.int32)
    inputs, width = table[:, Column.INPUTS], table[:, Column.WIDTH]
    counts = np.column_stack([inputs * width, (inputs > 0) * width])
    return np.column_stack([table, np.cumsum(counts, axis=0) - counts]).astype(np.int32)
