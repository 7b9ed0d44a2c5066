"""The characters, as their data files describe them."""

import json
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, Literal

from sparring.alpha.body import Body, Pose
from sparring.game.program import Frozen
from sparring.support.errors import SparringError
from sparring.support.text import fold

DATA = Path(__file__).with_name("data")
CHARACTERS = ("kite", "anvil")
"""In the order of their ids."""


class Animation(Frozen):
    frames: int
    keys: dict[int, str]
    """A pose's name, by frame."""
    loops: bool = False
    speed: int = 0
    """Along the ground, in the way that the fighter faces."""


class Attack(Frozen):
    title: str
    startup: int
    active: int
    recovery: int
    poses: tuple[str, str, str]
    """At rest, wound up, and striking."""
    joint: str
    radius: int
    furthest: int = 2600
    """It never touches a fighter who stands further away, however they lean."""
    damage: int
    guard: Literal["either", "high", "low"] = "either"
    hit_stun: int = 0
    block_stun: int = 0
    hitstop: int = 8
    push: int = 300
    chip: int = 0
    knocks_down: bool = False
    cancels: tuple[str, ...] = ()
    """The moves that may cut this one short once it has touched."""
    speed: int = 0
    """Forward, until the active frames end."""
    leap: int = 0
    invulnerable: int = 0
    """For this many of its first frames."""

    def animation(self) -> Animation:
        rest, wound, strike = self.poses
        frames = self.startup + self.active + self.recovery
        held = self.startup + self.active + self.recovery // 3
        keys = {0: rest, self.startup // 2: wound, self.startup - 2: wound}
        keys |= {self.startup: strike, held: strike, frames: rest}
        return Animation(frames=frames, keys=keys, speed=self.speed)


class Character(Frozen):
    title: str
    about: str
    health: int
    width: int
    """Half the room that the fighter takes up."""
    jump_drift: int
    projectile_speed: int
    projectile_height: int
    body: Body
    animations: dict[str, Animation]
    attacks: dict[str, Attack]
    poses: dict[str, Pose]


def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


def character_id(name: str) -> int:
    if fold(name) not in CHARACTERS:
        raise SparringError(f"Alpha Fighter has no {name!r}, only {' and '.join(CHARACTERS)}")
    return CHARACTERS.index(fold(name))


@cache
def load_character(name: str) -> Character:
    """A character's own file, laid over the poses and animations that all share."""
    common, own = read_data("common"), read_data(name)
    poses: dict[str, dict[str, Any]] = {}
    for pose, values in (common["poses"] | own.get("poses", {})).items():
        poses[pose] = poses.get(values.pop("like", ""), {}) | values
    animations = {
        action: values | own["animations"].get(action, {})
        for action, values in common["animations"].items()
    }
    merged = own | {"poses": poses, "animations": animations}
    return Character.model_validate_json(json.dumps(merged))
