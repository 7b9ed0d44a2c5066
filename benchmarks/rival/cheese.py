"""Players of two or three rules, such as a person finds in an evening, and random changes to them.

They see the fight 12 frames late or more, and their hands vary as the personas' do.
"""

import random
from collections.abc import Callable, Mapping
from typing import NamedTuple

from sparring.alpha.hands import perform, span
from sparring.alpha.roster import CHARACTERS
from sparring.alpha.state import Action, Phase
from sparring.game.agent import NUMPAD, turned
from sparring.game.frame import Frame
from sparring.support.random import Random

Fighter = Mapping[str, int]
QUICKEST = 12
_NEAR = 1000, 1250, 1500, 1800, 2300


def _within(distance: int) -> Callable[[Fighter, Fighter], bool]:
    return lambda own, foe: abs(own["x"] - foe["x"]) < distance


def _beyond(distance: int) -> Callable[[Fighter, Fighter], bool]:
    return lambda own, foe: abs(own["x"] - foe["x"]) > distance


def _doing(first: Action, last: Action, distance: int = 2200) -> Callable[[Fighter, Fighter], bool]:
    return lambda own, foe: first <= foe["state"] <= last and abs(own["x"] - foe["x"]) < distance


CONDITIONS: dict[str, Callable[[Fighter, Fighter], bool]] = {
    **{f"within {far}": _within(far) for far in _NEAR},
    **{f"beyond {far}": _beyond(far) for far in (1000, 1300, 1600, 2000, 2700)},
    "jumped at": _doing(Action.JUMP_START, Action.JUMP_FORWARD, 2800),
    "attacked": _doing(Action.HIGH_WEAK, Action.ANTI_AIR),
    "foe guards": _doing(Action.CROUCH, Action.BLOCK_LOW),
    "foe walks in": _doing(Action.WALK_FORWARD, Action.WALK_FORWARD, 2000),
    "foe is open": _doing(Action.ANTI_AIR, Action.HARD_LANDING),
    "foe is down": _doing(Action.LAUNCHED, Action.WAKE_UP, 9000),
    "shot at": lambda own, foe: foe["projectiles"] > 0,
    "has guarded": lambda own, foe: Action.BLOCK_HIGH <= own["state"] <= Action.BLOCK_LOW,
    "waking": lambda own, foe: own["state"] == Action.WAKE_UP,
    "leading": lambda own, foe: own["health"] > foe["health"],
}
"""Each is asked of the fight as it was a reaction time ago."""
_HOLDS = {"advance": "6", "retreat": "4", "guard_low": "1", "guard_high": "4", "wait": "5"}
_STRINGS = {
    "jump_in": ("jump_forward", 19, "jump_strong"),
    "jump_back_kick": ("jump_back", 12, "jump_weak"),
    "hop_kick": ("jump_up", 19, "jump_strong"),
    "jab_string": ("high_weak", 3, "high_strong", 6, "projectile"),
    "low_string": ("low_weak", 6, "low_strong"),
    "kick_and_fire": ("medium_weak", 4, "projectile"),
    "dash_throw": ("dash_forward", 10, "throw"),
}
"""Moves, with the frames between them."""
_MIXES = {
    "high_or_low": ("medium_weak", "low_weak"),
    "overhead_or_sweep": ("medium_strong", "low_strong"),
    "jab_or_throw": ("high_weak", "throw"),
    "any_knockdown": ("low_strong", "throw", "anti_air"),
    "any_knockdown_or_hammer": ("low_strong", "throw", "anti_air", "medium_strong"),
}
ATTACKS = (
    "high_weak", "high_strong", "medium_weak", "medium_strong", "low_weak", "low_strong", "throw",
    "projectile", "anti_air", *_STRINGS, *_MIXES,
)  # fmt: skip
MOVES = (*ATTACKS, *_HOLDS, "dash_forward", "dash_back", "jump_back")


class Recipe(NamedTuple):
    character: str
    reaction: int
    rules: tuple[tuple[str, str], ...]
    """A condition and a move. The first that holds is followed."""
    otherwise: str
    has_reflexes: bool = False
    """Whether, before any rule, it guards what it sees coming and anti-airs a jump."""

    def __str__(self) -> str:
        rules = "".join(f"{condition}: {move}; " for condition, move in self.rules)
        words = f"{self.character.title()}, {self.reaction} frames. {rules}else {self.otherwise}"
        return words.replace("_", " ") + ", with reflexes" * self.has_reflexes


def random_recipe(draw: random.Random) -> Recipe:
    """Its first rule always attacks, as a player who never does cannot win."""
    rules = [(draw.choice(list(CONDITIONS)), draw.choice(ATTACKS))]
    rules += [(draw.choice(list(CONDITIONS)), draw.choice(MOVES))] * (draw.random() < 0.7)
    draw.shuffle(rules)
    otherwise = draw.choice((*MOVES, "advance", "advance", "projectile", "guard_low"))
    if draw.random() < 0.5:  # the commonest shape: one thing up close, and another from afar
        rules[-1] = f"within {draw.choice(_NEAR)}", draw.choice(ATTACKS)
        otherwise = draw.choice(("projectile", "projectile", "advance"))
    character, reaction = draw.choice(CHARACTERS), draw.choice((12, 12, 15))
    return Recipe(character, reaction, tuple(rules), otherwise, draw.random() < 0.6)


def mutated(recipe: Recipe, draw: random.Random) -> Recipe:
    other, rules = random_recipe(draw), list(recipe.rules)
    at = draw.randrange(len(rules))
    change = draw.choice(("condition", "move", "rule", "otherwise", "character", "reflexes"))
    if change == "condition":
        rules[at] = other.rules[0][0], rules[at][1]
    elif change == "move":
        rules[at] = rules[at][0], draw.choice(MOVES)
    elif change == "rule":
        rules = [other.rules[0], rules[at]]
    elif change == "otherwise":
        recipe = recipe._replace(otherwise=other.otherwise)
    elif change == "reflexes":
        recipe = recipe._replace(has_reflexes=not recipe.has_reflexes)
    else:
        recipe = recipe._replace(character=CHARACTERS[1 - CHARACTERS.index(recipe.character)])
    return recipe._replace(rules=tuple(rules), reaction=QUICKEST)


def _reflex(own: Fighter, foe: Fighter) -> str:
    distance = abs(own["x"] - foe["x"])
    if Action.JUMP_UP <= foe["state"] <= Action.JUMP_FORWARD and distance < 2200:
        return "anti_air" if foe["state_frame"] > 6 else "wait"
    if foe["projectiles"] and abs(foe["projectile_x"] - own["x"]) < 2600:
        return "guard_low"
    if Action.HIGH_WEAK <= foe["state"] <= Action.PROJECTILE and foe["state_frame"] < 18:
        is_low = foe["state"] in (Action.LOW_WEAK, Action.LOW_STRONG, Action.PROJECTILE)
        return ("guard_low" if is_low else "guard_high") * (distance < 2200)
    return ""


class Cheese:
    def __init__(self, recipe: Recipe) -> None:
        self.character, self._recipe = recipe.character, recipe
        self.reset(0)

    def reset(self, seed: int) -> None:
        self._random, self._sights, self._inputs = Random(seed), (), ()

    def snapshot(self) -> tuple:
        return self._random.state, self._sights, self._inputs

    def restore(self, snapshot: tuple) -> None:
        self._random.state, self._sights, self._inputs = snapshot

    def act(self, frame: Frame) -> int:
        own = frame.own
        self._sights = (*self._sights[-self._recipe.reaction :], (own, frame.opponent))
        if own["phase"] != Phase.FIGHT or Action.HIT_HEAD <= own["state"] < Action.WAKE_UP:
            self._inputs = ()
            return turned(NUMPAD["4"], own["facing"])
        if not self._inputs:
            seen = self._sights[0]
            follows = (move for when, move in self._recipe.rules if CONDITIONS[when](*seen))
            reflex = self._recipe.has_reflexes and _reflex(*seen)
            move = reflex or next(follows, self._recipe.otherwise)
            if move in _HOLDS:
                return turned(NUMPAD[_HOLDS[move]], own["facing"])
            if own["busy_for"] + own["hitstop"] > (8 if move in ("projectile", "anti_air") else 3):
                return turned(NUMPAD["4"], own["facing"]) * (own["state"] <= Action.BLOCK_LOW)
            self._inputs = self._perform(move)
        bits, self._inputs = self._inputs[0], self._inputs[1:]
        return turned(bits, own["facing"])

    def _perform(self, move: str) -> tuple[int, ...]:
        if move in _MIXES:
            move = _MIXES[move][self._random.next() % len(_MIXES[move])]
        inputs: tuple[int, ...] = ()
        for part in _STRINGS.get(move, (move,)):
            if isinstance(part, int):
                inputs += (0,) * span(self._random, part - 2, part + 2)
            else:
                inputs += perform(part, self._random, 0, 2)[0]
        return inputs
