"""The rival's learned models: what each is indexed by, and how events reinforce them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from sparring.core.agent import BACK, DOWN
from sparring.core.random import Random
from sparring.rival.knowledge import Model
from sparring.rival.matrix import Index, MatrixOfSets, discounted
from sparring.rival.mind import LOG_LENGTH, Choice, Mind
from sparring.rival.ngrams import CERTAIN
from sparring.rival.senses import Senses
from sparring.rival.tactics import Tactic

HURTS, IS_MISSED, MISSES, IS_HURT = 75, 35, -20, -100
"""The slides' ++, +, - and --. A blow counts for more or less than this by its size."""
CHIPS, WARDS_OFF, IS_CHIPPED = 35, 20, -20
"""For damage that leaks through a guard: dealt, taken in a counter, and taken otherwise."""
CEILING = 400
WARY_HURTS, WARY_CEILING = 45, 100
"""Against a player whom it can foresee, safety is worth more than trading blows."""
_FORESEEN = CERTAIN // 2
DISCOUNT = 10
ATTACK_POINTS = 20
MEMORY_SECONDS = 2
"""An older choice gets no credit or blame."""
_UNTOUCHED = MatrixOfSets()


class Models:
    def __init__(self, senses: Senses, tactics: Sequence[Tactic]) -> None:
        self.learning = {"player", "tactics", "attack"}
        """The benchmark turns each off in turn."""
        self._senses = senses
        self.initial: dict[Model, Mapping[str, int]] = {
            "regular": {t.name: t.points for t in tactics if t.kind == "regular"},
            "counter": {t.name: t.points for t in tactics if t.kind == "counter"},
            "attack": dict.fromkeys(senses.strikes, ATTACK_POINTS),
        }
        self._threats: tuple[object, object, dict[str, int]] = None, None, {}

    def threats(self, mind: Mind) -> dict[str, int]:
        """Each attack's likelihood. One from a jump can be seen coming, so it is left out."""
        tree, history = mind.knowledge.player_attacks, mind.history
        if self._threats[0] is not tree or self._threats[1] != history:
            self._threats = (
                tree,
                history,
                {
                    name: tree.threat(history, name)
                    for name, move in self._senses.attacks.items()
                    if not (move.attack and move.attack.height == "jump")
                },
            )
        return self._threats[2]

    def expected(self, mind: Mind) -> str:
        threats = self.threats(mind)
        return max(threats, key=threats.__getitem__) if any(threats.values()) else "nothing"

    def is_wary(self, mind: Mind) -> bool:
        """Never of a projectile, which chips a careful player until time runs out."""
        tree = mind.knowledge.player_attacks
        return any(
            tree.threat(mind.history, name) > _FORESEEN
            for name, move in self._senses.attacks.items()
            if move.role != "projectile"
        )

    def guards_low(self, mind: Mind) -> bool:
        lean = 0
        for name, threat in self.threats(mind).items():
            if attack := self._senses.attacks[name].attack:
                lean += threat * {"low": 1, "either": 0, "high": -1}[attack.guard]
        return lean > 0 and not mind.seen.y

    def guard(self, mind: Mind) -> int:
        is_low = self.guards_low(mind)
        move = self._senses.moves.get("guard_low" if is_low else "guard_high")
        return move.recipe[-1] if move else BACK | DOWN * is_low

    def struggle(self, mind: Mind) -> tuple[int, ...]:
        """A throw is too quick to see, so only one that is expected can be broken."""
        throw = self._senses.moves.get("throw")
        is_held = mind.own.move.stance == "damaged" and mind.hurt_at < mind.frame
        return throw.recipe if throw and is_held and self.expected(mind) == throw.name else ()

    def index(self, mind: Mind, model: Model) -> Index:
        """Few and coarse, as a round has only about ten blows to learn from."""
        if model == "attack":
            is_answer = mind.frame - mind.attacked_at < 2 * self._senses.profile.frame_rate // 3
            return "air" if mind.own.y else "ground", "in answer" if is_answer else "unprovoked"
        band = "far" if mind.distance > self._senses.ranges[-1] else "near"
        stance = mind.seen.move.stance
        if model == "regular" and stance in ("damaged", "dizzy", "invulnerable"):
            return band, "stunned"
        if model == "counter" and (mind.shot_is_coming or mind.seen.y):
            return band, "shot" if mind.shot_is_coming else "jump"
        return band, "any"

    def matrix(self, mind: Mind, model: Model) -> MatrixOfSets:
        return mind.knowledge.matrices.get(model, _UNTOUCHED)

    def produce(self, mind: Mind, model: Model, random: Random, among: Collection[str] = ()) -> str:
        initial, index = self.initial[model], self.index(mind, model)
        options = {name: initial[name] for name in among} or initial
        name = self.matrix(mind, model).produce(index, options, random)
        choice = Choice(model, index, name, mind.frame)
        if model == "attack":
            mind.attacks_log = (choice, *mind.attacks_log[: LOG_LENGTH - 1])
        else:
            mind.tactics_log = (choice, *mind.tactics_log[: LOG_LENGTH - 1])
        return name

    def saw_attack(self, mind: Mind, attack: str, frozen: bool) -> None:
        if not frozen and "player" in self.learning:
            tree = mind.knowledge.player_attacks.learned(mind.history, attack)
            mind.knowledge = replace(mind.knowledge, player_attacks=tree)
        mind.history = (*mind.history[-1:], attack)

    def reinforce(self, mind: Mind, amount: int, frame: int) -> None:
        """For an event on that frame, back through the choices that came before it."""
        matrices, ceiling = dict(mind.knowledge.matrices), CEILING
        if self.is_wary(mind):
            ceiling, amount = (
                WARY_CEILING,
                amount * WARY_HURTS // HURTS if amount > IS_MISSED else amount,
            )
        earliest = frame - MEMORY_SECONDS * self._senses.profile.frame_rate
        for name, log in (("tactics", mind.tactics_log), ("attack", mind.attacks_log)):
            recent = [choice for choice in log if earliest <= choice.frame <= frame]
            amounts = discounted(amount * (name in self.learning), DISCOUNT)
            for (model, index, chosen, _), share in zip(recent, amounts, strict=False):
                matrix = matrices.get(model, _UNTOUCHED)
                matrices[model] = matrix.adjusted(
                    index, self.initial[model], chosen, share, ceiling
                )
        mind.knowledge = replace(mind.knowledge, matrices=matrices)
