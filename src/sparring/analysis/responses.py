"""What a fighter does on each cue. The cues come from moves and columns that any game has."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.game.recording import Fighter, Recording
from sparring.profiles.profile import Profile, Vitality, vitality_among
from sparring.profiles.report_spec import ReportSpec
from sparring.situations.observer import Observer
from sparring.support.compiled import Flags, Floats, Ints
from sparring.support.text import in_words

# In seconds. Once a fighter has had time to react and is free, they have `_ANSWER` to answer.
_REACTION, _ANSWER, _LONGEST_WAIT = 1 / 3, 0.5, 3
_EVENTS = ("as a round begins", "after landing a hit", "after taking a hit")
CONDITIONS = (
    "when badly hurt", "when ahead", "when behind", "with their back to the edge",
    "with the opponent at the edge", "up close", "from afar",
)  # fmt: skip
"""Cues that last. They come after the others, which are moments."""
_ADJECTIVES = ("ed", "ing", "down", "dead", "dizzy", "less")
"""One is "launched" or "down", but "in hitstun"."""


@dataclass(frozen=True, eq=False)
class Responses:
    """Of one stretch of play. The columns of `answered` and `samples` are the chosen moves."""

    cues: NDArray[Any]
    """How often each came up: every move of their own, every move of the opponent's, `_EVENTS`."""
    answered: NDArray[Any]
    """For each cue, how often each move followed it."""
    moves: Ints
    """Those that they chose, in order."""
    after: NDArray[np.uint8]
    """For each of those, a bit for each cue that it followed."""
    samples: Flags
    """For a moment in each second, which moves followed it."""
    standing: Floats
    """At those moments: their vitality and the opponent's, then their x and the opponent's."""


def vitality_of(fighter: Fighter, stated: Vitality | None) -> Floats:
    """It falls when they are hurt. It is NaN where it is unknown."""
    vitality = vitality_among(fighter.columns, stated)
    return _column(fighter, vitality.field) * (-1 if vitality.rises else 1)


def _column(fighter: Fighter, name: str) -> Floats:
    values = fighter.columns.get(name, np.nan)
    return np.where(fighter.present & np.isfinite(values), values, np.nan).astype(float)


def responses_of(observer: Observer, recording: Recording, port: int) -> Responses:
    profile, own, foe = observer.profile, recording.fighter(port), recording.opponent_of(port)
    own_moves, foe_moves = (observer.moves(recording, fighter.port) for fighter in (own, foe))
    vitality = np.array([vitality_of(fighter, profile.vitality) for fighter in (own, foe)])
    is_hurt, hurts = np.diff(vitality, prepend=np.nan) < 0
    events = np.array([_round_starts(profile, recording, own, vitality), hurts, is_hurt])
    found = _onsets(profile, own_moves, own), _onsets(profile, foe_moves, foe), np.nonzero(events)
    cues = np.concatenate([n * len(profile.moves) + kinds for n, (kinds, _) in enumerate(found)])
    rows = np.concatenate([at for _, at in found])
    cues, rows = cues[own.present[rows]], rows[own.present[rows]]
    cue_count = 2 * len(profile.moves) + len(events)

    chosen = np.flatnonzero([move.kind == "chosen" for move in profile.moves])
    is_choice = np.isin(cues, chosen)
    moves, move_rows = np.searchsorted(chosen, cues[is_choice]), rows[is_choice]
    so_far = np.cumsum(np.append(-1, moves)[:, None] == np.arange(len(chosen)), axis=0)
    # For a cue on each row, the answers are moves[first:last].
    deadlines = _deadlines(profile, own_moves, own)
    first, last = np.searchsorted(move_rows, (np.arange(len(recording)), deadlines), "right")

    answered = np.zeros((cue_count, len(chosen)), np.int32)
    np.add.at(answered, cues, so_far[last[rows]] > so_far[first[rows]])
    edges = np.zeros((len(moves) + 1, cue_count), np.int32)
    np.add.at(edges, (first[rows], cues), 1)
    np.add.at(edges, (last[rows], cues), -1)
    moments = np.flatnonzero(own.present)[:: profile.frame_rate]
    return Responses(
        np.bincount(cues, minlength=cue_count),
        answered,
        moves,
        np.packbits(edges.cumsum(axis=0)[:-1] > 0, axis=1),
        so_far[last[moments]] > so_far[first[moments]],
        np.array([*vitality, _column(own, "x"), _column(foe, "x")]).T[moments],
    )


def _onsets(profile: Profile, moves: Ints, fighter: Fighter) -> tuple[Ints, Ints]:
    """The move and the row, wherever one is chosen or is forced on the fighter."""
    rows = np.flatnonzero(np.diff(moves)) + 1
    begun, lengths = moves[rows], np.diff(rows, append=len(moves))
    counts = np.array([move.kind in ("chosen", "forced") for move in profile.moves])
    short = np.array([move.short for move in profile.moves])
    kept = counts[begun] & (lengths > short[begun]) & fighter.present[rows]
    return begun[kept], rows[kept]


def _round_starts(profile: Profile, recording: Recording, own: Fighter, vitality: Floats) -> Flags:
    """A fighter appears, or in a game without lives, someone's health is refilled."""
    is_cut = recording.frames[:1] > max(profile.first_frame, 1)
    starts: Flags = own.present & ~np.append(is_cut, own.present[:-1])
    if vitality_among(own.columns, profile.vitality).lives is None:
        best = np.fmax.reduce(vitality, axis=1, keepdims=True)
        is_refill = (np.diff(vitality, prepend=np.nan) > abs(best) / 4) & (vitality == best)
        starts |= is_refill.any(axis=0)
    return starts


def _deadlines(profile: Profile, moves: Ints, own: Fighter) -> Floats:
    """For a cue on each row, the last row for an answer.

    A cue counts even if the round ends first, or the answers that win rounds would go unseen.
    """
    rows, rate = np.arange(len(moves)), profile.frame_rate
    is_forced = np.array([move.kind == "forced" for move in profile.moves])[moves]
    is_attack = np.array([move.stance == "attacking" for move in profile.moves])[moves]
    # They are free once an attack under way has ended, and whatever is then forced on them.
    ended = np.where(is_attack, _next(np.diff(moves) != 0)[rows] + 1, rows)
    free = _next(~is_forced)[ended]
    ends = np.clip(free, rows + _REACTION * rate, rows + _LONGEST_WAIT * rate) + _ANSWER * rate
    return np.asarray(np.minimum(ends, _next(~own.present)[rows]))


def _next(flags: Flags) -> Ints:
    """From each row on, the first that is set. One more row at the end counts as set."""
    rows = np.where(np.append(flags, True), np.arange(len(flags) + 1), len(flags))
    return np.minimum.accumulate(rows[::-1])[::-1]


class Conditions:
    """Where `CONDITIONS` begin, which depends on the ranges that the game's values take."""

    def __init__(self, stretches: Sequence[Responses]) -> None:
        standing = np.concatenate([stretch.standing for stretch in stretches])
        self._vitality = _quantiles(standing[:, :2], 0.01, 0.99)
        self._stage = _quantiles(standing[:, 2:], 0.01, 0.99)
        self._distance = _quantiles(abs(standing[:, 2] - standing[:, 3]), 0.25, 0.75)

    def of(self, stretch: Responses) -> Flags:
        """A row for each condition, and a column for each sample."""
        vitality, foe_vitality, x, foe_x = stretch.standing.T
        (worst, best), (left, right), (near, far) = self._vitality, self._stage, self._distance
        lead, clear = vitality - foe_vitality, (best - worst) / 6
        behind, middle, edge = np.sign(x - foe_x), (left + right) / 2, (right - left) * 0.35
        return np.array([
            vitality < worst + (best - worst) / 3, lead > clear, lead < -clear,
            (x - middle) * behind > edge, (middle - foe_x) * behind > edge,
            abs(x - foe_x) < near, abs(x - foe_x) > far,
        ])  # fmt: skip


def _quantiles(values: Floats, *shares: float) -> Floats:
    known = values[np.isfinite(values)]
    return np.quantile(known, shares) if len(known) else np.full(len(shares), np.nan)


def cue_names(spec: ReportSpec) -> list[str]:
    own, theirs = [], []
    for move in spec.profile.moves:
        name, plain = spec.name_of(move.name), in_words(move.name)
        if move.kind == "forced":
            state = plain if move.name.split("_")[0].endswith(_ADJECTIVES) else f"in {plain}"
            own.append(f"once they are {state}")
            theirs.append(f"once the opponent is {state}")
        else:
            own.append(f"after their own {name}")
            theirs.append(f"after the opponent's {name}")
    return [*own, *theirs, *_EVENTS, *CONDITIONS]
