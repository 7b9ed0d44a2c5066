"""The rival's side of `steps.Moment`."""

from dataclasses import dataclass

from sparring.core.random import Random
from sparring.rival.mind import Mind
from sparring.rival.models import Models
from sparring.rival.senses import Senses


@dataclass(slots=True)
class RivalMoment:
    _mind: Mind
    _senses: Senses
    _models: Models
    _random: Random

    @property
    def seconds(self) -> float:
        return (self._mind.frame - self._mind.step_from) / self._senses.profile.frame_rate

    @property
    def band(self) -> int:
        return self._senses.band(self._mind.distance)

    @property
    def was_attacked(self) -> bool:
        return self._mind.attacked_at > self._mind.step_from

    @property
    def is_ready(self) -> bool:
        mind = self._mind
        if mind.own.y and not mind.own.is_attacking:
            return mind.is_falling and mind.distance < self._senses.ranges[0]
        return mind.own.is_free

    @property
    def has_touched(self) -> bool:
        return self._mind.touched_at >= self._mind.own_attack_from

    @property
    def is_attacking(self) -> bool:
        return self._mind.own.is_attacking

    @property
    def is_jumped_at(self) -> bool:
        return not self._mind.seen.y or self._mind.distance < self._senses.ranges[1]

    @property
    def has_opening(self) -> bool:
        return self._mind.frame - self._mind.attacked_at < self._senses.profile.frame_rate // 5

    @property
    def is_exposed(self) -> bool:
        mind, senses = self._mind, self._senses
        if mind.own.y or mind.seen.move.kind == "forced":
            return False
        foreseen = senses.attacks.get(self._models.expected(mind))
        if not (foreseen and foreseen.attack and foreseen.attack.height):
            return False  # waiting is no answer to a throw or a projectile
        reach = foreseen.attack.reach or senses.ranges[1]
        return 10 * mind.distance < 13 * reach and self._models.is_wary(mind)

    def guard(self) -> int:
        return self._models.guard(self._mind)

    def could_touch(self, move: str = "") -> bool:
        mind, senses = self._mind, self._senses
        named = senses.moves.get(move)
        if named and (named.stance != "attacking" or named.role == "projectile"):
            return True
        is_aloft = bool(mind.own.y or mind.seen.y)
        return is_aloft or 2 * mind.distance < senses.ranges[1] + senses.ranges[2]

    def attack(self) -> str:
        mind = self._mind
        reaches = {
            name: move.attack.reach
            for name, move in self._senses.strikes.items()
            if move.attack and (move.attack.height == "jump") == bool(mind.own.y)
        }
        fitting = [
            name for name, reach in reaches.items() if reach is None or reach >= mind.distance
        ]
        return self._models.produce(mind, "attack", self._random, fitting or reaches)
