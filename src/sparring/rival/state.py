"""All that changes as the rival plays. Every field is immutable, so copies are snapshots."""

from copy import copy
from dataclasses import dataclass, field
from typing import NamedTuple

from sparring.rival.knowledge import Knowledge, Model
from sparring.rival.matrix import Index
from sparring.rival.senses import Body
from sparring.rival.tactics import Tactic

LOG_LENGTH = 8
NEVER = -(10**6)
"""The frame number of something that has not happened in this round."""
SAFE_LEAD = 200
"""Two typical blows."""
_SETBACK = 5000
"""What a lost round takes off its form. Caution would undo the risks that beat a strong player."""
_WORST_FORM, _BEST_FORM = -15_000, 1000


@dataclass(slots=True)
class Perception:
    """The player as the rival sees them, a reaction time late, and where it reckons they are."""

    delay_line: tuple[Body, ...]
    """The player's latest frames, the newest last. It has not yet seen those after `seen`."""
    seen: Body
    seen_frame: int = 0
    distance: int = 0
    band: int = 0
    """An index into BANDS."""
    is_approaching: bool = False
    is_airborne: bool = False
    is_falling: bool = False
    gravity: int = 0
    shot_arrives_in: int | None = None
    """Frames, if a projectile is on its way, or the attack that has begun is taken for one."""
    shot_speed: int = 0
    """Of the last projectile that it timed in this round."""
    shot_delay: int = 0
    """Frames from the start of that attack until its path, traced back, left the player."""


@dataclass(slots=True)
class Commitment:
    """The attack or knockdown that the player was last seen to enter, until they act again."""

    move: str = ""
    since: int = 0
    is_attack: bool = False
    is_grounded: bool = False
    """Whether it began on the ground."""
    occasion: str = ""
    """Which of the attack trees learns it."""
    is_counted: bool = False
    """Whether the player attack model has been told of it."""
    is_recognised: bool = False
    """Whether it has come out, so that the rival can tell which attack it is."""
    ends_at: int | None = None
    """By the frame data that the rival has learned."""
    rose_at: int = NEVER
    """When the player last got up."""

    @property
    def is_winding_up(self) -> bool:
        """Whether it is an attack from the ground, and the rival cannot yet tell which."""
        return self.is_attack and self.is_grounded and not self.is_recognised


@dataclass(slots=True)
class Contacts:
    """The frame on which each thing last happened. The rival feels these at once."""

    hurt_at: int = NEVER
    struck_at: int = NEVER
    """By the player's body, whether guarded or not."""
    guarded_at: int = NEVER
    attacked_at: int = NEVER
    """It guarded a blow, or saw one miss."""
    hit_at: int = NEVER
    """It hurt the player."""
    touched_at: int = NEVER
    """Its attack hit or was guarded."""
    fired_at: int = NEVER

    @property
    def felt_at(self) -> int:
        """Anything of the player's touched it. A miss does not count, as that is seen late."""
        return max(self.hurt_at, self.guarded_at)


@dataclass(slots=True)
class Posture:
    """The rival's own body."""

    body: Body
    since: int = 0
    previous: Body | None = None
    """On the last frame of its previous move."""
    is_falling: bool = False
    landed_at: int = NEVER
    turned_away_for: int = 0


@dataclass(slots=True)
class Execution:
    """How far the operational layer has got with a tactic."""

    tactic: Tactic | None = None
    trigger: tuple[str, int] | None = None
    """The last threat or opening for which a tactic was drawn, and when that began."""
    step: int = 0
    step_from: int = 0
    inputs: tuple[int, ...] = ()
    """Those still to be pressed."""
    requested: str = ""
    """A move that has been pressed and has not begun."""
    wait_left: int = 0
    """Frames until it gives up on that move."""
    has_attacked: bool = False
    own_x: int = 0
    player_x: int = 0
    """Where each stood when the tactic began."""


class Choice(NamedTuple):
    """What was drawn, from which sets, and on which frame."""

    model: Model
    indices: tuple[Index, ...]
    name: str
    frame: int

    @property
    def cue(self) -> str:
        """Of a tactic. A slip has none."""
        return self.indices[-1][1] if self.indices else ""


@dataclass(slots=True)
class Logs:
    """The slides' logs, the newest first."""

    tactics: tuple[Choice, ...] = ()
    attacks: tuple[Choice, ...] = ()
    player_actions: tuple[str, ...] = ()
    own_actions: tuple[str, ...] = ()
    history: tuple[str, ...] = ()
    """The player's last two attacks. These are oldest first, like a path in the n-gram tree."""


@dataclass(slots=True)
class State:
    knowledge: Knowledge
    posture: Posture
    perception: Perception
    commitment: Commitment = field(default_factory=Commitment)
    contacts: Contacts = field(default_factory=Contacts)
    execution: Execution = field(default_factory=Execution)
    logs: Logs = field(default_factory=Logs)
    frame: int = 0
    """Frames of fighting in this round."""
    lead: int = 0
    """Damage dealt less damage taken in this round, in hundredths of a typical blow."""
    typical_blow: int = 0
    """In sixteenths of a point of damage."""

    @classmethod
    def at_start(cls, knowledge: Knowledge, own: Body, player: Body) -> "State":
        perception = Perception((player,), player)
        return cls(knowledge, Posture(own), perception, typical_blow=knowledge.typical_blow)

    @property
    def is_well_ahead(self) -> bool:
        """Then it has no need to look for a way out, and guards what it has."""
        return self.lead + self.knowledge.form > SAFE_LEAD

    @property
    def is_finishing(self) -> bool:
        """Whether it is landing from an attack, or holding the player in a throw.

        A tactic drawn now would get the blame or the credit for that attack.
        """
        posture, before = self.posture, self.posture.previous
        if not (before and before.is_attacking and posture.body.move.kind == "passive"):
            return False
        is_holding = before.move.role == "throw" and self.contacts.touched_at == posture.since
        return is_holding or posture.landed_at == posture.since

    def form_after(self, has_won: bool) -> int:
        form = self.knowledge.form + (self.lead if has_won else -_SETBACK)
        return max(_WORST_FORM, min(form, _BEST_FORM))

    def copied(self) -> "State":
        twin = copy(self)
        for part in ("posture", "perception", "commitment", "contacts", "execution", "logs"):
            setattr(twin, part, copy(getattr(self, part)))
        return twin


def logged(log: tuple[str, ...], body: Body) -> tuple[str, ...]:
    is_news = body.move.kind in ("chosen", "forced")
    return (body.move.name, *log[: LOG_LENGTH - 1]) if is_news else log
