"""Difficulty is one number, a handicap. It slows the rival's eyes and hands, and nothing else."""

from functools import cache
from typing import Literal, NamedTuple, get_args

Difficulty = Literal["easy", "normal", "hard", "even"]
DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)
CLUMSIEST = 1000
HANDICAPS = {"easy": 630, "normal": 150, "hard": 0}
FIRST_HANDICAP = 620
"""Where `even` begins, which suits someone who has never played."""
ROUND_STEP = 120
"""`even` adds this to its handicap for a round that it wins, and takes it off for one lost."""
KEENEST = -500
"""The lowest handicap. Below 0 it plays no better, but it takes a larger lead to slow it."""
LEAD_STEP = 60
"""Within a round, `even` adds this for each typical blow by which it leads."""


class Skill(NamedTuple):
    reaction: int
    """In frames at 60 a second, as is `hesitation`."""
    hesitation: int
    """The longest pause before a tactic."""
    slips: int
    """The percentage of tactics that go wrong: an open pause, and then a wild swing."""


def within_limits(handicap: int) -> int:
    return max(KEENEST, min(handicap, CLUMSIEST))


@cache
def skill_of(handicap: int) -> Skill:
    handicap = max(0, min(handicap, CLUMSIEST))
    return Skill(
        10 + handicap // 45, 1 + handicap // 50 + handicap**3 // 16_000_000, handicap**2 // 12_000
    )


SLOWEST = skill_of(CLUMSIEST).reaction
