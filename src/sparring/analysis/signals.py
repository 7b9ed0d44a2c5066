"""Comparing two controllers' signals: section 4.1 of Thunputtarakul and Kotrajaras."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from sparring.game.agent import NUMPAD, STICK

SLICE = 15
_NEIGHBOURS = {frozenset((NUMPAD[a], NUMPAD[b])) for a, b in pairwise("123698741")}


def normalised(signals: Sequence[int]) -> list[int]:
    """A signal that is held counts once."""
    return [signal for signal, _ in groupby(signals)]


def credit(shown: int, played: int) -> float:
    """Half for the same buttons with the next direction round, as down-forward is to forward."""
    is_near = shown & ~STICK == played & ~STICK and {shown & STICK, played & STICK} in _NEIGHBOURS
    return 1 if shown == played else 0.5 * is_near


def matches(shown: Sequence[int], played: Sequence[int]) -> float:
    return sum(credit(a, b) for a, b in zip(shown, played, strict=False))


def similarity_by_time(shown: Sequence[int], played: Sequence[int]) -> float:
    """The paper's method A. Where one slice has more signals than the other, those are misses."""
    hits = chances = 0.0
    for start in range(0, len(shown), SLICE):
        a, b = (normalised(signals[start : start + SLICE]) for signals in (shown, played))
        hits, chances = hits + matches(a, b), chances + max(len(a), len(b))
    return hits / max(chances, 1)


def similarity_by_change(shown: Sequence[int], played: Sequence[int]) -> float:
    """Method B: a slice for each shown signal, against what was played for most of it."""
    credits, start = [], 0
    for signal, run in groupby(shown):
        end = start + len(list(run))
        held = Counter(played[start:end]).most_common(1)
        credits.append(credit(signal, held[0][0]) if held else 0)
        start = end
    return sum(credits) / max(len(credits), 1)
