"""Who a fighter is. This needs no NumPy, so that the index answers quickly."""

from typing import NamedTuple

from sparring.game.program import MISSING


class Entrant(NamedTuple):
    """A fighter without their columns."""

    port: int
    character: str | None
    code: str | None
    name: str | None
    tag: str | None
    cpu: bool
    character_id: int = MISSING
    """Where a source numbers its characters but has no names for them, which a profile has."""

    @property
    def person(self) -> str | None:
        """The surest name that they have."""
        return self.code or self.name or self.tag
