"""What a ghost has seen of its owner, situation by situation."""

from collections.abc import Sequence
from typing import NamedTuple

from sparring.analysis import situations as words
from sparring.analysis.situations import Key
from sparring.view.habits import dossier_of, scout
from sparring.view.home import Played
from sparring.view.titles import with_titles

_ONCE_A_ROUND, _EVENT, _LASTING = 6, 13, 25
"""How often a ghost must have seen each kind. A lasting one counts each move made in it."""
_SITUATIONS = {
    "opener": ("opener", "The start of a round", _ONCE_A_ROUND),
    "jumped_at": ("jumped_at", "Against a jump", _EVENT),
    "shot_at": ("shot_at", "Against a projectile", _EVENT),
    "block": ("block", "After guarding", _EVENT),
    "hit": ("hit", "After being hit", _EVENT),
    "waking": ("waking", "Waking up", _EVENT),
    "blocked": ("blocked", "After a guarded attack", _EVENT),
    "landed": ("landed", "After landing a hit", _EVENT),
    "knockdown": ("knockdown", "Over a fallen opponent", _EVENT),
    "cornered": ("in the corner", "In the corner", _LASTING),
    "cornering": ("with their opponent cornered", "Opponent in the corner", _LASTING),
    "ahead": (words.AHEAD, "Ahead on health", _LASTING),
    "behind": (words.BEHIND, "Behind on health", _LASTING),
    "low": (words.LOW_HEALTH, "Low on health", _LASTING),
}
"""By the dojo's name for each: the analysis's name, the player's, and how often is enough."""


class Coverage(NamedTuple):
    name: str
    title: str
    enough: int
    times: int = 0
    answer: str = ""
    """The commonest."""
    answers: int = 0

    @property
    def is_learned(self) -> bool:
        return self.times >= self.enough


def coverage_of(played: Sequence[Played]) -> list[Coverage]:
    table = dossier_of(played).table if played else None
    found = []
    for name, (situation, title, enough) in _SITUATIONS.items():
        key = Key(scout().situations.numbers[situation])
        if not table or key not in table.row_of:
            found.append(Coverage(name, title, enough))
            continue
        uses = table.used[table.row_of[key]]
        answer = with_titles(table.options[uses.argmax()], table.character)
        found.append(Coverage(name, title, enough, int(uses.sum()), answer, int(uses.max())))
    return found
