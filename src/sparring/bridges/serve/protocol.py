"""The messages that a game sends, and the lines that it gets back."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sparring.bridges.serve.columns import BadLineError, Columns, expect, shown, whole_number
from sparring.game.controller import Controller
from sparring.game.frame import Frame
from sparring.game.input import Input
from sparring.profiles.profile import Profile
from sparring.support.files import MEGABYTE
from sparring.support.text import fold_words

MAX_LINE = MEGABYTE
MAX_PORT = 8
MAX_PROJECTILES = 256
MAX_NAME = 100
_LAST_FRAME = 10**9
_PORTS = {str(port): port for port in range(1, MAX_PORT + 1)}


@dataclass(frozen=True)
class Start:
    port: int = 1
    stage: str | None = None
    seed: int | None = None
    teams: Mapping[int, int] = field(default_factory=dict)
    names: Mapping[int, str] = field(default_factory=dict)


def decode(line: bytes) -> dict[str, Any]:
    if len(line.rstrip(b"\r\n")) > MAX_LINE:
        raise BadLineError(f"the line is too long: the limit is {MAX_LINE:,} bytes")
    try:
        message: dict[str, Any] = json.loads(line.decode().removeprefix("\ufeff"))
    except UnicodeDecodeError as error:
        raise BadLineError(f"the line is not UTF-8 text, at byte {error.start + 1}") from error
    except json.JSONDecodeError as error:
        raise BadLineError(
            f"the line is not JSON: {error.msg.removesuffix(' at')} at column {error.pos + 1}"
        ) from error
    except (RecursionError, ValueError) as error:
        raise BadLineError("the line is nested too deeply, or has too long a number") from error
    expect(message, dict, "a line", "a JSON object")
    return message


class Protocol:
    """As it is for one game."""

    def __init__(self, profile: Profile, pad: Controller) -> None:
        self._pad, self._columns = pad, Columns(profile, pad)
        self._stages = {fold_words(name): name for name in profile.stages}

    def start(self, given: Any) -> Start:
        settings = _settings(given, "start")
        stage, seed = settings.get("stage"), settings.get("seed")
        if stage is not None:
            stage = self._stages.get(fold_words(_name(stage, "start.stage")), stage)
        return Start(
            whole_number(settings.get("port", 1), "start.port", 1, MAX_PORT),
            stage,
            None if seed is None else whole_number(seed, "start.seed", -(2**63), 2**64 - 1),
            _teams(settings.get("teams", {}), "start.teams"),
            {
                port: _name(name, f"start.names.{port}")
                for port, name in _by_port(settings.get("names", {}), "start.names").items()
            },
        )

    def winner(self, end: Any) -> int | None:
        winner = _settings(end, "end").get("winner")
        return None if winner is None else whole_number(winner, "end.winner", 0, MAX_PORT)

    def number(self, message: Mapping[str, Any]) -> int:
        if "frame" not in message:
            raise BadLineError('a line needs "frame", "start" or "end"')
        return whole_number(message["frame"], "frame", -_LAST_FRAME, _LAST_FRAME)

    def frame(self, message: Mapping[str, Any], start: Start) -> Frame:
        if "fighters" not in message:
            raise BadLineError('a frame needs "fighters"')
        fighters = {
            port: self._columns.fighter(values, f"fighters.{port}")
            for port, values in _by_port(message["fighters"], "fighters").items()
        }
        teams, items = message.get("teams"), message.get("projectiles")
        return Frame(
            self.number(message),
            fighters,
            start.port,
            start.stage,
            start.teams if teams is None else _teams(teams, "teams"),
            None if items is None else self._projectiles(items),
        )

    def inputs(self, message: Mapping[str, Any], frame: Frame) -> dict[int, Input]:
        """Those of the other fighters, as far as the message has them."""
        inputs = {
            port: self._columns.input(message["fighters"][str(port)], f"fighters.{port}")
            for port in frame.fighters
            if port != frame.port
        }
        return {port: pressed for port, pressed in inputs.items() if pressed is not None}

    def reply(self, number: int, pressed: Input) -> dict[str, Any]:
        return {"frame": number, **pressed.axes, "buttons": self._pad.down(pressed)}

    def _projectiles(self, given: Any) -> list[dict[str, Any]]:
        if given == {}:  # Lua's encoders cannot tell an empty list from an empty object
            return []
        if len(expect(given, list, "projectiles", "a list")) > MAX_PROJECTILES:
            raise BadLineError(f"too many projectiles: the limit is {MAX_PROJECTILES}")
        return [self._columns.projectile(item, f"projectiles[{n}]") for n, item in enumerate(given)]


def _settings(given: Any, place: str) -> dict[str, Any]:
    """Without those that are null."""
    if given is None or given is True or given == []:
        return {}
    settings = expect(given, dict, place, "an object")
    return {key: value for key, value in settings.items() if value is not None}


def _by_port(given: Any, place: str) -> dict[int, Any]:
    """Without the ports that are null."""
    expect(given, dict, place, 'an object with ports as keys, such as {"1": ...}')
    if unknown := [key for key in given if key not in _PORTS]:
        raise BadLineError(
            f'{place} has the key {shown(unknown[0])}; ports go from "1" to "{MAX_PORT}"'
        )
    return {_PORTS[key]: given[key] for key in sorted(given) if given[key] is not None}


def _teams(given: Any, place: str) -> dict[int, int]:
    return {
        port: whole_number(team, f"{place}.{port}", 0, 255)
        for port, team in _by_port(given, place).items()
    }


def _name(given: Any, place: str) -> str:
    name: str = expect(given, str, place, "a name")
    if not 0 < len(name) <= MAX_NAME or any("\ud800" <= char <= "\udfff" for char in name):
        raise BadLineError(f"{place} must be text of 1 to {MAX_NAME} characters")
    return name
