"""How a fighter played, as counts that add up across matches."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self, get_args

import numpy as np

from sparring.analysis.responses import Responses, responses_of, vitality_of
from sparring.game.recording import Fighter, Recording
from sparring.profiles.profile import Height, Profile, Vitality, vitality_among
from sparring.situations.observer import Observer
from sparring.support.compiled import Floats, Ints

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
THROWN_AWAY = "lives thrown away a minute"
RATES = {name: sums for rates in ASPECTS.values() for name, sums in rates.items()} | {
    "specials a minute": ("specials", "minutes"),
    "cancels a minute": ("cancels", "minutes"),
    THROWN_AWAY: ("lives thrown away", "minutes with lives"),
    "matches won": ("wins", "results"),
}
_GUARDED = 2
"""In a recording's `impact` column, where 1 is a hit. `impact_by` is the attacker's state."""
_UNFORCED_AFTER = 4
"""A life that is lost this many seconds after the last hit was thrown away."""
_SCRATCH = 1.5
"""Damage of this many percent or less is no hit: Melee deals 1 for being off the screen."""


@dataclass(frozen=True, eq=False)
class PlayStats:
    moves: Counter[int] = field(default_factory=Counter)
    strings: Counter[tuple[int, ...]] = field(default_factory=Counter)
    """Runs of three decisions."""
    sums: Counter[str] = field(default_factory=Counter)
    responses: list[Responses] = field(default_factory=list)

    @classmethod
    def total(cls, parts: Iterable["PlayStats"]) -> Self:
        whole = cls()
        for part in parts:
            whole.moves.update(part.moves)
            whole.strings.update(part.strings)
            whole.sums.update(part.sums)
            whole.responses.extend(part.responses)
        return whole

    def rates(self) -> dict[str, float]:
        """Those that there is anything to go on for."""
        sums = self.sums
        return {name: sums[a] / sums[b] for name, (a, b) in RATES.items() if sums[b]}


def stats_of(observer: Observer, recording: Recording, port: int) -> PlayStats:
    """Of a one-on-one match."""
    profile = observer.profile
    own = recording.fighter(port)
    foe = recording.opponent_of(port)
    moves, foe_moves = observer.moves(recording, port), observer.moves(recording, foe.port)
    decided = observer.decision_rows(recording, port)[1].tolist()
    is_attack = np.array([move.stance == "attacking" for move in profile.moves])
    is_guard = np.array([move.stance == "blocking" for move in profile.moves])
    is_special = np.array([bool(move.attack and move.attack.special) for move in profile.moves])
    changes = np.flatnonzero(np.diff(moves))
    left, begun = moves[changes], moves[changes + 1]
    sums = {
        "minutes": len(recording) / profile.frame_rate / 60,
        "minutes guarding": is_guard[moves].sum() / profile.frame_rate / 60,
        "decisions": len(decided),
        "attacks": is_attack[begun].sum(),
        "specials": is_special[begun].sum(),
        "cancels": (is_attack[left] & is_attack[begun]).sum(),
        "wins": (recording.winner == port) + (recording.winner == 0) / 2,
        "results": recording.winner is not None,
        **_spacing(own, foe),
        **_combos(profile, foe, foe_moves),
        **_guarding(observer, own, foe),
        **_lives(profile, own),
    }
    strings = Counter[tuple[int, ...]](zip(decided, decided[1:], decided[2:], strict=False))
    totals = Counter({name: float(value) for name, value in sums.items()})
    return PlayStats(Counter(decided), strings, totals, [responses_of(observer, recording, port)])


def divergence(a: Counter[int], b: Counter[int]) -> float:
    """Jensen-Shannon, in bits."""
    keys = sorted(a.keys() | b.keys())
    p, q = (np.array([counts[key] for key in keys]) / max(counts.total(), 1) for counts in (a, b))

    def from_mean(shares: Floats) -> float:
        used = shares > 0
        return float(shares[used] @ np.log2(2 * shares[used] / (p + q)[used]))

    return (from_mean(p) + from_mean(q)) / 2


def _spacing(own: Fighter, foe: Fighter) -> dict[str, float]:
    if "x" not in own.columns or "x" not in foe.columns:
        return {}
    gaps = np.abs(own.columns["x"].astype(float) - foe.columns["x"])[own.present & foe.present]
    gaps = gaps[np.isfinite(gaps)]
    return {"distance": gaps.sum(), "frames apart": len(gaps)}


def harm_to(fighter: Fighter, stated: Vitality | None = None) -> Floats:
    """By how much their health fell, or their damage rose, on each row."""
    return np.asarray(np.fmax(-np.diff(vitality_of(fighter, stated), prepend=np.nan), 0))


def _lives(profile: Profile, own: Fighter) -> dict[str, float]:
    vitality = vitality_among(own.columns, profile.vitality)
    if vitality.lives is None or not {vitality.lives, vitality.field} <= own.columns.keys():
        return {}
    lives = np.where(own.present, own.columns[vitality.lives], np.nan)
    deaths = np.flatnonzero(lives[1:] < lives[:-1]) + 1
    hits = np.flatnonzero(harm_to(own, vitality) > _SCRATCH * vitality.rises)
    # What came before the first row is unknown, so it counts as a hit.
    last_hits = np.append(0, hits)[np.searchsorted(hits, deaths, "right")]
    return {
        "lives thrown away": (deaths - last_hits > _UNFORCED_AFTER * profile.frame_rate).sum(),
        "minutes with lives": len(lives) / profile.frame_rate / 60,
    }


def _combos(profile: Profile, victim: Fighter, moves: Ints) -> dict[str, float]:
    """A combo is the hits that come with no frame out of stun between them."""
    is_stunned = np.array([move.stance == "damaged" for move in profile.moves])[moves]
    stuns = np.cumsum(~is_stunned)[(harm_to(victim, profile.vitality) > 0) & is_stunned]
    return {"hits": len(stuns), "combos": len(np.unique(stuns))}


def _guarding(observer: Observer, own: Fighter, foe: Fighter) -> dict[str, float]:
    if not {"impact", "impact_by"} <= own.columns.keys() or "character" not in foe.columns:
        return {}
    rows = np.flatnonzero(own.columns["impact"])
    attacks = observer.moves_of(own.columns["impact_by"][rows], foe.columns["character"][rows])
    sums: dict[str, float] = defaultdict(float)
    for move, impact in zip(attacks.tolist(), own.columns["impact"][rows].tolist(), strict=True):
        if (attack := observer.profile.moves[move].attack) and attack.height:
            sums[f"faced {attack.height}"] += 1
            sums[f"guarded {attack.height}"] += impact == _GUARDED
    return sums
