"""A game's frames and moves, in the terms that the rival uses."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from sparring.profiles.profile import Move, Profile, vitality_among
from sparring.situations.observer import Observer
from sparring.support.errors import SparringError

BANDS = ("punching", "kicking", "stepping", "jumping", "far")
"""The profile's three ranges, with the one for jumping in cut in two."""


class Body(NamedTuple):
    """One fighter on one frame."""

    move: Move
    is_attacking: bool
    is_blocking: bool
    """In block stun."""
    is_free: bool
    x: int
    y: int
    vitality: int
    lives: int
    shot: int | None
    """The x of their projectile."""


class Senses:
    """A game, as its profile describes it to the rival."""

    def __init__(self, profile: Profile) -> None:
        self.attacks = {
            m.name: m for m in profile.moves if m.stance == "attacking" and m.kind == "chosen"
        }
        self.strikes = {
            n: m for n, m in self.attacks.items() if m.recipe and m.attack and m.attack.height
        }
        """The attacks that the NPC attack model chooses among."""
        if not (profile.play and profile.play.ranges and self.strikes):
            raise SparringError(
                f"the rival cannot play {profile.name}: its profile needs `ranges` under [play], "
                "and attacks with a `height` and a `recipe`"
            )
        self.profile, self.play, self.ranges = profile, profile.play, profile.play.ranges
        punching, kicking, jumping = self.ranges
        self.edges = punching, kicking, (kicking + jumping) // 2, jumping
        """Where each of BANDS ends."""
        self.moves = {move.name: move for move in profile.moves if move.recipe}
        self.moves |= {move.role: move for move in profile.moves if move.role and move.recipe}
        self._lives = vitality_among(dict(profile.fields), profile.vitality).lives
        self._observer = Observer(profile)
        self._states: dict[tuple[int, int], tuple[Move, bool, bool, bool]] = {}

    def frames(self, sixtieths: int) -> int:
        """A time in sixtieths of a second, in this game's frames."""
        return sixtieths * self.profile.frame_rate // 60

    def body(self, fighter: Mapping[str, Any]) -> Body:
        get, scale = fighter.get, self.profile.resolution
        key = fighter["state"], get("character", 0)
        return Body(
            *(self._states.get(key) or self._describe(key)),
            round(get("x", 0) * scale),
            abs(round(get("y", 0) * scale) - self.play.ground),
            self.profile.vitality_of(fighter),
            get(self._lives, 0) if self._lives else 0,
            round(fighter["projectile_x"] * scale) if get("projectiles") else None,
        )

    def _describe(self, key: tuple[int, int]) -> tuple[Move, bool, bool, bool]:
        move = self.profile.moves[self._observer.moves_of(*np.array(key, np.int32)[:, None])[0]]
        is_attacking = move.stance == "attacking"
        is_blocking = move.stance == "blocking" and move.kind == "forced"
        is_free = not (move.kind in ("forced", "shared") or is_attacking or move.is_commanded)
        self._states[key] = move, is_attacking, is_blocking, is_free
        return self._states[key]
