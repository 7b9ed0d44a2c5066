"""Sparring's side of the conversation: matches begin and end, and the user chooses who plays."""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO, Protocol

from sparring.bridges.ikemen.bout import Bout
from sparring.bridges.ikemen.characters import commands_of
from sparring.bridges.ikemen.messages import Begin, End, Failure, Member, Tick, answer, parse
from sparring.game.agent import Agent
from sparring.support.errors import SparringError

_NEXT_PLAYER, _NEXT_SLOT = "n", "s"
_FRAMES_SHOWN = 300
_OWN_AI = "the game's AI"


class Roster(Protocol):
    """Who can play a CPU slot. No call may keep the game waiting."""

    def names(self, character: str) -> Sequence[str]: ...

    def usual(self, member: Member) -> str | None:
        """Who plays until the user chooses. None is the game's AI."""

    def start(self, name: str, character: str) -> Future[Agent]: ...


class Session:
    """`people` has a name for each pad. `on_end` gets each match and the side that won it."""

    def __init__(
        self,
        folder: Path,
        roster: Roster,
        people: Sequence[str],
        on_end: Callable[[Bout, int], object],
    ) -> None:
        self._folder, self._roster, self._people, self._on_end = folder, roster, people, on_end
        self.has_heard = self._is_stopped = False
        self._lock = threading.Lock()
        self._bout: Bout | None = None
        self._commands: dict[str, dict[int, str]] = {}
        self._chosen: dict[tuple[int, str], str | None] = {}
        """By slot and character, so a choice holds for later matches."""
        self._coming: dict[int, tuple[str, Future[Agent]]] = {}
        self._failed: set[int] = set()
        self._cursor = self._shown_until = 0

    def converse(self, lines: Iterable[bytes], answers: BinaryIO) -> None:
        """Until the game ends. However it stops, the match under way is handed over."""
        try:
            for line in takewhile(lambda line: line.endswith(b"\n"), lines):
                self.has_heard = True
                try:
                    with self._lock:
                        if self._is_stopped:
                            return
                        reply = self._hear(line)
                except ValueError as error:
                    raise SparringError(f"the mod's message cannot be read ({error})") from error
                if reply:
                    answers.write(reply)
                    answers.flush()
        except OSError:
            pass  # the game has gone
        finally:
            self.stop()

    def stop(self) -> None:
        """Any thread may call this."""
        with self._lock:
            self._is_stopped = True
            self._end(-1)

    def _end(self, winner: int) -> None:
        bout, self._bout = self._bout, None
        if bout:
            self._on_end(bout, winner)

    def _hear(self, line: bytes) -> bytes | None:
        match parse(line):
            case Tick() as tick:
                return self._tick(self._bout, tick) if self._bout else answer({}, [])
            case Begin() as begin:
                self._begin(begin)
            case End(winner):
                self._end(winner)
            case Failure(problem):
                raise SparringError(f"the mod failed in this version of Ikemen GO: {problem}")
        return None

    def _begin(self, begin: Begin) -> None:
        self._end(-1)
        for file in {member.file for member in begin.cast} - self._commands.keys():
            self._commands[file] = commands_of(self._folder / file)
        people = {member.slot: self._person(member.pad) for member in begin.cast if member.pad}
        commands = {member.slot: self._commands[member.file] for member in begin.cast}
        self._bout = bout = Bout(begin, people, commands)
        self._coming, self._failed, self._cursor, self._shown_until = {}, set(), 0, _FRAMES_SHOWN
        for member in self._open_slots(bout):
            self._choose(bout, member, self._player(member))

    def _person(self, pad: int) -> str:
        return self._people[pad - 1] if pad <= len(self._people) else f"Player {pad}"

    def _open_slots(self, bout: Bout) -> list[Member]:
        cpus = (member for member in bout.begin.cast if not member.pad)
        return [m for m in cpus if bout.begin.has_spare_pad and self._roster.names(m.character)]

    def _player(self, member: Member) -> str | None:
        return self._chosen.get((member.slot, member.character), self._roster.usual(member))

    def _choose(self, bout: Bout, member: Member, name: str | None) -> None:
        bout.unseat(member.slot)
        self._coming.pop(member.slot, None)
        self._failed.discard(member.slot)
        if name is not None:
            self._coming[member.slot] = name, self._roster.start(name, member.character)

    def _tick(self, bout: Bout, tick: Tick) -> bytes:
        for key in tick.keys:
            self._press(bout, key)
        for slot, (name, agent) in list(self._coming.items()):
            self._shown_until = max(self._shown_until, bout.frames + _FRAMES_SHOWN // 2)
            if agent.done():
                del self._coming[slot]
                if agent.exception():
                    self._failed.add(slot)
                else:
                    bout.seat(slot, name, agent.result())
        bout.step(tick)
        return answer(bout.pads, self._menu(bout) if bout.frames < self._shown_until else [])

    def _press(self, bout: Bout, key: str) -> None:
        self._shown_until = bout.frames + _FRAMES_SHOWN
        if slots := self._open_slots(bout):
            self._cursor = (self._cursor + (key == _NEXT_SLOT)) % len(slots)
        if slots and key == _NEXT_PLAYER:
            member = slots[self._cursor]
            names, now = [None, *self._roster.names(member.character)], self._player(member)
            name = names[(names.index(now) + 1) % len(names) if now in names else 0]
            self._chosen[member.slot, member.character] = name
            self._choose(bout, member, name)

    def _menu(self, bout: Bout) -> list[str]:
        if not bout.begin.has_spare_pad:
            return ["Sparring is recording.", "For ghosts, add a player in the input options."]
        if not (slots := self._open_slots(bout)):
            has_cpu = len(bout.people) < len(bout.begin.cast)
            return [
                "Sparring is recording.",
                *["No ghost knows the CPU's character yet."] * has_cpu,
            ]
        lines = [
            (">" if at == self._cursor else " ")
            + f" P{member.slot}: {self._player(member) or _OWN_AI}"
            + " (loading)" * (member.slot in self._coming)
            + " (it cannot be loaded)" * (member.slot in self._failed)
            for at, member in enumerate(slots)
        ]
        return [*lines, "F6: who plays" + "   F7: next slot" * (len(slots) > 1)]
