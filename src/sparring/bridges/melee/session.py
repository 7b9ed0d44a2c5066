"""Agents through Melee's menus and its games, until Dolphin is closed."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sparring.bridges.melee.dolphin import Dolphin
from sparring.bridges.melee.errors import SessionOverError
from sparring.bridges.melee.event_reader import EventReader
from sparring.bridges.melee.input_audit import InputAudit
from sparring.bridges.melee.menus import STUCK, Menus
from sparring.bridges.melee.pad import Pad
from sparring.bridges.melee.pipes import DOLPHIN_WAITS
from sparring.bridges.melee.replay_writer import ReplayWriter
from sparring.formats.slippi.names import character_name
from sparring.game.agent import Agent
from sparring.game.controller import Controller
from sparring.game.frame import Frame
from sparring.support.errors import FileError
from sparring.support.listener import Listener
from sparring.support.random import Random
from sparring.support.text import in_words

_NUDGE_SECONDS, _PAUSE_SECONDS, _SILENCE_SECONDS = 0.25, 1.5, 20
_STRETCH, _TOO_MANY = 300, 30
"""The player is told once so many inputs are late or wrong, within a stretch of frames."""
_CHECK = "`sparring melee --check` can say why"


@dataclass(frozen=True)
class Seat:
    port: int
    agent: Agent
    name: str
    character: str


class Session:
    def __init__(
        self,
        dolphin: Dolphin,
        seats: Sequence[Seat],
        controller: Controller,
        listener: Listener,
        stage: str | None = None,
        seed: int = 0,
        games: int | None = None,
        replays: Path | None = None,
    ) -> None:
        self.frames = self.games = 0
        self.events = EventReader()
        self.menus = Menus({seat.port: seat.character for seat in seats}, stage)
        self.audits = [InputAudit(controller, dolphin.delay) for _ in seats]
        self._dolphin, self._seats, self._controller = dolphin, seats, controller
        self._listener, self._random = listener, Random(seed)
        self._most_games, self._replays = games, replays
        self._pads = [Pad(seat.port) for seat in seats]
        self._replay: ReplayWriter | None = None
        self._last_heard, self._has_told_of_silence = time.monotonic(), False
        self._warned, self._earlier_faults = set[str](), (0, 0)

    @property
    def late(self) -> int:
        return sum(audit.late for audit in self.audits)

    @property
    def wrong(self) -> int:
        return sum(audit.wrong for audit in self.audits)

    def run(self) -> None:
        try:
            with suppress(SessionOverError):
                while True:
                    self.step()
        finally:
            self._save_replay()

    def step(self) -> None:
        """Take all that Dolphin has sent. It may not have waited, so answer only the newest."""
        newest: Frame | bytes | None = None
        is_silent, wants_input = True, False
        for data, is_in_game in self._dolphin.receive():
            is_silent = False
            if is_in_game:
                wants_input |= self.events.read(data)
                newest = self._follow_game()
            else:  # a menu, or the tail of a game that has ended
                wants_input, newest = True, data if self.events.read_menu(data) else None
        if is_silent:
            self._bear_silence()
            return
        self._last_heard, self._has_told_of_silence = time.monotonic(), False
        if isinstance(newest, Frame):
            self._play(newest)
        elif newest:
            self.menus.navigate(newest, self._pads)
            if self.menus.is_stuck:
                self._warn_once(STUCK)
        if wants_input:
            self._dolphin.send(self._pads)

    def _follow_game(self) -> Frame | None:
        """The frame that has just ended, if it needs an answer."""
        if frame := self.events.take_frame():
            if self.events.games_begun > self.games:
                self._begin_game(frame)
            self._see(frame)
        if not self.events.is_in_game:
            self._save_replay()
            if self.events.games_ended == self._most_games:
                raise SessionOverError
            for pad in self._pads:
                pad.release_all()
            return None
        return frame

    def _begin_game(self, frame: Frame) -> None:
        self.games += 1
        self._replay = ReplayWriter({seat.port: seat.name for seat in self._seats})
        self._listener.note(f"Game {self.games}, on {in_words(frame.stage or '')}")
        for seat, audit in zip(self._seats, self.audits, strict=True):
            seat.agent.reset(self._random.next())
            audit.begin_game()
            if seat.port not in frame.fighters:
                self._listener.warn(f"{seat.name} is not in this game: port {seat.port} is empty")
            elif (
                found := character_name(frame.fighters[seat.port]["character"])
            ) != seat.character:
                self._listener.warn(
                    f"{seat.name} plays {in_words(seat.character)}, but has {in_words(found)}"
                )

    def _see(self, frame: Frame) -> None:
        self.frames += 1
        if self._replay:
            self._replay.see(frame)
        for seat, audit in zip(self._seats, self.audits, strict=True):
            if "buttons" in (recorded := frame.fighters.get(seat.port, {})):
                audit.check(frame.number, recorded)
        late, wrong = self._earlier_faults
        if self.wrong - wrong >= _TOO_MANY:
            self._warn_once(f"the game is not recording the inputs that the ghost sends. {_CHECK}")
        if self.late - late >= _TOO_MANY:
            self._warn_once(f"many of the ghost's inputs are late, so it plays worse. {_CHECK}")
        if self.frames % _STRETCH == 0:
            self._earlier_faults = self.late, self.wrong

    def _play(self, frame: Frame) -> None:
        for seat, pad, audit in zip(self._seats, self._pads, self.audits, strict=True):
            if seat.port in frame.fighters:
                pressed = seat.agent.act(frame.seen_by(seat.port))
                pad.hold(self._controller, pressed)
                audit.send(frame.number, pressed)

    def _bear_silence(self) -> None:
        seconds, is_in_game = time.monotonic() - self._last_heard, self.events.is_in_game
        # A paused Sudden Death asks for input on every frame, though it sends nothing.
        if DOLPHIN_WAITS and self.events.is_sudden_death and seconds > _NUDGE_SECONDS:
            self._dolphin.send(self._pads)
        patience = _PAUSE_SECONDS if is_in_game else _SILENCE_SECONDS
        if seconds > patience and not self._has_told_of_silence:
            self._has_told_of_silence = True
            self._listener.note(
                "The game is paused. Play goes on when it does."
                if is_in_game
                else "Nothing is coming from Dolphin. Is Melee running in it?"
            )

    def _save_replay(self) -> None:
        replay, self._replay = self._replay, None
        if replay and self._replays:
            try:
                replay.save(self._replays, self.events.of_game)
            except FileError as error:
                self._listener.warn(f"this game's replay is lost: {error}")

    def _warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._listener.warn(message)
