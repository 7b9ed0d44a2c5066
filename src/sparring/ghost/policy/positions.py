"""Where each class of an analog head puts its axes."""

import numpy as np

from sparring.game.controller import Controller
from sparring.game.heads import band_of, heads_of
from sparring.ghost.policy.model import AXIS_ONE
from sparring.support.compiled import Floats, Ints


def axis_positions(controller: Controller, labels: Ints, axes: Floats) -> Ints:
    """Each class is played where people put it on average, on the game's own steps."""
    blocks = []
    for head, classes in zip(heads_of(controller), labels.T >> 1, strict=True):
        block = np.zeros((head.size, len(controller.axes)))
        bands = np.unravel_index(np.arange(head.size), head.shape or head.size)
        for axis, band in zip(head.axes, bands, strict=False):
            at = controller.axes.index(axis)
            sums = np.bincount(classes, axes[:, at], head.size)
            counts = np.bincount(classes, minlength=head.size)
            sums += sums[head.mirrored] * (-1 if axis.is_horizontal else 1)
            counts += counts[head.mirrored]
            edges = np.array([-1, *axis.cuts, 1])
            middle = (edges[band] + edges[band + 1]) / 2
            mean = (
                np.rint(np.where(counts, sums / np.maximum(counts, 1), middle) * axis.steps)
                / axis.steps
            )
            mean = np.where(band_of(axis, mean) == band, mean, middle)
            block[:, at] = np.where(band == band_of(axis, np.zeros(1)), 0, mean)
        blocks.append(block)
    return np.asarray(np.rint(np.concatenate(blocks) * AXIS_ONE), np.int32)
