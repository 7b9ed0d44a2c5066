"""A recording as a policy learns it: what the player saw on each frame, and held on the next."""

from typing import NamedTuple

import numpy as np

from sparring.game.heads import heads_of
from sparring.game.program import MISSING
from sparring.game.recording import Recording
from sparring.ghost.network.bands import Bands, find_rows
from sparring.ghost.policy.model import Column, Operation, Policy
from sparring.ghost.policy.sample import Sample
from sparring.profiles.profile import POLICY_CONTROLS
from sparring.situations.observer import Observer
from sparring.support.compiled import Flags, Floats, Ints

ACTIVE, SIDE, TRUST_CASES, SHARPNESS, IMPATIENCE = range(len(POLICY_CONTROLS))
FIRST_FRAME = 2
"""ACTIVE on the frame on which a fighter appears. A log's round can begin with the pad already
held, so that frame is seen as a blank, whose answer is how its owner starts."""


class Frames(NamedTuple):
    """Each has a row for every frame of the recording but the last."""

    situations: Ints
    labels: Ints
    """As a `Sample` has them, mirrored by the situation's side."""
    axes: Floats
    """Where each axis stood on the next frame, mirrored likewise."""
    usable: Flags


def frames_of(observer: Observer, recording: Recording, port: int) -> Frames | None:
    """None if the profile has no controller, or the recording lacks it."""
    profile, own = observer.profile, recording.fighter(port)
    controller = profile.controller
    if not (controller and profile.policy) or (pads := controller.pads_of(own)) is None:
        return None
    heads = heads_of(controller)
    classes = np.column_stack([head.classes(pads, own.inputs) for head in heads])
    # With input lag, a pad counts as held from when a ghost would have to send it.
    sent = np.minimum(np.arange(len(classes)) + profile.policy.input_lag, len(classes) - 1)
    classes = classes[sent]
    classes[~(own.present & np.append(False, own.present[:-1]))] = [head.rest for head in heads]
    situations = observer.policy_situations(recording, port, classes)[:-1]
    is_mirrored = situations[:, SIDE] == -1
    labels = np.column_stack([
        2 * np.where(is_mirrored, head.mirrored[held[1:]], held[1:]) + (held[1:] == held[:-1])
        for head, held in zip(heads, classes.T, strict=True)
    ])  # fmt: skip
    axes = np.zeros((len(situations), len(controller.axes)), np.float32)
    for column, axis in zip(axes.T, controller.axes, strict=True):
        column[:] = np.nan_to_num(own.inputs[axis.name][sent[1:]]).clip(-1, 1)
        column[is_mirrored & axis.is_horizontal] *= -1
    usable = own.present[:-1] & own.present[1:] & (situations[:, ACTIVE] > 0)
    situations[situations[:, ACTIVE] == FIRST_FRAME, len(POLICY_CONTROLS) :] = MISSING
    return Frames(situations, labels, axes, usable)


def sample_of(
    observer: Observer, bands: Bands, recording: Recording, port: int, wanted: Flags | None = None
) -> Sample | None:
    if (frames := frames_of(observer, recording, port)) is None:
        return None
    usable = frames.usable if wanted is None else frames.usable & wanted[1:]
    rows = find_rows(bands, frames.situations)
    return Sample.of_game(recording.fingerprint, port, rows, frames.labels, usable)


def empty_sample(policy: Policy) -> Sample:
    heads = int(np.count_nonzero(policy.operations[:, Column.CODE] == Operation.DRAW))
    return Sample.empty(len(policy.bands.features), heads)
