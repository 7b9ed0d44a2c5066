"""What a profile says for reports: players' words, key situations and techniques.

Ghosts and bases do not store it, so it can be edited without retraining anything.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sparring.game.layout import number_of
from sparring.profiles.profile import Profile
from sparring.support.text import in_words

LAST_MOVE = "{move}"
"""In an option's name, the move that its sequence ends with."""
DRIFT = 0.1
MOST_ATTACKS = 1024
Success = Literal["safety", "survival", "hits", "kills"]
"""What an option is judged by: not being punished, not dying, landing, or taking a life."""
CueName = Literal[
    "opener", "waking", "respawn", "hit", "block", "landed", "blocked", "knockdown", "attacked",
    "jumped_at", "shot_at",
]  # fmt: skip


class Step(NamedTuple):
    """One run of a move, or with `is_gap` any number of runs. Conditions are features' indexes."""

    moves: frozenset[int]
    longest: int
    is_optional: bool = False
    is_gap: bool = False
    at_start: int | None = None
    at_end: int | None = None
    repeats: bool = False
    """It takes as many runs in a row as fit."""


class Technique(NamedTuple):
    """A choice that comes up again and again. The first option whose sequence fits is counted."""

    title: str
    is_key: bool
    when: int | None
    """It comes up as this feature turns true; by default, as any move begins."""
    options: tuple[tuple[str, tuple[Step, ...]], ...]
    words: str = ""
    """For the start of a sentence, such as "out of shield"."""
    during: int | None = None
    """A gap ends as this feature turns false."""
    mistakes: frozenset[str] = frozenset()
    forced: frozenset[str] = frozenset()
    """Options that happen to a player, and so are never habits."""
    splits: tuple[int, ...] = ()
    """Features with labels."""
    by_cause: bool = False
    success: Success = "safety"
    covers: frozenset[int] = frozenset()
    """It says what follows these moves, so no cue says so again."""
    advice: Mapping[str, str] = {}
    """What to say to a player who makes each mistake."""
    where: int | None = None
    """It counts only if this feature is true as it comes up."""
    is_judged_by_cause: bool = False
    """It is an answer to a hit, and a good answer to one move is a bad one to another."""


@dataclass(frozen=True, eq=False)
class ReportSpec:
    profile: Profile
    """The game's own."""
    words: Mapping[str, str] = field(default_factory=dict)
    situations: Mapping[str, int] = field(default_factory=dict)
    """The feature that is true in each, by the words for it."""
    techniques: tuple[Technique, ...] = ()
    distance: int | None = None
    damage: int | None = None
    """This and `distance` are features with labels."""
    clock: int | None = None
    """The seconds that the game's clock counts down from, where a recording does not say."""
    stages: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    stranger: Mapping[str, float] = field(default_factory=dict)
    """How far apart two players typically are in each aspect of likeness."""
    extended: Profile | None = None
    sequences: tuple[tuple[int, tuple[Step, ...]], ...] = ()
    """Moves that are made of others, such as a wavedash."""
    character_words: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    ranged: Mapping[int, frozenset[int]] = field(default_factory=dict)
    """The moves that hit from afar. This and `character_words` are by character's id."""
    in_control: int | None = None
    """The feature that is true once a fighter has escaped a punish."""
    cues: Mapping[CueName, str] = field(default_factory=dict)
    """Other words for a standard cue, or none to leave it out."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """What players call stages."""
    safe: int | None = None
    """The feature that is true where a fighter is out of danger, though not yet in control."""
    attacks: Mapping[int, int] = field(default_factory=dict)
    """The move that each value of a recording's `last_attack` stands for."""
    drift: float = DRIFT
    """How far one person's games are from each other, as a share of `stranger`."""
    repeated: frozenset[int] = frozenset()
    """The moves of which each state is a use of its own."""

    @property
    def detailed(self) -> Profile:
        """The profile with the report's moves, fields and features. The indexes here are its."""
        return self.extended or self.profile

    def name_of(self, move: str, character: str | None = None) -> str:
        """`character` counts in a game that knows its characters only by their names."""
        own = self.character_words.get(number_of(character), {}) if character else {}
        return own.get(move) or self.words.get(move, in_words(move))
