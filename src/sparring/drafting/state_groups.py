"""Which animation frames belong to one move, and which frames several moves share."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from sparring.game.program import MISSING
from sparring.support.compiled import Ints

_LONGEST_FRAME = 8
"""Where most states are held for longer, they are moves already."""
_EXCLUSIVE = 0.9


@dataclass(eq=False)
class Group:
    states: list[int]
    branches: list["Group"] = field(default_factory=list)
    """The groups that come only out of its last frame, if there are several."""


def group_states(tracks: Iterable[Ints], are_moves: bool = False) -> list[Group]:
    """A frame that nearly always comes after one other frame continues that frame's move."""
    steps: Counter[tuple[int, int]] = Counter()
    dwell = defaultdict(list)
    for track in tracks:
        starts = np.flatnonzero(np.diff(track, prepend=MISSING + 1))
        states = track[starts].tolist()
        steps.update(pairwise(states))
        for state, length in zip(states, np.diff(starts, append=len(track)).tolist(), strict=True):
            dwell[state].append(length)
    dwell.pop(MISSING, None)
    groups = {state: Group([state]) for state in sorted(dwell)}
    if are_moves or not _are_frames([float(np.median(lengths)) for lengths in dwell.values()]):
        return list(groups.values())
    into, out_of = Counter[int](), Counter[int]()
    for (a, b), count in steps.items():
        if MISSING not in (a, b):
            out_of[a] += count
            into[b] += count
    following = dict(zip(groups, list(groups)[1:], strict=False))
    heirs = defaultdict(list)
    for (a, b), count in sorted(steps.items()):
        # Games number a move's frames in order, so a neighbour needs less proof.
        is_neighbour = following.get(a) == b
        if (
            MISSING not in (a, b)
            and count >= (0.6 if is_neighbour else _EXCLUSIVE) * into[b]
            and (is_neighbour or count >= 4)
        ):
            heirs[a].append(b)
    forks = {}
    for a, own in heirs.items():
        if (
            len(own) > 1
            and sum(steps[a, b] for b in own) >= 0.7 * out_of[a]
            and steps[a, following.get(a, a)] < 0.8 * out_of[a]
        ):
            forks[a] = own
            continue
        b = max(own, key=lambda heir: steps[a, heir])
        # A held guard often leads to a block, but a frame nearly always leads to the next.
        is_next = b == following.get(a) or steps[a, b] > 0.8 * out_of[a]
        if is_next and groups[a] is not groups[b]:
            groups[a].states += groups[b].states
            groups.update(dict.fromkeys(groups[b].states, groups[a]))
    for a, own in forks.items():
        if groups[a].states[-1] == a:
            groups[a].branches = [groups[b] for b in own if groups[b] is not groups[a]]
    return list(dict.fromkeys(groups.values()))


def _are_frames(dwells: Sequence[float]) -> bool:
    return len(dwells) >= 20 and float(np.median(dwells)) <= _LONGEST_FRAME
