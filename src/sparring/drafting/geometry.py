"""A game's world: its ground, walls, ledges and ranges, and what lies outside a round."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sparring.formats.logs.knockouts import health_limits
from sparring.formats.logs.shapes import commonest
from sparring.game.layout import Motion
from sparring.game.recording import Fighter, Recording
from sparring.profiles.profile import Vitality
from sparring.support.compiled import Flags, Floats

_VAGUE_SHARE = 0.075
_RESTING = 12
"""Frames at one height that show a platform, and not the top of a jump."""
_MOST_FLOORS = 4
_MOSTLY_LEVEL = 0.7


@dataclass(frozen=True)
class World:
    resolution: int = 1
    ground: float = 0
    up: int = 1
    """The sign of a rise in y. On a screen it is -1."""
    tolerance: float = 0
    """A change of place that is no larger is rounding."""
    platforms: tuple[float, ...] = ()
    walls: tuple[float, float] | None = None
    ledges: tuple[float, ...] = ()
    """The left and the right end of each floor, where fighters fall from them."""
    distances: tuple[float, ...] = ()
    """Seven edges that cut the distance into equally common bands, less any that coincide."""
    heights: tuple[float, ...] = ()

    @property
    def hop(self) -> float:
        """A rise that is smaller than this is no jump."""
        return self.heights[-1] / 8 if self.heights else self.tolerance

    def height_of(self, fighter: Fighter) -> Floats:
        y = fighter.columns.get("y", np.full(len(fighter.present), self.ground))
        return np.asarray(np.nan_to_num(y - self.ground) * self.up * fighter.present, float)

    def is_aloft(self, fighter: Fighter) -> Flags:
        height = self.height_of(fighter)
        steps = np.abs(np.diff(height, append=height[-1]))
        # Slopes and moving platforms have no one height, but those on them hardly rise for long.
        is_slow = steps <= self.hop / 12
        stretches = np.cumsum(~is_slow)
        rests = is_slow & (np.bincount(stretches, is_slow)[stretches] >= _RESTING)
        for platform in self.platforms:
            rests |= (steps <= self.tolerance) & (np.abs(height - platform) <= self.tolerance)
        stands = (np.abs(height) <= self.tolerance) | rests | np.roll(rests, 1)
        said = fighter.columns.get("airborne", np.full(len(height), np.nan))
        return np.asarray(np.where(np.isnan(said), ~stands, said > 0) & fighter.present)


def bouts(recordings: Iterable[Recording]) -> Iterator[Recording]:
    """A table of several matches may have other ports in each. Give each with its own fighters."""
    for recording in recordings:
        if len(recording.fighters) == 2:
            yield recording
            continue
        is_on = np.any([fighter.present for fighter in recording.fighters], axis=0)
        edges = np.flatnonzero(np.diff(is_on, prepend=False, append=False)).reshape(-1, 2)
        for part in (recording.part(slice(*edge)) for edge in edges.tolist()):
            if len(fighters := tuple(f for f in part.fighters if f.present.any())) > 1:
                yield replace(part, fighters=fighters)


def tracks_of(recordings: Iterable[Recording], field: str) -> list[Floats]:
    return [
        f.columns[field][f.present] for r in recordings for f in r.fighters if field in f.columns
    ]


def values_of(recordings: Iterable[Recording], field: str) -> Floats:
    values = np.concatenate([[], *tracks_of(recordings, field)])
    return np.asarray(values[np.isfinite(values)])


def measure_world(recordings: Sequence[Recording], vitality: Vitality) -> World:
    x, y = values_of(recordings, "x"), values_of(recordings, "y")
    amounts = np.concatenate([[1], x, y, values_of(recordings, vitality.field)])
    digits = np.clip(5 - np.ceil(np.log10(np.abs(amounts).max())), 0, 3)
    resolution = int(10**digits) if (amounts % 1).any() else 1
    gaps = np.concatenate([[], *map(_distances, recordings)])
    has_fractions = len(gaps) and (np.append(x, y) % 1).any()
    tolerance = max(float(f"{np.median(gaps) / 2000:.1g}") if has_fractions else 0, 1e-4)
    ground = commonest(y.round(4))
    offsets = (y - ground)[np.abs(y - ground) > tolerance]
    up = -1 if 2 * (offsets < 0).sum() > len(offsets) else 1
    world = World(resolution, ground, up, tolerance, heights=_edges(offsets * up, 3, resolution))
    world = replace(world, platforms=_platforms(recordings, world))
    if not len(x):
        return world
    low, high = np.quantile(x, [0.001, 0.999]).tolist()
    ledges = _ledges(recordings, world)
    walls = None if ledges else (low, high)
    return replace(world, walls=walls, ledges=ledges, distances=_edges(gaps, 8, resolution))


def _distances(recording: Recording) -> Floats:
    own = recording.fighters[0]
    if "x" not in own.columns:
        return np.zeros(0)
    foe = recording.opponent_of(own.port)
    gaps = np.abs(own.columns["x"] - foe.columns["x"].astype(float))[own.present & foe.present]
    return np.asarray(gaps[np.isfinite(gaps)])


def _edges(values: Floats, bands: int, resolution: int) -> tuple[float, ...]:
    quantiles = np.quantile(np.abs(values), np.arange(1, bands) / bands) if len(values) else values
    return tuple(
        sorted({round(float(f"{edge:.3g}") * resolution) / resolution for edge in quantiles} - {0})
    )


def _platforms(recordings: Sequence[Recording], world: World) -> tuple[float, ...]:
    """The heights at which fighters often come to rest."""
    heights = np.concatenate([world.height_of(f) for r in recordings for f in r.fighters]).round(3)
    starts = np.flatnonzero(np.diff(heights, prepend=np.inf))
    lengths = np.diff(starts, append=len(heights))
    rests = (lengths >= _RESTING) & (heights[starts] > world.tolerance)
    levels, places = np.unique(heights[starts][rests], return_inverse=True)
    return tuple(levels[np.bincount(places, lengths[rests]) > 0.005 * len(heights)].tolist())


def _ledges(recordings: Sequence[Recording], world: World) -> tuple[float, ...]:
    """A floor is where fighters stand at ground level. It ends where they are seen to sink."""
    fighters = [f for r in recordings for f in r.fighters if {"x", "y"} <= f.columns.keys()]
    if not (fighters and world.heights):
        return ()
    x = np.concatenate([f.columns["x"][f.present] for f in fighters])
    height = np.concatenate([world.height_of(f)[f.present] for f in fighters])
    rise = np.diff(height, prepend=np.inf)
    # The fallen may dip below the floor, but not by as much as a jump rises.
    is_sinking = (height < -world.heights[-1]) & (rise < 0) & np.isfinite(x)
    stands = (np.abs(height) <= world.tolerance) & (np.abs(rise) <= world.tolerance)
    # A jump may hang in the air at ground level, so only the ground's own states show a floor.
    states = np.concatenate([f.columns.get("state", 0 * f.present)[f.present] for f in fighters])
    kinds, is_level = np.unique(states, return_inverse=True)[1], np.abs(rise) <= world.tolerance
    shares = np.bincount(kinds, is_level) / np.bincount(kinds)
    stands &= shares[kinds] >= min(shares.max(), _MOSTLY_LEVEL)
    stood = np.sort(x[stands & np.roll(stands, 1) & np.roll(stands, -1) & np.isfinite(x)])
    if is_sinking.sum() < 10 or len(stood) < 100:
        return ()
    low, high = np.quantile(stood, [0.0005, 0.9995], method="nearest")
    stood, sunk = stood[(stood >= low) & (stood <= high)], x[is_sinking]
    if ((sunk < low) | (sunk > high)).sum() < 5:  # walls at both ends, and perhaps pits between
        low, high = low - (high - low), high + (high - low)
    pits = [
        (stood[at], stood[at + 1])
        for at in np.flatnonzero(np.diff(stood) > (stood[-1] - stood[0]) / 25)
        if ((sunk > stood[at]) & (sunk < stood[at + 1])).sum() >= 5
    ][: _MOST_FLOORS - 1]
    if not pits and low < stood[0]:
        return ()
    ends = [
        round(float(end) * world.resolution) / world.resolution
        for end in (low, *sum(pits, ()), high)
    ]
    return tuple(ends) if ends == sorted(set(ends)) else ()


def limits_of(
    recordings: Sequence[Recording], vitality: Vitality
) -> tuple[tuple[str, float, float], ...]:
    """Health that wraps at a knock-out, and junk positions, mark frames that are in no round."""
    limits: list[tuple[str, float, float]] = []
    health = values_of(recordings, vitality.field)
    if not (vitality.rises or vitality.lives) and len(health) and health.max() > 0:
        bouts = [
            np.array([np.where(f.present, f.columns[vitality.field], np.nan) for f in r.fighters])
            for r in recordings
            if all(vitality.field in f.columns for f in r.fighters)
        ]
        limits += [(vitality.field, *health_limits(bouts))] if bouts else []
    x = values_of(recordings, "x")
    if len(x):
        low, high = np.quantile(x, [0.2, 0.8])
        usual = x[(x >= low - 3 * (high - low)) & (x <= high + 3 * (high - low))]
        beyond = np.abs(x - np.clip(x, usual.min(), usual.max()))
        if high > low and len(usual) < len(x) and beyond[beyond > 0].min() > high - low:
            limits.append(
                ("x", float(usual.min() - (high - low)), float(usual.max() + (high - low)))
            )
    return tuple(limits)


def motion_of(recordings: Sequence[Recording], world: World) -> Motion | None:
    """A state says little if fighters stand in it, and walk in it both ways."""
    states = values_of(recordings, "state")
    state, ways = commonest(states), []
    vague = Motion(states=(int(state),), ground=world.ground, tolerance=world.tolerance)
    if len(np.unique(states)) < 2:
        return vague.model_copy(update={"presses": True})
    for recording in recordings:
        for own in (fighter for fighter in recording.fighters if "x" in fighter.columns):
            x, is_in = own.columns["x"].astype(float), own.present & (own.columns["state"] == state)
            toward = np.sign(recording.opponent_of(own.port).columns["x"] - x)
            steps = np.diff(x) * (np.abs(np.diff(x)) > world.tolerance)
            ways.append((np.sign(steps) * toward[1:])[is_in[1:] & is_in[:-1]])
    moved = np.concatenate([[0], *ways])
    least = min((moved > 0).mean(), (moved < 0).mean(), (moved == 0).mean())
    return vague if (states == state).mean() > 0.35 and least > _VAGUE_SHARE else None
