"""A policy and a sample as named arrays, and back again with every check."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from sparring.game.heads import heads_of
from sparring.ghost.network.bands import Bands
from sparring.ghost.policy.model import Policy, Setting
from sparring.ghost.policy.sample import Sample
from sparring.profiles.profile import Profile
from sparring.support.compiled import Ints


def checked_array(arrays: Mapping[str, Ints], name: str, dtype: type[np.integer[Any]]) -> Ints:
    if name not in arrays or not np.can_cast(arrays[name].dtype, dtype):
        raise ValueError(f"its array {name} is missing or too wide")
    return np.ascontiguousarray(arrays[name], dtype)


def policy_arrays(prefix: str, policy: Policy) -> Iterator[tuple[str, Ints]]:
    names = [*(f"bands.{name}" for name in Bands._fields), *Policy._fields[1:]]
    return zip((f"{prefix}.{name}" for name in names), policy.arrays(), strict=True)


def policy_from(arrays: Mapping[str, Ints], prefix: str, profile: Profile) -> Policy:
    if not (profile.policy and profile.controller):
        raise ValueError("it has a policy, but its profile does not say what that sees")
    bands = Bands(*(checked_array(arrays, f"{prefix}.bands.{n}", np.int32) for n in Bands._fields))
    rest = (
        checked_array(arrays, f"{prefix}.{name}", np.int8 if name == "weights" else np.int32)
        for name in Policy._fields[1:]
    )
    policy = Policy(bands, *rest)
    policy.check(len(profile.policy.features), _sizes(profile), len(profile.controller.axes))
    return policy


def sample_arrays(sample: Sample) -> Iterator[tuple[str, Ints]]:
    """Each input's changes from frame to frame, which are nearly all 0 or 1, and so pack well."""
    yield "sample.clips", sample.clips
    changes = np.diff(sample.rows, axis=0, prepend=np.int16(0))
    yield "sample.changes", np.ascontiguousarray((changes << 1 ^ changes >> 15).T)
    yield "sample.labels", np.ascontiguousarray(sample.labels.T)


def sample_from(arrays: Mapping[str, Ints], policy: Policy, profile: Profile) -> Sample:
    """From what `sample_arrays` gives or, as a flat ghost has them, from plain rows."""
    clips = checked_array(arrays, "sample.clips", np.int64)
    rows: Ints
    if "sample.changes" in arrays:
        coded = checked_array(arrays, "sample.changes", np.int16).T
        changes = (coded >> 1 & 0x7FFF) ^ -(coded & 1)
        rows = np.ascontiguousarray(np.cumsum(changes, axis=0, dtype=np.int16))
        labels = np.ascontiguousarray(checked_array(arrays, "sample.labels", np.int16).T)
    else:
        rows, labels = (checked_array(arrays, f"sample.{n}", np.int16) for n in ("rows", "labels"))
    sample, most = Sample(clips, rows, labels), int(policy.settings[Setting.MOST_CLIPS])
    sample.check(len(policy.bands.features), policy.row_count, _sizes(profile), most)
    return sample


def _sizes(profile: Profile) -> list[int]:
    assert profile.controller is not None
    return [head.size for head in heads_of(profile.controller)]
