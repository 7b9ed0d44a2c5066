"""A base's policy, in two passes: one to place the bands, and one to gather banded frames."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain

import numpy as np

from sparring.corpus.corpus import Corpus, Entry
from sparring.game.recording import Recording
from sparring.ghost.network.bands import Bands
from sparring.ghost.policy.frames import Frames, frames_of, sample_of
from sparring.ghost.policy.model import Policy
from sparring.ghost.policy.positions import axis_positions
from sparring.ghost.policy.sample import CLIP, Sample
from sparring.ghost.policy.training import bands_for, train_policy
from sparring.profiles.profile import Profile, vitality_among
from sparring.situations.observer import Observer
from sparring.support.compiled import Flags

_SURVEYED_FRAMES = 400_000
_FALL_SECONDS = 2.5


def fit_base_policy(
    corpus: Corpus, ports: Mapping[Entry, Sequence[int]], profile: Profile, frames: int, seed: int
) -> Policy | None:
    """It learns about `frames` frames at most. None if no pad was recorded, or touched."""
    if not (profile.policy and profile.controller):
        return None
    observer = Observer(profile)
    available = sum(entry.frames * len(each) for entry, each in ports.items())
    survey = partial(_thinned, observer, 1 + available // _SURVEYED_FRAMES)
    found = list(chain.from_iterable(corpus.spread("Reading inputs", ports, survey)))
    if not found:
        return None
    situations, labels, axes, _ = (np.concatenate(part) for part in zip(*found, strict=True))
    bands = bands_for(profile.policy, situations)
    gather = partial(_samples, observer, bands, frames / available)
    samples = list(chain.from_iterable(corpus.spread("Gathering frames", ports, gather)))
    if not samples:
        return None
    sample = Sample(*(np.concatenate(part) for part in zip(*samples, strict=True)))
    del samples
    positions = axis_positions(profile.controller, labels, axes)
    progress = partial(corpus.listener.progress, "Training the base's policy")
    return train_policy(profile, bands, sample, positions, seed, progress)


def _thinned(
    observer: Observer, stride: int, recording: Recording, ports: Sequence[int]
) -> list[Frames]:
    found = filter(None, (frames_of(observer, recording, port) for port in ports))
    return [
        Frames._make(part[frames.usable][::stride].copy() for part in frames)
        for frames in found
        if not (frames.labels[frames.usable] & 1).all()
    ]


def _samples(
    observer: Observer, bands: Bands, share: float, recording: Recording, ports: Sequence[int]
) -> list[Sample]:
    found = filter(
        None,
        (
            sample_of(observer, bands, recording, p, _survived(observer, recording, p))
            for p in ports
        ),
    )
    most = 1 + int(share * (len(recording) / CLIP + 1))
    return [Sample.total([sample], most) for sample in found if not (sample.labels & 1).all()]


def _survived(observer: Observer, recording: Recording, port: int) -> Flags:
    """All rows but those of a fall to one's death, so that a base learns recoveries that work."""
    profile, own = observer.profile, recording.fighter(port)
    wanted, lives = (
        np.ones(len(recording), bool),
        vitality_among(own.columns, profile.vitality).lives,
    )
    if lives in own.columns:
        is_hurt = np.array([m.stance == "damaged" for m in profile.moves])[
            observer.moves(recording, port)
        ]
        is_lost = (np.diff(own.columns[lives or ""]) < 0) & own.present[1:] & own.present[:-1]
        for end in np.flatnonzero(is_lost) + 1:
            start = max(end - round(_FALL_SECONDS * profile.frame_rate), 0)
            wanted[start + np.flatnonzero(is_hurt[start:end]).max(initial=0) : end] = False
    return wanted
