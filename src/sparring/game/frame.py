"""What a game shows on one frame. It imports no array library, so a game's own code starts fast."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import inf, isnan
from typing import Any

PLACE = ("x", "y", "z")


@dataclass(frozen=True)
class Frame:
    """The values of each fighter who is present, by port."""

    number: int
    fighters: Mapping[int, Mapping[str, Any]]
    port: int = 1
    """Whose view it is, when an agent is given it."""
    stage: str | None = None
    teams: Mapping[int, int] = field(default_factory=dict)
    """Each port's team. A port that has none fights everyone."""
    projectiles: Sequence[Mapping[str, Any]] | None = None
    """Each has `owner` and `x`, and maybe `kind` and `y`. None if the game does not list them."""

    @property
    def own(self) -> Mapping[str, Any]:
        return self.fighters[self.port]

    @property
    def opponent(self) -> Mapping[str, Any]:
        """The nearest enemy. It is empty if no enemy is present."""
        port = self.opponent_port
        return {} if port is None else self.fighters[port]

    @property
    def teammate(self) -> Mapping[str, Any]:
        """The first other fighter of the same team. It is empty if there is none."""
        allies = self.fighters.keys() - {self.port, *self.enemies}
        return self.fighters[min(allies)] if allies else {}

    @property
    def enemies(self) -> list[int]:
        """The ports of those who are present, in order."""
        team = self.teams.get(self.port)
        return sorted(
            port
            for port in self.fighters
            if port != self.port and (team is None or self.teams.get(port) != team)
        )

    @property
    def opponent_port(self) -> int | None:
        if len(self.fighters) == 2 and not self.teams and self.port in self.fighters:
            return sum(self.fighters) - self.port
        return min(self.enemies, key=self._squared_distance, default=None)

    def seen_by(self, port: int) -> "Frame":
        return Frame(self.number, self.fighters, port, self.stage, self.teams, self.projectiles)

    def _squared_distance(self, port: int) -> float:
        own, other = self.fighters.get(self.port, {}), self.fighters[port]
        gaps = [float(other[axis]) - own[axis] for axis in PLACE if axis in own and axis in other]
        total: float = sum(gap * gap for gap in gaps)
        return inf if isnan(total) else total
