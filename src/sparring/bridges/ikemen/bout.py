"""One match: the mod's readings become frames, which ghosts answer and a recording keeps."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from sparring.bridges.ikemen.hands import Hands
from sparring.bridges.ikemen.messages import Begin, Reading, Tick
from sparring.bridges.ikemen.states import KNOCKED_OUT, Follower
from sparring.formats.match_file import MAX_FRAMES
from sparring.game.agent import Agent
from sparring.game.frame import Frame
from sparring.game.layout import number_of
from sparring.game.recorder import Recorder
from sparring.game.recording import Recording

GAME = "ikemen"
_MOST_SKIPPED = 4


class Bout:
    """`people` has a name for each slot that a person plays."""

    def __init__(
        self, begin: Begin, people: Mapping[int, str], commands: Mapping[int, Mapping[int, str]]
    ) -> None:
        self.begin, self.people, self.commands = begin, people, commands
        self.followers = {
            each.slot: Follower(number_of(each.character), commands.get(each.slot, {}))
            for each in begin.cast
        }
        self.frames = self.frames_fought = 0
        self._sides = {member.slot: member.side for member in begin.cast}
        self._teams = self._sides if len(begin.cast) > 2 else {}
        self._seats: dict[int, tuple[str, Agent, Hands]] = {}
        self._played = {slot: Counter[str | None]() for slot in self._sides}
        self._recorder, self._date = Recorder(), datetime.now().astimezone()

    def seat(self, slot: int, name: str, agent: Agent) -> None:
        self._seats[slot] = name, agent, Hands()

    def unseat(self, slot: int) -> None:
        self._seats.pop(slot, None)

    @property
    def pads(self) -> dict[int, int]:
        return {slot: hands.given for slot, (_, _, hands) in self._seats.items()}

    def step(self, tick: Tick) -> None:
        """A game that is sped up hides some frames, so the one that it shows stands for them."""
        readings = dict(zip(self._sides, tick.readings, strict=True))
        for _ in range(min(tick.frames, _MOST_SKIPPED)):
            frame = self._frame(tick, readings)
            held = {slot: int(readings[slot].pad) for slot in self.people}
            for slot, (_, agent, hands) in self._seats.items():
                held[slot] = hands.shown
                wanted = agent.act(frame.seen_by(slot)) if slot in frame.fighters else 0
                hands.give(wanted * tick.is_fighting, bool(readings[slot].is_stuck))
            for slot, played in self._played.items():
                played[self._seats[slot][0] if slot in self._seats else None] += tick.is_fighting
            if self.frames < MAX_FRAMES:
                self._recorder.add(frame, held)
            self.frames += 1
            self.frames_fought += tick.is_fighting

    def _frame(self, tick: Tick, readings: Mapping[int, Reading]) -> Frame:
        standing = {self._sides[slot] for slot, each in readings.items() if each.health > 0}
        shared = {"round": tick.round, "fighting": int(tick.is_fighting)}
        fighters = {
            slot: self.followers[slot].fields(each) | shared
            for slot, each in readings.items()
            # One who has fallen stays on the floor while their partner fights on.
            if not (
                each.is_benched or (each.number == KNOCKED_OUT and self._sides[slot] in standing)
            )
        }
        return Frame(self.frames, fighters, stage=self.begin.stage or None, teams=self._teams)

    def recording(self, winning_side: int) -> Recording:
        """A slot that changed hands has the name of whoever played it most."""
        names = {slot: played.most_common(1)[0][0] for slot, played in self._played.items()}
        whole = self._recorder.recording(
            f"{self._date:%Y-%m-%d %H.%M.%S}.match",
            {member.slot: member.character for member in self.begin.cast},
            {**names, **self.people},
            game=GAME,
            seed=0,
            date=self._date.isoformat(timespec="seconds"),
            winner=None if winning_side < 0 else winning_side,  # a side's first slot has its number
        )
        fighters = (replace(each, cpu=each.port not in self.people) for each in whole.fighters)
        return replace(whole, fighters=tuple(fighters))
