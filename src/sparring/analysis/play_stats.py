"""How a fighter played, as counts that add up across matches."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Self, get_args

import numpy as np

from sparring.analysis.notes import Scout
from sparring.analysis.punishes import Punishes, first_from
from sparring.analysis.timeline import Timeline, is_attack, is_chosen_attack, is_guard, is_unforced
from sparring.analysis.values import Sides
from sparring.game.recording import Recording
from sparring.profiles.profile import Height, Move
from sparring.support.compiled import Floats, Ints

QUARTERS = 4
HEIGHTS: tuple[Height, ...] = get_args(Height)
ASPECTS = {
    "pace": {
        "decisions a minute": ("decisions", "minutes"),
        "attacks a minute": ("attacks", "minutes"),
    },
    "spacing": {"mean distance": ("distance", "frames apart")},
    "guarding": {
        "share of time guarding": ("minutes guarding", "minutes"),
        **{f"{h} attacks guarded": (f"guarded {h}", f"faced {h}") for h in HEIGHTS},
    },
    "combos": {"mean combo length": ("hits", "combos")},
}
"""Each rate, as the two sums that it is the ratio of."""
THROWN_AWAY, CONNECTS = "lives thrown away a minute", "share of attacks that connect"
RATES = {name: sums for rates in ASPECTS.values() for name, sums in rates.items()} | {
    "specials a minute": ("specials", "minutes"),
    "cancels a minute": ("cancels", "minutes"),
    CONNECTS: ("swings that connect", "swings"),
    THROWN_AWAY: ("lives thrown away", "minutes with lives"),
    "matches won": ("wins", "results"),
}
Event = tuple[str, Ints, Floats | float]
"""The name of a sum, the rows that add to it, and how much they add."""


@dataclass(frozen=True, eq=False)
class PlayStats:
    moves: Counter[int] = field(default_factory=Counter)
    strings: Counter[tuple[int, ...]] = field(default_factory=Counter)
    """Runs of three decisions."""
    sums: Counter[str] = field(default_factory=Counter)
    swings: list[Floats] = field(default_factory=list)
    """For each attack that is no shot: its move, whether it connected, and how far ahead and
    above the opponent was as it began."""
    places: list[Floats] = field(default_factory=list)
    """How far ahead and above they were, at moments when the fighter could have attacked."""

    @classmethod
    def total(cls, parts: Iterable["PlayStats"]) -> Self:
        whole = cls()
        for part in parts:
            whole.moves.update(part.moves)
            whole.strings.update(part.strings)
            whole.sums.update(part.sums)
            whole.swings.extend(part.swings)
            whole.places.extend(part.places)
        return whole

    def rates(self) -> dict[str, float]:
        """Those that there is anything to go on for."""
        sums = self.sums
        return {name: sums[a] / sums[b] for name, (a, b) in RATES.items() if sums[b]}


def stats_of(scout: Scout, recording: Recording, port: int) -> PlayStats:
    return PlayStats.total(quarters_of(scout, recording, scout.sides(recording, port)))


def quarters_of(scout: Scout, recording: Recording, sides: Sides) -> list[PlayStats]:
    own, foe, dealt, taken = sides
    port = own.fighter.port
    rows, decided = scout.plain_observer.decision_rows(recording, port)
    swing_rows, swings = _swings(own, foe, dealt)
    idle = np.flatnonzero(own.rows_of(is_unforced) & foe.in_play)[:: max(own.rate // 3, 1)]
    places = _places(own, foe, idle)
    end = np.array([own.length - 1])
    events: list[Event] = [
        ("decisions", rows, 1),
        ("swings", swing_rows, 1),
        ("swings that connect", swing_rows, swings[:, 1]),
        ("wins", end, (recording.winner == port) + (recording.winner == 0) / 2),
        ("results", end, recording.winner is not None),
        *_conduct(own, foe),
        *_exchanges(scout, own, foe, dealt, taken),
    ]
    sums = {
        name: np.bincount(quarter_of(at, own.length), np.broadcast_to(adds, len(at)), QUARTERS)
        for name, at, adds in events
    }
    found = []
    for quarter in range(QUARTERS):
        moves = decided[quarter_of(rows, own.length) == quarter].tolist()
        stats = PlayStats(
            Counter(moves),
            Counter(zip(moves, moves[1:], moves[2:], strict=False)),
            Counter({name: float(each[quarter]) for name, each in sums.items()}),
            [swings[quarter_of(swing_rows, own.length) == quarter]],
            [places[quarter_of(idle, own.length) == quarter]],
        )
        found.append(stats)
    return found


def quarter_of(rows: Ints, length: int) -> Ints:
    return np.asarray(np.minimum(rows.astype(int) * QUARTERS // length, QUARTERS - 1))


def divergence(a: Counter[int], b: Counter[int]) -> float:
    """Jensen-Shannon, in bits."""
    keys = sorted(a.keys() | b.keys())
    p, q = (np.array([counts[key] for key in keys]) / max(counts.total(), 1) for counts in (a, b))

    def from_mean(shares: Floats) -> float:
        used = shares > 0
        return float(shares[used] @ np.log2(2 * shares[used] / (p + q)[used]))

    return (from_mean(p) + from_mean(q)) / 2


def _is_special(move: Move) -> bool:
    return bool(move.attack and move.attack.special)


def _conduct(own: Timeline, foe: Timeline) -> Iterator[Event]:
    rows, a_frame, attacks = np.arange(own.length), 1 / own.rate / 60, own.runs_of(is_attack)
    yield "minutes", rows, a_frame
    yield "minutes with lives", rows, a_frame * (own.lives is not None)
    yield "minutes guarding", rows[own.rows_of(is_guard)], a_frame
    yield "attacks", own.starts[own.runs_of(is_chosen_attack)], 1
    yield "specials", own.starts[own.runs_of(_is_special)], 1
    yield "cancels", own.starts[1:][attacks[:-1] & attacks[1:]], 1
    if "x" in own.columns and "x" in foe.columns:
        rows = rows[own.fighter.present & foe.fighter.present]
        yield "distance", rows, np.abs(own.column("x") - foe.column("x"))[rows]
        yield "frames apart", rows, 1


def _exchanges(
    scout: Scout, own: Timeline, foe: Timeline, dealt: Punishes, taken: Punishes
) -> Iterator[Event]:
    # A combo is the hits that come with no frame out of stun between them.
    stuns = np.cumsum(~dealt.stunned)[dealt.hits]
    yield "hits", dealt.hits, 1
    yield "combos", dealt.hits[np.diff(stuns, prepend=-1) > 0], 1
    yield "lives thrown away", taken.deaths.rows[taken.deaths.hits < 0], 1
    if "impact_by" in own.columns:
        rows = np.union1d(taken.hits, taken.blocks)
        moves = scout.plain_observer.moves_of(own.columns["impact_by"][rows], foe.characters[rows])
        heights = np.array([m.attack and m.attack.height for m in own.spec.profile.moves])[moves]
        for height in HEIGHTS:
            faced = rows[heights == height]
            yield f"faced {height}", faced, 1
            yield f"guarded {height}", np.intersect1d(faced, taken.blocks), 1


def _swings(own: Timeline, foe: Timeline, dealt: Punishes) -> tuple[Ints, Floats]:
    """With the row on which each began."""
    runs = own.is_action & own.runs_of(is_chosen_attack) & ~dealt.ranged
    rows = own.starts[runs]
    connects = first_from(np.union1d(dealt.hits, dealt.blocks), rows) <= own.ends[runs]
    return rows, np.column_stack([own.moves[runs], connects, _places(own, foe, rows)])


def _places(own: Timeline, foe: Timeline, rows: Ints) -> Floats:
    ahead, above = ((foe.column(axis) - own.column(axis))[rows] for axis in "xy")
    ahead = ahead * np.sign(own.column("facing")[rows]) if "facing" in own.columns else abs(ahead)
    return np.column_stack([ahead, above])
