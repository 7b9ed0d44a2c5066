"""Scripted players who see late, vary their timing and drop inputs, as people do."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, TypeAlias

from sparring.alpha.hands import Inputs, perform, span
from sparring.alpha.roster import CHARACTERS, load_character, read_data
from sparring.alpha.shapes import reaches
from sparring.alpha.state import WALL, Action, Phase
from sparring.game.agent import STICK, turned
from sparring.game.frame import Frame
from sparring.game.program import Frozen
from sparring.support.errors import SparringError
from sparring.support.random import Random
from sparring.support.text import fold

Weights: TypeAlias = dict[str, int]
Seen: TypeAlias = Mapping[str, Any]
_CLOSE, _MIDDLE = 1250, 2100
_ANSWER_RANGE = 2300
_JUMP_FRAMES = 41
_PUNISHABLE = 20
_LOW_ATTACKS = (Action.LOW_WEAK, Action.LOW_STRONG)
_JUMPS = (Action.JUMP_UP, Action.JUMP_FORWARD, Action.JUMP_BACK)
_OPENINGS = (Action.HARD_LANDING, Action.DIZZY)
_NAMES = [action.name.lower() for action in Action]


class Style(Frozen):
    """data/personas.toml says what each of these means."""

    about: str
    character: str
    reaction: int
    pause: int
    slips: int
    hasty: bool = False
    """Whether they start their next plan before they are free to."""
    close: Weights
    middle: Weights
    far: Weights
    threat: Weights
    jump: Weights
    shot: Weights
    opening: Weights
    blocked: Weights
    waking: Weights
    air: Weights
    follow: Weights


@cache
def styles() -> dict[str, Style]:
    found = read_data("personas").items()
    return {name: Style.model_validate_json(json.dumps(table)) for name, table in found}


def varied_persona(number: int, random: Random) -> "Persona":
    """Someone in the manner of one of the eight, with likings and hands of their own."""
    name = list(styles())[number % len(styles())]
    style = styles()[name]
    changes: dict[str, object] = {
        key: {
            option: weight * span(random, 3, 12) ** 2 // 50 + 1 for option, weight in table.items()
        }
        for key, table in style
        if isinstance(table, dict)
    }
    changes |= {"reaction": style.reaction + span(random, 0, 6) - 2, "pause": span(random, 3, 16)}
    return Persona(name, style.model_copy(update=changes))


@dataclass
class _Mind:
    """All that changes. Its parts are immutable, so a shallow copy is a snapshot."""

    sights: tuple[Seen, ...] = ()
    """The opponent's latest frames, of which the oldest is the one that they see."""
    earlier_x: int = 0
    plan: Inputs = ()
    committed: bool = False
    """Whether the plan goes on, whatever they see."""
    stick: int = 0
    facing: int = 1
    own_state: int = Action.READY
    noticed: str = ""


class Persona:
    def __init__(self, name: str, style: Style | None = None) -> None:
        if fold(name) not in styles():
            raise SparringError(f"no persona is called {name!r}; there are {', '.join(styles())}")
        self.name = fold(name)
        self.style = style or styles()[self.name]
        self.character = self.style.character
        self.reset(0)

    def reset(self, seed: int) -> None:
        self._random, self._mind = Random(seed), _Mind()

    def snapshot(self) -> tuple[int, _Mind]:
        return self._random.state, replace(self._mind)

    def restore(self, snapshot: tuple[int, _Mind]) -> None:
        self._random.state, self._mind = snapshot[0], replace(snapshot[1])

    def act(self, frame: Frame) -> int:
        own: Seen = frame.own
        mind = self._mind
        if own["phase"] != Phase.FIGHT:
            self._mind = _Mind(sights=(frame.opponent,))
            return 0
        sight, earlier = frame.opponent, mind.sights or (frame.opponent,)
        if len(sight) < len(earlier[-1]):  # what a served frame lacks is taken to be as it was
            sight = {**earlier[-1], **sight}
        mind.sights = (*mind.sights[-self.style.reaction :], sight)
        mind.earlier_x = earlier[0]["x"]
        seen = mind.sights[0]
        if own["state"] != mind.own_state:
            mind.own_state = own["state"]
            self._feel(own, seen)
        self._notice(own, seen)
        if not mind.plan and (own["state"] <= Action.GUARD_LOW or self.style.hasty):
            distance, style = self._distance(own), self.style
            near = style.close if distance < _CLOSE else style.middle
            self._choose(near if distance < _MIDDLE else style.far, own, seen)
        bits = mind.plan[0] if mind.plan else mind.stick
        mind.plan, mind.stick = mind.plan[1:], bits & STICK
        if not (mind.plan and mind.committed):
            mind.facing = own["facing"]
        return turned(bits, mind.facing)

    def _feel(self, own: Seen, seen: Seen) -> None:
        """Follow on from a change in their own state, which needs no reaction time."""
        state, style = own["state"], self.style
        attack = load_character(CHARACTERS[own["character"]]).attacks.get(_NAMES[state])
        if state in _JUMPS:
            self._choose(style.air, own, seen, after=span(self._random, 19, 27))
        elif attack and attack.cancels:
            allowed = {name: n for name, n in style.follow.items() if name in attack.cancels}
            options = {**allowed, "none": style.follow["none"]}
            self._choose(options, own, seen, after=attack.startup + span(self._random, 0, 4))
        elif state in (Action.BLOCK_HIGH, Action.BLOCK_LOW):
            self._choose(style.blocked, own, seen, after=own["hitstop"] + span(self._random, 9, 15))
        elif state == Action.WAKE_UP:
            self._choose(style.waking, own, seen, after=span(self._random, 12, 19))

    def _notice(self, own: Seen, seen: Seen) -> None:
        """Answer each new thing that the opponent does, once."""
        mind, moment = self._mind, _moment(own, seen)
        if moment == mind.noticed or (mind.plan and mind.committed):
            return
        if not moment:
            mind.noticed = moment
        elif own["state"] <= Action.GUARD_LOW:
            mind.noticed = moment
            self._choose(getattr(self.style, moment), own, seen, after=span(self._random, 0, 3))

    def _choose(self, weights: Weights, own: Seen, seen: Seen, after: int = 0) -> None:
        options = weights
        if own["state"] <= Action.GUARD_LOW:  # they know their reach, give or take
            misjudged = span(self._random, 0, 100 + 30 * self.style.slips)
            distance, reach = self._distance(own) - misjudged, reaches(own["character"])
            options = {
                name: n for name, n in weights.items() if reach.get(name, WALL * 2) >= distance
            } or {"none": 1}
        option = list(options)[self._random.choose(list(options.values()))]
        if option == "none":
            return
        is_answer = option.startswith("guard") and weights in (self.style.shot, self.style.jump)
        if option == "guard":
            is_low = seen["state"] in _LOW_ATTACKS or 0 < seen["projectile_y"] < 500
            option = "guard_low" if is_low else "guard_high"
        mind = self._mind
        inputs, mind.committed = perform(option, self._random, self.style.slips, self.style.pause)
        if is_answer:  # they keep their guard up until the thing has arrived
            inputs = inputs[:1] * (self._arrival(own, seen) + span(self._random, 4, 14))
        mind.plan, mind.facing = (mind.stick,) * after + inputs, own["facing"]

    def _distance(self, own: Seen) -> int:
        """They expect an opponent who was moving to have moved on a little."""
        seen = self._mind.sights[0]
        speed = seen["x"] - self._mind.earlier_x
        return int(abs(seen["x"] + speed * self.style.reaction // 2 - own["x"]))

    def _arrival(self, own: Seen, seen: Seen) -> int:
        """In about how many frames the projectile or the jump that they see will reach them."""
        if seen["projectiles"]:
            speed = load_character(CHARACTERS[seen["character"]]).projectile_speed
            frames = abs(seen["projectile_x"] - own["x"]) // speed
        else:
            frames = _JUMP_FRAMES - seen["state_frame"] * (seen["state"] in _JUMPS)
        return int(max(frames - self.style.reaction, 8))


def _moment(own: Seen, seen: Seen) -> str:
    """The name of the `Style` table for what they see, if it calls for an answer."""
    state = seen["state"]
    if (
        seen["projectiles"]
        and 0 < (own["x"] - seen["projectile_x"]) * seen["projectile_facing"] < 3000
    ):
        return "shot"
    if abs(seen["x"] - own["x"]) > _ANSWER_RANGE + 700 * (state == Action.JUMP_FORWARD):
        return ""
    if state in _OPENINGS:
        return "opening"
    if (
        Action.JUMP_UP <= state <= Action.JUMP_FORWARD
        or Action.JUMP_WEAK <= state <= Action.JUMP_STRONG
    ):
        return "jump"
    if Action.HIGH_WEAK <= state <= Action.THROW:
        attack = load_character(CHARACTERS[seen["character"]]).attacks[_NAMES[state]]
        is_slow = attack.recovery >= _PUNISHABLE
        return "opening" if is_slow and seen["state_frame"] >= attack.startup else "threat"
    return ""
