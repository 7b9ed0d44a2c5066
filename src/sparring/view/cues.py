"""What has just happened, found by comparing two frames. Sparks and sounds both follow these."""

from collections.abc import Iterator
from typing import NamedTuple

from sparring.alpha.state import Action, Contact, Phase
from sparring.game.frame import Frame

_HEAVY_DAMAGE = 70
_ON_ENTERING = {
    **dict.fromkeys(range(Action.HIGH_WEAK, Action.PROJECTILE), "swing"),
    **dict.fromkeys((Action.DASH_FORWARD, Action.DASH_BACK), "dash"),
    **dict.fromkeys((Action.LANDING, Action.HARD_LANDING), "land"),
    Action.JUMP_START: "jump",
    Action.ANTI_AIR: "rise",
    Action.THROWN: "grab",
    Action.THROW_BREAK: "block",
    Action.DOWN: "fall",
    Action.DIZZY: "dizzy",
}


class Cue(NamedTuple):
    name: str
    x: int = 0
    y: int = 0


def find_cues(before: Frame, now: Frame) -> Iterator[Cue]:
    for port, fighter in now.fighters.items():
        earlier = before.fighters[port]
        if fighter["impact"]:
            name = "heavy" if fighter["damage"] >= _HEAVY_DAMAGE else "hit"
            name = "block" if fighter["impact"] == Contact.BLOCKED else name
            yield Cue(name, fighter["impact_x"], fighter["impact_y"])
        if fighter["state"] != earlier["state"] and fighter["state"] in _ON_ENTERING:
            height = 1100 if fighter["state"] == Action.THROW_BREAK else 0
            yield Cue(_ON_ENTERING[fighter["state"]], fighter["x"], height)
        if fighter["projectiles"] > earlier["projectiles"]:
            yield Cue("shot", fighter["projectile_x"], fighter["projectile_y"])
    phase = now.own["phase"]
    if phase != before.own["phase"] and phase in (Phase.FIGHT, Phase.ROUND_OVER):
        yield Cue("begin" if phase == Phase.FIGHT else "gong")
