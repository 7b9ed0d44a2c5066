"""Action masks: inputs that a profile rules out in some situations, such as near a fall."""

from collections.abc import Iterator

import numpy as np

from sparring.game.controller import Controller
from sparring.game.heads import band_of, heads_of
from sparring.profiles.errors import ProfileError
from sparring.profiles.profile import Mask
from sparring.profiles.schema.game import MaskTable


def masks_of(key: str, table: MaskTable, feature: int, controller: Controller) -> Iterator[Mask]:
    """One for each head that the table restricts. Left and right are as for a side of 1."""
    bits, axes = controller.bits, [axis.name for axis in controller.axes]
    for name in sorted({*table.pressing, *table.never} - bits.keys() | table.axes.keys() - {*axes}):
        raise ProfileError(key, f"the controller has no {name!r}")
    never, pressing = (
        sum({bits[name] for name in names}) for names in (table.never, table.pressing)
    )
    for at, head in enumerate(heads_of(controller)):
        allowed = head.bits & never == 0
        bands = np.unravel_index(np.arange(head.size), head.shape or head.size)
        for axis, band in zip(head.axes, bands, strict=False):
            low, high = band_of(axis, np.array(table.axes.get(axis.name, [-1, 1])))
            allowed &= (low <= band) & (band <= high)
        if not allowed.any():
            raise ProfileError(key, f"it leaves no position for {head.name}")
        if not allowed.all():
            yield Mask(feature=feature, pressing=pressing, head=at, allowed=tuple(allowed.tolist()))
