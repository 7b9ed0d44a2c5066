"""Everything that Sparring knows about one game, in the form that ghosts store."""

import math
from collections.abc import Container, Iterable, Mapping
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from sparring.game.agent import FIRST_BUTTON
from sparring.game.controller import MAX_BUTTONS as MAX_BUTTONS
from sparring.game.controller import Controller
from sparring.game.entrant import Entrant
from sparring.game.heads import heads_of
from sparring.game.layout import Layout, Motion
from sparring.game.program import MISSING, Frozen, Int32, Op, Program, first_step_register

MAX_MOVES = 512
MAX_FEATURES = 256
MAX_MASKS = 64
ANY_CHARACTER = MISSING
OTHER_MOVE = "other"
"""The move of every state that a profile does not list."""

Name = Annotated[str, Field(min_length=1, max_length=100, pattern=r"^[^\x00-\x1f\x7f]+$")]
Kind = Literal["chosen", "passive", "forced", "shared"]
Stance = Literal["normal", "attacking", "blocking", "dizzy", "damaged", "invulnerable"]
Unit = Literal["amount", "count", "code"]
"""An amount has fractions, a count is a whole number, and a code has no order."""
Height = Literal["jump", "high", "medium", "low"]
Guard = Literal["either", "high", "low"]
Role = Literal[
    "guard_high", "guard_low", "jump_in", "back_dash", "throw", "projectile", "anti_air", "recovery"
]
"""What the rival's tactics call a move, whatever the game does."""
ROLES: tuple[Role, ...] = get_args(Role)
RANGES = ("punching", "kicking", "jumping")
Size = Literal["large", "small", "tiny"]
STANCES: tuple[Stance, ...] = get_args(Stance)
PROJECTILE_FIELDS: dict[str, Unit] = {
    "projectiles": "count",
    "projectile_x": "amount",
    "projectile_y": "amount",
}
"""Fields made from a recording's projectiles: a fighter's count, and the one nearest the foe."""


class Attack(Frozen):
    """What a player knows of an attack. It serves the measures of play, and the rival."""

    height: Height | None = None
    special: bool = False
    guard: Guard = "either"
    """Which guard stops it."""
    reach: Int32 | None = None


class Move(Frozen):
    """An animation set, in the ghost paper's words. Forced moves are its exception sets."""

    name: Name
    kind: Kind
    short: int = Field(ge=0, le=10_000)
    """A run of this many frames or fewer is passed over."""
    becomes: tuple[int, ...] = Field(default=(), max_length=MAX_MOVES)
    """For shared frames, the moves that they may turn out to have begun."""
    stance: Stance = "normal"
    attack: Attack | None = None
    role: Role | None = None
    recipe: tuple[Annotated[int, Field(ge=0, lt=FIRST_BUTTON << MAX_BUTTONS)], ...] = Field(
        default=(), max_length=120
    )
    """Inputs that make the move, a frame each and relative to facing."""

    @property
    def is_pressed(self) -> bool:
        return any(bits >= FIRST_BUTTON for bits in self.recipe)

    @property
    def is_commanded(self) -> bool:
        """Whether it takes more than holding the stick one way."""
        return self.is_pressed or len(set(self.recipe)) > 1


class Character(Frozen):
    name: Name
    id: Int32
    aliases: tuple[Name, ...] = ()


class Feature(Frozen):
    """One fact of a situation."""

    name: Name
    slot: int = Field(ge=0)
    """The program's register that holds it."""
    unit: Unit
    labels: tuple[Name, ...] = Field(default=(), max_length=4096)
    """Words for the values 0, 1, 2 and so on, if it can take no others."""


class Play(Frozen):
    """How the game is played with a pad."""

    buttons: tuple[Name, ...] = Field(min_length=1, max_length=MAX_BUTTONS)
    active: int
    """The feature that is not 0 while the pad counts."""
    ranges: tuple[Int32, Int32, Int32] | None = None
    """How far apart the fighters can be for each of RANGES."""
    ground: Int32 = 0
    """The y of a fighter who stands."""


POLICY_CONTROLS = ("active", "side", "trust_cases", "sharpness", "impatience")
"""A policy's first features steer its runtime, and the rest are its network's inputs."""


DANGER = "danger"
"""An input, if a profile has it, that is 1 where a slip costs a life. Training dwells on those."""


class Mask(Frozen):
    """While a feature is above 0, one head may take only some of its classes."""

    feature: int = Field(ge=0)
    pressing: int = Field(ge=0, lt=2**31)
    """If not 0, it holds only on a frame on which one of these buttons goes down."""
    head: int = Field(ge=0)
    allowed: tuple[bool, ...] = Field(max_length=512)


class PolicySpec(Frozen):
    """What a policy sees. Its program has its own registers, laid out as the profile's are."""

    fields: tuple[tuple[Name, Unit], ...] = Field(max_length=80)
    """The game's, and then one for each head of the controller."""
    program: Program
    features: tuple[Feature, ...] = Field(
        min_length=len(POLICY_CONTROLS) + 1, max_length=MAX_FEATURES
    )
    delay: int = Field(ge=0, le=60)
    """How many frames late it sees its opponent."""
    size: Literal["small", "large"]
    masks: tuple[Mask, ...] = Field(default=(), max_length=MAX_MASKS)
    """Their features come last, and are no inputs."""
    input_lag: int = Field(default=0, ge=0, le=30)
    """How many frames later than the next one the game takes a ghost's input."""

    @property
    def counters(self) -> bool:
        """In a game of a large policy, a weak lean won too little, and a strong one lost more."""
        return self.size != "large"

    @property
    def inputs(self) -> tuple[Feature, ...]:
        end = min((mask.feature for mask in self.masks), default=len(self.features))
        return self.features[len(POLICY_CONTROLS) : end]


class Vitality(Frozen):
    """The columns that say how a fighter is doing."""

    field: Name
    rises: bool
    """Whether harm raises it, as with a percentage of damage."""
    lives: Name | None = None

    def of(self, fighter: Mapping[str, Any]) -> int:
        """It falls when they are hurt, whichever way the game counts."""
        value = float(fighter.get(self.field) or 0)
        return round(-value if self.rises else value) if math.isfinite(value) else 0


def vitality_among(columns: Container[str], stated: Vitality | None = None) -> Vitality:
    """What a profile states, or else what the columns' usual names suggest."""
    if stated:
        return stated
    return _USUAL_VITALITIES["health" not in columns, "stocks" in columns]


_USUAL_VITALITIES = {
    (rises, has_stocks): Vitality.model_construct(
        field="percent" if rises else "health", rises=rises, lives="stocks" if has_stocks else None
    )
    for rises in (False, True)
    for has_stocks in (False, True)
}
_OPTIONAL = ("controller", "vitality", "policy", "state_names", "log")


class Numbering(Frozen):
    """How a patched game numbers things, where an older ghost's own profile would differ."""

    game: int = Field(ge=0, lt=2**31)
    choices: tuple[Name, ...] = Field(min_length=1, max_length=MAX_MOVES)


class Profile(Frozen):
    """A checked and compiled game profile. It is written as TOML: see docs/profiles.md."""

    name: Name
    frame_rate: int = Field(ge=1, le=1000)
    first_frame: Int32
    """Decisions before this frame number are not learned."""
    resolution: int = Field(ge=1, le=100_000)
    """Amounts are multiplied by this to make them integers."""
    fields: tuple[tuple[Name, Unit], ...] = Field(max_length=64)
    moves: tuple[Move, ...] = Field(min_length=2, max_length=MAX_MOVES)
    """The last is `other`."""
    states: tuple[tuple[Int32, Int32, Int32, int], ...] = Field(max_length=100_000)
    """The animation set database: character, first state, last state and move, in order."""
    characters: tuple[Character, ...] = Field(max_length=1024)
    stages: tuple[Name, ...] = Field(max_length=1024)
    held_items: tuple[Int32, ...] = Field(max_length=4096)
    """Kinds of item that a source lists among the projectiles, though they are none."""
    program: Program
    features: tuple[Feature, ...] = Field(max_length=MAX_FEATURES)
    base: tuple[int, ...] = Field(min_length=1, max_length=MAX_FEATURES)
    """The features that a base reads."""
    habits: tuple[tuple[int, ...], ...] = Field(min_length=1, max_length=16)
    """The features of each context."""
    habit_prior: int = Field(ge=1, le=1000)
    """How many uses of a move it takes for a habit to weigh as much as the base."""
    overall_prior: int | None = Field(default=None, ge=1, le=100_000)
    """The same in hundredths, for the context with no features, if it differs."""
    size: Size = "large"
    """Of a base's network."""
    classic: tuple[tuple[int, Annotated[int, Field(ge=1, le=32)]], ...] = Field(min_length=1)
    """Feature and width in bits, from the lowest bit of the classic situation up."""
    play: Play | None = None
    log: Layout | None = None
    motion: Motion | None = None
    controller: Controller | None = None
    """This and what follows came with version 2 of the formats."""
    vitality: Vitality | None = None
    policy: PolicySpec | None = None
    state_names: tuple[Name, ...] | None = Field(default=None, max_length=100_000)
    """Of the states that logs give by name, and that `states` has as `number_of` them."""
    numbering: Numbering | None = None

    def same_as(self, other: "Profile") -> bool:
        """Whether the two agree in all that both say. An older file's says less."""
        return all(
            getattr(self, name) == getattr(other, name)
            or (name in _OPTIONAL and None in (getattr(self, name), getattr(other, name)))
            for name in Profile.model_fields
        )

    @cached_property
    def pad(self) -> Controller | None:
        """The controller. A version 1 file has only the buttons of `play`."""
        if self.controller or not self.play:
            return self.controller
        return Controller.model_construct(buttons=self.play.buttons)

    @cached_property
    def optional_fields(self) -> frozenset[str]:
        """Those of projectiles, and any for which a feature gives a stand-in with `either`."""
        registers = dict(enumerate((name for name, _ in 2 * self.fields), 1))
        backed = (a for op, a, _ in self.program.steps if op == Op.EITHER and a in registers)
        return frozenset({*PROJECTILE_FIELDS, *map(registers.__getitem__, backed)})

    def character_of(self, who: Entrant) -> str | None:
        """A source may only number its characters."""
        numbered = (each.name for each in self.characters if each.id == who.character_id)
        return who.character or next(numbered, None)

    def vitality_of(self, fighter: Mapping[str, Any]) -> int:
        return vitality_among(fighter, self.vitality).of(fighter)

    @cached_property
    def choices(self) -> tuple[str, ...]:
        """The names of the chosen moves. Labels and probabilities are in this order."""
        return tuple(move.name for move in self.moves if move.kind == "chosen")

    @cached_property
    def available(self) -> frozenset[str]:
        """The moves that have states. After a patch, some that a ghost knows may have none."""
        return frozenset(self.moves[row[3]].name for row in self.states)

    @cached_property
    def habit_features(self) -> tuple[int, ...]:
        """Each feature that any habit's context uses, once."""
        return tuple(dict.fromkeys(f for context in self.habits for f in context))

    @property
    def cell_count(self) -> int:
        """In how many ways the habits' features can combine. Each may also be missing."""
        return math.prod(len(self.features[f].labels) + 1 for f in self.habit_features)

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        if [name for name, _ in self.fields[:2]] != ["state", "character"]:
            raise ValueError("the first fields must be state and character")
        if self.program.first_register != first_step_register(len(self.fields)):
            raise ValueError("the program does not fit the fields")
        if not self.choices:
            raise ValueError("no move is chosen, so there is nothing to learn")
        if len({move.name for move in self.moves}) < len(self.moves):
            raise ValueError("two moves have one name")
        _check_indexes("move", (row[3] for row in self.states), len(self.moves))
        _check_indexes("move", (m for move in self.moves for m in move.becomes), len(self.moves))
        _check_indexes("register", (f.slot for f in self.features), self.program.register_count)
        used = [*self.base, *self.habit_features, *(feature for feature, _ in self.classic)]
        used += [self.play.active] if self.play else []
        _check_indexes("feature", used, len(self.features))
        if self.policy:
            self._check_policy(self.policy)
        if any((a[0], a[2]) >= (b[0], b[1]) for a, b in pairwise(self.states)):
            raise ValueError("states overlap or are out of order")
        if sum(bits for _, bits in self.classic) > 32:
            raise ValueError("the classic situation takes more than 32 bits")
        if self.cell_count * MAX_MOVES * 2 >= 2**63:
            raise ValueError("the habits' features have too many combinations")
        return self

    def _check_policy(self, policy: PolicySpec) -> None:
        heads = heads_of(self.controller) if self.controller else ()
        if not heads or policy.fields[: -len(heads)] != self.fields:
            raise ValueError("the policy does not fit the fields and the controller")
        _check_indexes("feature", (mask.feature for mask in policy.masks), len(policy.features))
        _check_indexes("head", (mask.head for mask in policy.masks), len(heads))
        if any(len(mask.allowed) != heads[mask.head].size for mask in policy.masks):
            raise ValueError("a mask does not fit its head")
        if policy.program.first_register != first_step_register(len(policy.fields)):
            raise ValueError("the policy's program does not fit its fields")
        _check_indexes("register", (f.slot for f in policy.features), policy.program.register_count)


def _check_indexes(what: str, indexes: Iterable[int], count: int) -> None:
    if not all(0 <= index < count for index in indexes):
        raise ValueError(f"it refers to a {what} that does not exist")
