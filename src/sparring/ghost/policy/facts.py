"""What both runtimes need to know of a policy's profile, as an array."""

from enum import IntEnum

import numpy as np

from sparring.profiles.profile import Profile
from sparring.support.compiled import Ints


class Fact(IntEnum):
    """A flat ghost of version 2 has only the first two. Those that it lacks are 0."""

    DELAY = 0
    AXES = 1
    INPUT_LAG = 2
    NEVER_COUNTERS = 3


def facts_of(profile: Profile) -> Ints:
    spec, controller = profile.policy, profile.controller
    assert spec is not None
    assert controller is not None
    return np.array([spec.delay, len(controller.axes), spec.input_lag, not spec.counters], np.int32)
