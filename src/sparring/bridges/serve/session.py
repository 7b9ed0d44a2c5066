"""One agent, answering a game's lines."""

import json
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sparring.bridges.serve.checks import Checks
from sparring.bridges.serve.columns import BadLineError
from sparring.bridges.serve.completion import Completion
from sparring.bridges.serve.log_names import LogNames
from sparring.bridges.serve.match_log import MatchLog
from sparring.bridges.serve.protocol import Protocol, Start, decode
from sparring.game.agent import Agent
from sparring.game.frame import Frame
from sparring.game.input import Input, axes_of
from sparring.profiles.profile import Profile
from sparring.support.listener import Listener


@dataclass
class _Match:
    start: Start
    seed: int
    complete: Completion
    pressed: Input
    """The agent's last answer, which leads to the next frame."""
    number: int | None = None


class Session:
    def __init__(
        self,
        agent: Agent,
        profile: Profile,
        seed: int,
        log: MatchLog | None,
        after_match: Callable[[], None],
        listener: Listener,
    ) -> None:
        assert profile.pad is not None
        self.frames = self.matches = self.errors = 0
        self._agent, self._pad, self._seed, self._log = agent, profile.pad, seed, log
        self._profile, self._protocol = profile, Protocol(profile, profile.pad)
        self._known_bits = sum(profile.pad.bits.values())
        self._start, self._after_match = Start(), after_match
        self._match: _Match | None = None
        self._names = LogNames(profile.log) if profile.log else None
        self._checks, self._listener = Checks(profile), listener

    def answer(self, line: bytes) -> bytes:
        """The line to send back, or nothing."""
        if line.isspace() and line.endswith(b"\n"):
            return b""
        context = {}
        try:
            message = decode(line)
            if self._names:
                message = self._names.translated(message)
            if "fighters" not in message and message.keys() & {"start", "end"}:
                self._between_matches(message)
                return b""
            context["frame"] = self._protocol.number(message)
            reply = self._play(message)
        except BadLineError as error:
            self.errors += 1
            reply = {**context, "error": str(error)}
        return json.dumps(reply).encode() + b"\n"

    def end_match(self, winner: int | None = None) -> None:
        """If it is interrupted, it may be called again."""
        if match := self._match:
            if self._log:
                self._log.save(match.seed, match.start.port, match.start.names, winner)
            self._after_match()
        self._match = None

    def hang_up(self) -> None:
        """The next game to connect starts from the defaults."""
        self._start, self._checks = Start(), Checks(self._profile)
        self.end_match()

    def _between_matches(self, message: dict[str, Any]) -> None:
        winner = self._protocol.winner(message.get("end"))
        if "start" in message:
            self._start = self._protocol.start(message["start"])
        self.end_match(winner)

    def _play(self, message: dict[str, Any]) -> dict[str, Any]:
        frame = self._protocol.frame(message, self._start)
        inputs = self._protocol.inputs(message, frame) if self._log or self._profile.motion else {}
        match = self._match or self._begin(frame)
        inputs[frame.port] = match.pressed
        frame = match.complete(frame, inputs)
        pressed = self._act(frame) if frame.port in frame.fighters else self._whole(0)
        if self._log:
            self._log.add(frame, inputs)
            if self._log.is_full:
                self._log.save(match.seed, match.start.port, match.start.names, None)
        warnings = list(self._checks(frame, message["fighters"], match.number))
        match.pressed, match.number = pressed, frame.number
        self.frames += 1
        reply = self._protocol.reply(frame.number, pressed)
        for warning in warnings:
            self._listener.warn(f"frame {frame.number}: {warning}")
        return reply | {"warning": ". ".join(warnings)} if warnings else reply

    def _begin(self, frame: Frame) -> _Match:
        """On the first frame, so that a `start` that is sent twice costs nothing."""
        if frame.port not in frame.fighters:
            raise BadLineError(
                f"the agent's port, {frame.port}, is not among the fighters; "
                'choose it with {"start": {"port": N}}'
            )
        seed = self._seed + self.matches if self._start.seed is None else self._start.seed
        self._agent.reset(seed)
        self._match = _Match(self._start, seed, Completion(self._profile), self._whole(0))
        self.matches += 1
        return self._match

    def _act(self, frame: Frame) -> Input:
        try:
            return self._whole(self._agent.act(frame))
        except KeyError as error:
            raise BadLineError(f"this agent needs {error}, which the frame lacks") from error
        except Exception as error:  # a user's own agent may raise anything
            raise BadLineError(f"the agent failed: {type(error).__name__}: {error}") from error

    def _whole(self, answer: int) -> Input:
        """With every axis of the game's controller, and nothing that it lacks."""
        positions = axes_of(answer)
        axes = {axis.name: float(positions.get(axis.name, 0)) for axis in self._pad.axes}
        if not all(-1 <= position <= 1 for position in axes.values()):
            raise ValueError(f"an axis goes from -1 to 1, not as in {axes}")
        return Input(operator.index(answer) & self._known_bits, axes)
