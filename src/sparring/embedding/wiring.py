"""Compares the frames that a game hands to its ghost with the log of the same play."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sparring.game.program import MISSING
from sparring.game.recording import Recording
from sparring.profiles.profile import Profile
from sparring.situations.registers import fighter_view
from sparring.support.compiled import Flags, Floats, Ints
from sparring.support.errors import FileError
from sparring.support.files import AnyPath, read_bytes

_MAX_FIELDS, _MAX_BYTES = 64, 2**28
_FRAME_WORDS = 1 + 2 * _MAX_FIELDS
_LEAST_CORRELATION = 0.5
"""Between the frames on which fields change, for a match of the log to count as the same play."""


@dataclass(frozen=True)
class Difference:
    """One field that the game gives otherwise than its log. `None` is a missing value."""

    field: str
    """`stage`, or as `own.x` and `opponent.x`."""
    frames: int
    """On how many it differs. The rest is of the first of those."""
    frame: int
    """Its number in the log."""
    logged: int | None
    given: int | None
    cause: str | None


@dataclass(frozen=True)
class Wiring:
    frames: int
    compared: int
    """How many of the game's frames were found in the log."""
    port: int
    """The fighter whom `own` follows."""
    differences: tuple[Difference, ...]


class _Overlap(NamedTuple):
    strength: float
    port: int
    rows: Ints
    """Of the game's frames."""
    numbers: Ints
    logged: Ints


def read_frames(path: AnyPath, profile: Profile) -> Ints:
    """A file of `sparring_frame`, as a row for the stage and for each fighter's fields."""
    data, size = read_bytes(path, _MAX_BYTES), 4 * _FRAME_WORDS
    if not data or len(data) % size:
        detail = f"it has {len(data)} bytes, and each sparring_frame has {size}"
        raise FileError(path, "not a file of whole frames", detail)
    words = np.frombuffer(data, "<i4").reshape(-1, _FRAME_WORDS)
    fields = np.arange(len(profile.fields))
    return np.asarray(words.T[np.r_[0, 1 + fields, 1 + _MAX_FIELDS + fields]])


def compare(profile: Profile, given: Ints, log: Iterable[Recording]) -> Wiring | None:
    """None if no match of the log is the play that the frames show."""
    changes, is_free, kept = _changes(given), np.ones(given.shape[1], bool), []
    overlaps = (
        _overlap(profile, changes, recording, fighter.port)
        for recording in log
        for fighter in recording.fighters
    )
    for overlap in sorted(filter(None, overlaps), key=lambda overlap: -overlap.strength):
        if is_free[overlap.rows].all():
            is_free[overlap.rows] = False
            kept.append(overlap)
    if not kept:
        return None
    port = kept[0].port
    kept.sort(key=lambda overlap: int(overlap.rows[0]))
    rows = np.concatenate([overlap.rows for overlap in kept])
    numbers = np.concatenate([overlap.numbers for overlap in kept])
    logged = np.concatenate([overlap.logged for overlap in kept], axis=1)
    differences = _differences(profile, given[:, rows].astype(np.int64), logged, numbers)
    return Wiring(given.shape[1], len(rows), port, tuple(differences))


def _changes(values: Ints) -> Floats:
    """When each field changes. A wrong scale, sign or numbering leaves that as it was."""
    changes = (np.diff(values, prepend=values[:, :1]) != 0).astype(np.float32)
    return np.asarray(changes - changes.mean(axis=1, keepdims=True))


def _overlap(profile: Profile, changes: Floats, recording: Recording, port: int) -> _Overlap | None:
    """Where a match lies among the frames. Either may have begun before the other."""
    logged = fighter_view(profile, recording, port)
    theirs, count = _changes(logged), changes.shape[1]
    size = 1 << (count + len(recording)).bit_length()
    spectra = (
        np.fft.rfft(ours, size) * np.fft.rfft(its, size).conj()
        for ours, its in zip(changes, theirs, strict=True)
    )
    strengths = np.fft.irfft(np.asarray(sum(spectra)), size)
    best = int(strengths.argmax())
    shift = best if best < count else best - size
    rows = np.arange(max(shift, 0), min(shift + len(recording), count))
    # A field that is stuck on one side says nothing of where the match lies.
    varies = changes.any(axis=1) & theirs.any(axis=1)
    energies = [np.square(a[varies]).sum() for a in (changes[:, rows], theirs[:, rows - shift])]
    if not all(energies) or strengths[best] < _LEAST_CORRELATION * np.sqrt(np.prod(energies)):
        return None
    rows = rows[recording.fighter(port).present[rows - shift]]
    if not len(rows):
        return None
    numbers, logged = recording.frames[rows - shift], logged[:, rows - shift].astype(np.int64)
    return _Overlap(float(strengths[best]), port, rows, numbers, logged)


def _differences(
    profile: Profile, given: Ints, logged: Ints, numbers: Ints
) -> Iterator[Difference]:
    fields = [("stage", "code")]
    fields += [(f"{w}.{n}", unit) for w in ("own", "opponent") for n, unit in profile.fields]
    others = dict(zip((name for name, _ in fields), logged, strict=True))
    for (name, unit), ours, its in zip(fields, given, logged, strict=True):
        # A log's decimals may round the other way, unless amounts are whole numbers.
        slack = int(unit == "amount" and profile.resolution > 1)
        if len(wrong := np.flatnonzero(_differs(ours, its, slack))):
            pair = (None if v[wrong[0]] == MISSING else int(v[wrong[0]]) for v in (its, ours))
            cause = _cause(ours, its, unit, slack, others, profile.resolution)
            yield Difference(
                name, len(wrong), int(numbers[wrong[0]]), next(pair), next(pair), cause
            )


def _differs(given: Ints | Floats, logged: Ints | Floats, slack: float) -> Flags:
    return np.asarray(np.abs(given - logged) > slack)


def _cause(
    given: Ints, logged: Ints, unit: str, slack: int, others: dict[str, Ints], resolution: int
) -> str | None:
    if (logged == MISSING).all():
        return "the log lacks it, so give SPARRING_MISSING"
    if (given == given[0]).all():
        return "it never changes"
    known = logged != MISSING
    ours, its = given[known], logged[known]
    if not _differs(ours, its, slack).any():
        return "give SPARRING_MISSING where the log has no value"
    guesses = {
        "its sign is reversed": (ours, -its, slack),
        **{f"it holds {name}": (given, values, slack) for name, values in others.items()},
        "it is a frame late": (given[1:], logged[:-1], slack),
        "it is a frame early": (given[:-1], logged[1:], slack),
    }
    for cause, pair in guesses.items():
        if not _differs(*pair).any():
            return cause
    if unit == "amount" and not _differs(ours, its / resolution, 1 - 1 / resolution).any():
        return "it is not multiplied by SPARRING_RESOLUTION"
    if (ours - its == ours[0] - its[0]).all():
        return f"it is off by {ours[0] - its[0]}"
    if unit == "code" and np.unique([ours, its], axis=1).shape[1] == len(np.unique(its)):
        return "it is numbered otherwise: sparring_game.h has the numbers"
    return None
