"""What the rival tells a step: its side of `steps.Moment`."""

from dataclasses import dataclass

from sparring.rival.models import Models
from sparring.rival.senses import Senses
from sparring.rival.state import State
from sparring.rival.strategy import is_down, opening_left
from sparring.support.random import Random

_WAKE_UP_LEADS = {"throw": -3, "projectile": 22, "jump_in": 32}
"""Sixtieths of a second before the player is up at which to start a move, by its role."""
_STRIKE_LEAD = 5


@dataclass(slots=True)
class RivalMoment:
    _state: State
    _senses: Senses
    _models: Models
    _random: Random
    _frozen: bool

    @property
    def seconds(self) -> float:
        return self._in_seconds(self._state.frame - self._state.execution.step_from)

    @property
    def band(self) -> int:
        band = self._state.perception.band
        return band - (band > 2)  # a step counts both halves of the jumping range as one

    @property
    def was_attacked(self) -> bool:
        return self._state.contacts.attacked_at > self._state.execution.step_from

    @property
    def is_ready(self) -> bool:
        posture = self._state.posture
        if posture.body.y and not posture.body.is_attacking:
            is_low = posture.body.y < self._senses.ranges[0]
            return posture.is_falling and self._state.perception.band <= is_low
        return posture.body.is_free

    @property
    def has_touched(self) -> bool:
        return self._state.contacts.touched_at >= self._state.posture.since

    @property
    def is_attacking(self) -> bool:
        return self._state.posture.body.is_attacking

    @property
    def is_jumped_at(self) -> bool:
        view = self._state.perception
        return not view.is_airborne or (view.is_falling and view.band <= 1)

    @property
    def has_opening(self) -> bool:
        return self._state.frame - self._state.contacts.attacked_at < self._senses.frames(12)

    @property
    def opening_seconds(self) -> float:
        return self._in_seconds(max(opening_left(self._state), 0))

    @property
    def shot_seconds(self) -> float | None:
        frames = self._state.perception.shot_arrives_in
        return None if frames is None else self._in_seconds(frames)

    @property
    def is_exposed(self) -> bool:
        return self._models.is_exposed(self._state)

    def guard(self) -> int:
        return self._models.guard(self._state)

    def hold_ground(self) -> int:
        return self._models.guard(self._state, is_low=True)

    def is_too_early(self, move: str = "") -> bool:
        state, named = self._state, self._senses.moves.get(move)
        view, held = state.perception, state.commitment
        if state.posture.body.y or (named and named.role == "back_dash"):
            return False
        if view.seen.move.stance == "invulnerable" and held.ends_at is not None:
            lead = _WAKE_UP_LEADS.get((named and named.role) or "", _STRIKE_LEAD)
            return held.ends_at - state.frame > self._senses.frames(lead)
        return is_down(state) or (view.is_airborne and held.is_grounded and opening_left(state) > 0)

    def could_touch(self, move: str = "") -> bool:
        view, named = self._state.perception, self._senses.moves.get(move)
        if named and (named.stance != "attacking" or named.role == "projectile"):
            return True
        if self._state.posture.landed_at > self._state.execution.step_from:
            return False  # it was meant as a jump attack
        return bool(self._state.posture.body.y) or view.band <= 2 + view.is_airborne

    def attack(self) -> str:
        state = self._state
        reaches = {
            name: move.attack.reach
            for name, move in self._senses.strikes.items()
            if move.attack and (move.attack.height == "jump") == bool(state.posture.body.y)
        }
        distance = state.perception.distance
        fitting = [name for name, reach in reaches.items() if reach is None or reach >= distance]
        among = fitting or list(reaches) or list(self._senses.strikes)
        return self._models.draw_attack(state, among, self._random, self._frozen)

    def _in_seconds(self, frames: int) -> float:
        return frames / self._senses.profile.frame_rate
