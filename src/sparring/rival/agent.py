"""The rival: the strategic layer picks a set, the tactical one a tactic, and steps run that."""

from collections.abc import Sequence
from dataclasses import replace

from sparring.game.agent import FORWARD, Panel, turned
from sparring.game.frame import Frame
from sparring.profiles.profile import Profile
from sparring.rival import difficulty as levels
from sparring.rival import strategy
from sparring.rival.commitment import follow
from sparring.rival.findings import Finding, findings
from sparring.rival.footing import Footing
from sparring.rival.knowledge import Knowledge, add_to_file
from sparring.rival.models import Models
from sparring.rival.moment import RivalMoment
from sparring.rival.overlay import explain
from sparring.rival.perception import anticipate_shot, look
from sparring.rival.rewards import feel
from sparring.rival.senses import Body, Senses
from sparring.rival.state import State
from sparring.rival.tactics import REPERTOIRE, parse_tactics, read_tactics
from sparring.situations.watcher import Watcher, facing_of
from sparring.support.compiled import Ints
from sparring.support.errors import SparringError
from sparring.support.files import AnyPath
from sparring.support.random import Random

_LONGEST_STEP = 10
"""Seconds, so that no step can stall it."""
_REQUEST_WAIT = 8
"""Sixtieths of a second to wait for a move that it has pressed, before it goes on without."""
_FORETHOUGHT = 6
"""Sixtieths of a second of its pause that pass while it is still stunned."""


class Rival:
    name = "Rival"

    def __init__(
        self,
        profile: Profile,
        knowledge: Knowledge | None = None,
        difficulty: levels.Difficulty = "normal",
        source: AnyPath = REPERTOIRE,
    ) -> None:
        """Errors in the knowledge, or in the tactics that it holds, name the file `source`."""
        self._knowledge = self._stored = knowledge = knowledge or Knowledge(profile.name)
        if knowledge.game != profile.name:
            raise SparringError(f"{source} is a rival for {knowledge.game}, not for {profile.name}")
        self.difficulty, self.frozen = difficulty, False
        self.profile, self._senses = profile, Senses(profile)
        text = read_tactics(REPERTOIRE) if knowledge.tactics is None else knowledge.tactics
        self.models = Models(self._senses, parse_tactics(text, source, self._senses.moves))
        self._watcher = Watcher(profile)
        self._footing = Footing.of(profile)
        self._state: State | None = None
        self.reset(0)

    @property
    def knowledge(self) -> Knowledge:
        return self._state.knowledge if self._state else self._knowledge

    @property
    def expected_attack(self) -> str:
        return self.models.expected(self._state) if self._state else "nothing"

    def findings(self) -> list[Finding]:
        return findings(self.knowledge, self._senses, self.models)

    def remember(self, path: AnyPath) -> None:
        """After a match, add what it has learned to its file, and take up what others added."""
        self._knowledge = self._stored = add_to_file(self.knowledge, self._stored, path)
        self._state = None

    def __reduce__(self) -> tuple[object, ...]:
        """A copy for another process is made afresh, as compiled code cannot be sent."""
        return (
            Rival,
            (self.profile, self.knowledge, self.difficulty),
            {"frozen": self.frozen},
        )

    def reset(self, seed: int) -> None:
        """Begin a match, knowing all that it has learned."""
        self._knowledge, self._state, self._random = self.knowledge, None, Random(seed)
        self._watcher.reset()

    def snapshot(self) -> tuple[int, State | None, Ints]:
        return self._random.state, self._state and self._state.copied(), self._watcher.snapshot()

    def restore(self, snapshot: tuple[int, State | None, Ints]) -> None:
        self._random.state, self._state = snapshot[0], snapshot[1] and snapshot[1].copied()
        self._watcher.restore(snapshot[2])

    def explain(self) -> Sequence[Panel]:
        return explain(self._state, self._senses, self.models) if self._state else ()

    def act(self, frame: Frame) -> int:
        if self._footing is None:
            return self._fight(frame, None)
        situation = self._watcher.see(frame)
        return self._footing.steer(situation, self._fight(frame, situation))

    def _fight(self, frame: Frame, situation: Ints | None) -> int:
        senses, state, fighter, opponent = self._senses, self._state, frame.own, frame.opponent
        if not opponent:
            return 0
        is_fighting = fighter.get("fighting")
        if is_fighting is None:
            situation = self._watcher.see(frame) if situation is None else situation
            is_fighting = situation.item(senses.play.active) > 0
        if not (is_fighting or (state and state.frame)):
            return 0
        own, player = senses.body(fighter), senses.body(opponent)
        if not (state and state.frame):
            state = self._state = State.at_start(self.knowledge, own, player)
        state.frame += 1
        skill = self._skill(state)
        self._perceive(state, own, player, senses.frames(skill.reaction))
        if not is_fighting:
            self._end_round(state)
            return 0
        facing = facing_of(frame)
        if own.move.kind == "forced" and own.move.stance in ("damaged", "dizzy", "invulnerable"):
            state.execution.tactic, state.execution.requested = None, ""
            if state.posture.since == state.frame:
                state.execution.inputs = self.models.throw_break(state, self._random, skill.slips)
        elif self._must_turn(state, facing, senses.frames(skill.reaction)):
            return turned(FORWARD, -facing)
        elif own.is_free and not (own.y or state.execution.requested or state.is_finishing):
            self._choose(state, skill)
        return turned(self._operate(state), facing)

    def _skill(self, state: State) -> levels.Skill:
        if self.difficulty != "even":
            return levels.skill_of(levels.HANDICAPS[self.difficulty])
        return levels.skill_of(state.knowledge.handicap + levels.LEAD_STEP * state.lead // 100)

    def _perceive(self, state: State, own: Body, player: Body, reaction: int) -> None:
        events, before = [*feel(state, own, player)], state.perception.seen
        look(state, self._senses, player, reaction)
        events += follow(
            state, self._senses, before, not self.frozen and "timing" in self.models.learning
        )
        if state.perception.seen.is_attacking and self.models.suspects_shot(state):
            anticipate_shot(state, self._senses)
        for event in events:
            if event.attack:
                self.models.saw_attack(state, event.attack, event.occasion, self.frozen)
            if event.amount and not self.frozen:
                self.models.reinforce(state, event.amount, event.frame)

    def _must_turn(self, state: State, facing: int, reaction: int) -> bool:
        """In a game that does not turn fighters to face each other, it turns round itself."""
        posture = state.posture
        is_away = posture.body.is_free and (state.perception.seen.x - posture.body.x) * facing < 0
        posture.turned_away_for = (posture.turned_away_for + 1) * is_away
        return posture.turned_away_for > reaction

    def _end_round(self, state: State) -> None:
        known, own, player = state.knowledge, state.posture.body, state.perception.delay_line[-1]
        if not self.frozen:
            is_knock_out = min(own.vitality, player.vitality) == 0
            has_won = own.vitality > 0 if is_knock_out else state.lead > 0
            step = levels.ROUND_STEP * (self.difficulty == "even") * (1 if has_won else -1)
            known = replace(
                known,
                handicap=levels.within_limits(known.handicap + step),
                rounds=known.rounds + 1,
                typical_blow=state.typical_blow,
                form=state.form_after(has_won),
            )
        self._state = State.at_start(known, own, player)

    def _choose(self, state: State, skill: levels.Skill) -> None:
        """Draw a tactic if it has none, or if a new threat or opening cuts that one short."""
        senses, execution, random = self._senses, state.execution, self._random
        is_exposed = self.models.is_exposed(state)
        trigger = strategy.trigger(state, senses, is_exposed)
        is_new = trigger is not None and trigger != execution.trigger
        execution.trigger = trigger
        if not is_new and (execution.tactic or execution.inputs):
            return
        now = strategy.situation(state, senses, is_exposed)
        if not self.models.tactics[now.cue]:  # a user's tactics may have none for this
            now = now._replace(cue="neutral")
            if execution.tactic or execution.inputs or not self.models.tactics[now.cue]:
                return
        if not self.frozen:
            self.models.end_tactic(state, now)
        pause = senses.frames(random.next() % (skill.hesitation + 1))
        previous = state.posture.previous
        if previous and previous.move.kind == "forced" and state.posture.since == state.frame:
            pause -= senses.frames(_FORETHOUGHT)
        execution.step, execution.step_from, execution.has_attacked = 0, state.frame, False
        execution.own_x, execution.player_x = state.posture.body.x, state.perception.seen.x
        if random.next() % 100 < skill.slips:
            self.models.slip(state)
            execution.tactic, execution.inputs = None, (0,) * pause
            self._press(state, list(senses.strikes)[random.next() % len(senses.strikes)])
        else:
            # A high guard walks backward, which would waste an opening.
            execution.inputs = (self.models.guard(state, is_low=now.cue == "opening"),) * pause
            name = self.models.draw_tactic(state, now, random, self.frozen)
            execution.tactic = self.models.repertoire[name]

    def _operate(self, state: State) -> int:
        """The operational layer: the input for this frame, as if facing right."""
        execution, posture = state.execution, state.posture
        if execution.requested and not execution.inputs:
            execution.wait_left -= 1
            has_begun = posture.since > execution.step_from and posture.body.move.is_commanded
            if not has_begun and execution.wait_left > 0:
                return 0
            execution.requested, execution.step_from = "", state.frame
        while execution.tactic and not execution.inputs:
            if execution.step == len(execution.tactic.steps):
                execution.tactic = None
                break
            step = execution.tactic.steps[execution.step]
            now = RivalMoment(state, self._senses, self.models, self._random, self.frozen)
            order = step.kind.function(now, *step.arguments)
            if isinstance(order, int) and now.seconds < _LONGEST_STEP:
                return order
            execution.step, execution.step_from = execution.step + 1, state.frame
            if isinstance(order, str):
                self._press(state, order)
        if not execution.inputs:
            return self.models.guard(state)
        bits, execution.inputs = execution.inputs[0], execution.inputs[1:]
        return bits

    def _press(self, state: State, name: str) -> None:
        if name not in self._senses.moves:
            raise SparringError(f"a step asked for {name!r}, which is not a move with a recipe")
        move, execution = self._senses.moves[name], state.execution
        execution.inputs += move.recipe
        execution.requested, execution.step_from = name, state.frame
        execution.wait_left = self._senses.frames(_REQUEST_WAIT)
        execution.has_attacked |= move.stance == "attacking"
