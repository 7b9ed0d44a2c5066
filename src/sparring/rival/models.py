"""The rival's learned models: how each is consulted, and how events reinforce it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from sparring.game.agent import BACK, DOWN
from sparring.rival.commitment import WAKING, occasion_of, startup_key
from sparring.rival.knowledge import Knowledge, Model
from sparring.rival.matrix import Index, MatrixOfSets, discounted
from sparring.rival.ngrams import CERTAIN, NgramTree
from sparring.rival.rewards import cautious
from sparring.rival.senses import BANDS, Senses
from sparring.rival.state import LOG_LENGTH, NEVER, Choice, State
from sparring.rival.strategy import Situation, is_down, is_long_opening, opening_left
from sparring.rival.tactics import CUES, Tactic
from sparring.support.random import Random

DISCOUNT = 25
"""The percentage of a reward that passes back to the tactic before."""
ATTACK_POINTS = 20
SLIP = "a slip"
_HORIZON = 240
"""Sixtieths of a second after which what comes next is no longer put down to a tactic."""
_IDLING = 12
"""The cost of a second without attacking while it does not lead, as it would lose on time."""
_CLOSING = 120
"""For each kicking range of ground gained while it trails. It must outweigh a leaking guard."""
_IN_ANSWER = 40
_READINESS = 3
"""It is always ready to break the throw of a player who makes one attack in this many a throw."""
_OCCASION_POINTS = 16
"""An occasion's tree sees only some of the attacks, so it must forget after fewer."""
_UNTOUCHED, _NO_ATTACKS = MatrixOfSets(), NgramTree()


class Forecast(NamedTuple):
    threats: dict[str, int]
    """The likelihood of each attack from the ground, in parts of CERTAIN."""
    is_low: bool
    danger_zone: int
    """The distance within which the player will probably attack, or 0 if it cannot tell."""


class Models:
    def __init__(self, senses: Senses, tactics: Sequence[Tactic]) -> None:
        self.learning = {"player", "timing", "tactics", "attack"}
        """The benchmark turns each off in turn."""
        self._senses = senses
        self.repertoire = {tactic.name: tactic for tactic in tactics}
        self.tactics: dict[str, dict[str, int]] = {
            cue: {
                tactic.name: tactic.points
                for tactic in tactics
                if tactic.kind == Situation(cue, 0).kind and cue in (tactic.cues or CUES)
            }
            for cue in CUES
        }
        """The members of each cue's sets, with their initial points."""
        self._grounded = {
            name: {"low": 1, "either": 0, "high": -1}[move.attack.guard] if move.attack else 0
            for name, move in senses.attacks.items()
            if not (move.attack and move.attack.height == "jump")
        }
        """The attacks that cannot be seen coming, with 1 if guarded low and -1 if high."""
        self._forecasts: tuple[object, dict[object, Forecast]] = None, {}
        """A cache, for one state of the player attack model."""

    # The player attack model

    def threats(self, state: State) -> dict[str, int]:
        return self._forecast(state).threats

    def _forecast(self, state: State) -> Forecast:
        known, view, held = state.knowledge, state.perception, state.commitment
        if view.seen.is_attacking and not held.is_recognised and held.occasion:
            occasion = held.occasion
        else:
            occasion = WAKING if view.seen.move.stance == "invulnerable" else occasion_of(state)
        if self._forecasts[0] is not known.player_attacks:
            self._forecasts = known.player_attacks, {}
        cache, key = self._forecasts[1], (state.logs.history, occasion)
        if key not in cache:
            cache[key] = self._foresee(known, *key)
        return cache[key]

    def _foresee(self, known: Knowledge, history: Sequence[str], occasion: str) -> Forecast:
        """The occasion's own tree counts for more as it fills."""
        here = known.attacks_by_occasion.get(occasion, _NO_ATTACKS)
        trust = min(sum(here.children.get((), {}).values()), 6)
        overall, local = known.player_attacks.threats(history), here.threats(history)
        odds = {
            name: (2 * overall.get(name, 0) + trust * local.get(name, 0)) // (2 + trust)
            for name in self._senses.attacks
        }
        likeliest = max(odds, key=odds.__getitem__)
        return Forecast(
            {name: odds[name] for name in self._grounded},
            sum(odds[name] * lean for name, lean in self._grounded.items()) > 0,
            self._reach(likeliest) if odds[likeliest] > CERTAIN // 2 else 0,
        )

    def _reach(self, name: str) -> int:
        """With room for the steps that the player may have taken unseen."""
        move, ranges = self._senses.attacks[name], self._senses.ranges
        if move.role == "projectile":
            return 0  # it can be seen coming, and waiting for it loses on time
        if move.attack and move.attack.height == "jump":
            return ranges[2]
        return ((move.attack and move.attack.reach) or ranges[1]) * 13 // 10

    def is_exposed(self, state: State) -> bool:
        """Whether it is within reach of an attack that it foresees, and the player can make it."""
        view = state.perception
        if view.distance >= self._forecast(state).danger_zone:
            return False
        return not (is_down(state) or view.seen.move.stance == "dizzy" or opening_left(state) > 0)

    def expected(self, state: State) -> str:
        threats = self.threats(state)
        return max(threats, key=threats.__getitem__) if any(threats.values()) else "nothing"

    def suspects_shot(self, state: State) -> bool:
        """Low odds are enough, as it costs little to guard one that does not come."""
        shot = self._senses.moves.get("projectile")
        return shot is not None and self.threats(state).get(shot.name, 0) > CERTAIN // 4

    def is_sure(self, state: State) -> bool:
        return max(self.threats(state).values(), default=0) > CERTAIN // 2

    def guards_low(self, state: State) -> bool:
        """Against whatever would strike first, or else against the likelier height."""
        view, shot = state.perception, self._senses.moves.get("projectile")
        due = self._strikes_due(state)
        if shot and shot.attack:
            is_low = shot.attack.guard == "low" or not view.is_airborne
            if view.shot_arrives_in is not None:
                due.append((view.shot_arrives_in, is_low))
            elif state.commitment.is_winding_up and not due and self.threats(state).get(shot.name):
                return is_low  # it is too late for all else
        return min(due)[1] if due else not view.is_airborne and self._forecast(state).is_low

    def _strikes_due(self, state: State) -> list[tuple[int, bool]]:
        """For each attack that a wind-up may still be: frames until it strikes, and if it is low.

        So it guards against a quick attack and then a slow one, as in a person's fuzzy guard.
        """
        held, known = state.commitment, state.knowledge.durations
        if not held.is_winding_up:
            return []
        due = (
            (held.since + known.get(startup_key(name), NEVER) - state.frame, lean > 0)
            for name, lean in self._grounded.items()
            if lean and self.threats(state)[name]
        )
        return [strike for strike in due if strike[0] >= 0]

    def guard(self, state: State, is_low: bool = False) -> int:
        is_low = is_low or self.guards_low(state)
        move = self._senses.moves.get("guard_low" if is_low else "guard_high")
        return move.recipe[-1] if move else BACK | DOWN * is_low

    def throw_break(self, state: State, random: Random, slips: int) -> tuple[int, ...]:
        """A throw is too quick to see, so it breaks one only as often as it expects one."""
        throw, shot = (self._senses.moves.get(role) for role in ("throw", "projectile"))
        is_held = state.posture.body.move.stance == "damaged"
        if not (throw and is_held and state.contacts.hurt_at < state.frame):
            return ()
        threats = self.threats(state)
        up_close = sum(odds for name, odds in threats.items() if not shot or name != shot.name)
        percent = min(_READINESS * 100 * threats.get(throw.name, 0) // max(up_close, 1), 100)
        return throw.recipe if random.next() % 100 < percent * (100 - slips) // 100 else ()

    def saw_attack(self, state: State, attack: str, occasion: str, frozen: bool) -> None:
        known, history = state.knowledge, state.logs.history
        if not frozen and "player" in self.learning:
            trees = known.attacks_by_occasion
            here = trees.get(occasion, _NO_ATTACKS).learned(history, attack, _OCCASION_POINTS)
            state.knowledge = replace(
                known,
                player_attacks=known.player_attacks.learned(history, attack),
                attacks_by_occasion={**trees, occasion: here},
            )
        state.logs.history = (*history[-1:], attack)

    # The tactics models and the NPC attack model

    def matrix(self, state: State, model: Model) -> MatrixOfSets:
        return state.knowledge.matrices.get(model, _UNTOUCHED)

    def points(
        self, state: State, model: Model, indices: Sequence[Index], initial: Mapping[str, int]
    ) -> dict[str, int]:
        return self.matrix(state, model).points(indices, initial, not state.is_well_ahead)

    def attack_indices(self, state: State, in_the_air: bool) -> tuple[Index, Index]:
        senses = self._senses
        is_answer = state.frame - state.contacts.attacked_at < senses.frames(_IN_ANSWER)
        occasion = coarse = "in answer" if is_answer else "unprovoked"
        if is_long_opening(state, senses):
            occasion = coarse = "long opening"
        elif opening_left(state) > 0:
            occasion = "short opening"
        if in_the_air:
            return ("air", coarse), ("falling", occasion)
        return ("ground", coarse), (f"{BANDS[state.perception.band]} range", occasion)

    def draw_tactic(self, state: State, now: Situation, random: Random, frozen: bool) -> str:
        learns = not frozen and "tactics" in self.learning
        choice = self._draw(state, now.kind, now.indices, self.tactics[now.cue], random, learns)
        state.logs.tactics = (choice, *state.logs.tactics[: LOG_LENGTH - 1])
        return choice.name

    def draw_attack(self, state: State, among: Sequence[str], random: Random, frozen: bool) -> str:
        indices = self.attack_indices(state, state.posture.body.y > 0)
        initial = dict.fromkeys(among, ATTACK_POINTS)
        learns = not frozen and "attack" in self.learning
        choice = self._draw(state, "attack", indices, initial, random, learns)
        state.logs.attacks = (choice, *state.logs.attacks[: LOG_LENGTH - 1])
        return choice.name

    def slip(self, state: State) -> None:
        """A slip is logged in no set, so that what comes of it is not put down to a tactic."""
        choice = Choice("regular", (), SLIP, state.frame)
        state.logs.tactics = (choice, *state.logs.tactics[: LOG_LENGTH - 1])

    def _draw(
        self,
        state: State,
        model: Model,
        indices: tuple[Index, ...],
        initial: Mapping[str, int],
        random: Random,
        learns: bool,
    ) -> Choice:
        points = self.points(state, model, indices, initial)
        name = list(points)[random.choose(list(points.values()))]
        if learns:
            tried = self.matrix(state, model).tried(indices, name)
            matrices = {**state.knowledge.matrices, model: tried}
            state.knowledge = replace(state.knowledge, matrices=matrices)
        return Choice(model, indices, name, state.frame)

    def end_tactic(self, state: State, following: Situation) -> None:
        """Reward a tactic for the situation that it leads to, as in temporal-difference learning.

        Walking through projectiles earns nothing by itself. It pays by getting the rival close.
        """
        if not state.logs.tactics:
            return
        frames, rate = state.frame - state.logs.tactics[0].frame, self._senses.frames(60)
        # The log's discount already passes part of the next tactic's rewards back.
        share = max(95 - DISCOUNT - 100 * frames // self._senses.frames(_HORIZON), 0)
        amount = self.matrix(state, following.kind).value(following.indices) * share // 100
        # Trading projectiles from afar hurts nobody, so it is idling too.
        is_near = BANDS[state.perception.band] not in ("jumping", "far")
        if state.lead <= 0 and not (state.execution.has_attacked and is_near):
            amount -= _IDLING * frames // rate
        if state.lead < 0:
            amount += _CLOSING * self._ground_gained(state) // max(self._senses.ranges[1], 1)
        self._reinforce_tactics(state, amount, state.frame)

    def _ground_gained(self, state: State) -> int:
        """Toward kicking range of where the player stood, as one who flees runs out of room."""
        began, reach = state.execution, self._senses.ranges[1]
        before, after = (abs(x - began.player_x) for x in (began.own_x, state.posture.body.x))
        return max(before, reach) - max(after, reach)

    def reinforce(self, state: State, amount: int, frame: int) -> None:
        """Put an event on that frame down to the choices that came before it."""
        tactic = next((c for c in state.logs.tactics if c.frame <= frame), None)
        if tactic and state.is_well_ahead:
            amount = cautious(amount, state.posture.body, tactic.cue == "foreseen")
        self._reinforce_tactics(state, amount, frame)
        begun = tactic.frame if tactic else 0
        attack = next((c for c in state.logs.attacks if begun <= c.frame <= frame), None)
        if attack and "attack" in self.learning:
            self._adjust(state, [(attack, amount)])

    def _reinforce_tactics(self, state: State, amount: int, frame: int) -> None:
        if "tactics" in self.learning:
            earlier = (choice for choice in state.logs.tactics if choice.frame <= frame)
            self._adjust(state, list(zip(earlier, discounted(amount, DISCOUNT), strict=False)))

    def _adjust(self, state: State, shares: Sequence[tuple[Choice, int]]) -> None:
        matrices = dict(state.knowledge.matrices)
        for (model, indices, name, _), amount in shares:
            matrices[model] = matrices.get(model, _UNTOUCHED).adjusted(indices, name, amount)
        state.knowledge = replace(state.knowledge, matrices=matrices)
