"""Frame advantage: who is free to act first after an attack touches, and by how many frames."""

from typing import NamedTuple

from sparring.alpha.state import Action, Contact
from sparring.game.frame import Frame


class Advantage(NamedTuple):
    attack: Action
    attacker: int
    """Their port."""
    is_guarded: bool
    frames: int
    """By how many the attacker is free first."""


class AdvantageMeter:
    def __init__(self) -> None:
        self.last: Advantage | None = None
        self._pending: Advantage | None = None
        self._free_at: dict[int, int] = {}

    def follow(self, frame: Frame) -> None:
        for port, fighter in frame.fighters.items():
            if fighter["impact"]:
                is_guarded = fighter["impact"] == Contact.BLOCKED
                self._pending = Advantage(Action(fighter["impact_by"]), 3 - port, is_guarded, 0)
                self._free_at = {}
        if not self._pending:
            return
        for port, fighter in frame.fighters.items():
            if fighter["state"] <= Action.GUARD_LOW:
                self._free_at.setdefault(port, frame.number)
        if len(self._free_at) == len(frame.fighters):
            attacker = self._pending.attacker
            frames = self._free_at[3 - attacker] - self._free_at[attacker]
            self.last, self._pending = self._pending._replace(frames=frames), None
