"""All that changes as the rival plays. Its parts are immutable, so a shallow copy is a snapshot."""

from dataclasses import dataclass
from typing import NamedTuple

from sparring.rival.knowledge import Knowledge, Model
from sparring.rival.matrix import Index
from sparring.rival.senses import Body
from sparring.rival.tactics import Tactic

LOG_LENGTH = 8


class Choice(NamedTuple):
    """An entry of a log: what was drawn, from which set, and on which frame."""

    model: Model
    place: Index
    name: str
    frame: int


@dataclass(slots=True)
class Mind:
    knowledge: Knowledge
    own: Body
    seen: Body
    """The player, a reaction time ago."""
    sights: tuple[Body, ...]
    """The player's latest frames, which it has not all seen yet."""
    frame: int = 0
    seen_frame: int = 0
    distance: int = 0
    is_falling: bool = False
    shot_is_coming: bool = False
    was_fighting: bool = False

    lead: int = 0
    """Damage dealt less damage taken, in this round."""
    typical_blow: int = 0
    hurt_at: int = -1
    """This and the next four are frame numbers."""
    hit_at: int = -1
    touched_at: int = -1
    attacked_at: int = -1
    struck_at: int = -1
    """By the player's body, whether guarded or not."""
    own_attack_from: int = 0
    seen_attack_from: int = 0
    knows_attack: bool = False
    """Whether it has been told which the one in sight is."""
    answered: str = ""
    """The threat that it has already chosen a counter for."""

    tactic: Tactic | None = None
    step: int = 0
    step_from: int = 0
    queue: tuple[int, ...] = ()
    awaited: str = ""
    """The move that it has asked for, until that begins."""
    patience: int = 0

    history: tuple[str, ...] = ()
    """The player's last attacks, the oldest first. Logs have the newest first."""
    tactics_log: tuple[Choice, ...] = ()
    attacks_log: tuple[Choice, ...] = ()
    player_actions: tuple[str, ...] = ()
    own_actions: tuple[str, ...] = ()
