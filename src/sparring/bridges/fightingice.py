"""An agent in FightingICE, through the socket that it opens with --pyftg-mode."""

import socket
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from google.protobuf.message import DecodeError

from sparring.bridges import fightingice_messages as messages
from sparring.bridges.tape import Tape
from sparring.game.agent import FIRST_BUTTON, Agent
from sparring.game.frame import Frame
from sparring.support.errors import SparringError
from sparring.support.random import Random

OUR_NAME = "Sparring"
_JOIN, _RUN_GAME, _MESSAGE = b"\x01", b"\x02", b"\x01"
_KEYS = {"L": 1, "R": 2, "U": 4, "D": 8, **{key: FIRST_BUTTON << n for n, key in enumerate("ABC")}}
_PATIENCE_SECONDS = 120
_REQUESTS, _PAUSE_SECONDS = 60, 0.25
_LONGEST_MESSAGE = 2**24


class LostConnectionError(SparringError):
    pass


@dataclass(frozen=True)
class Entrant:
    address: tuple[str, int]
    port: int
    opponent: str
    characters: Sequence[str]
    games: int


def compete(
    entrant: Entrant, agent: Agent, seed: int, tape: Tape, on_round: Callable[[], None]
) -> None:
    """The agent gets the game's late view, which is the only one that competition allows."""
    random = Random(seed)
    # One at a time: the game never resets its count, so a second series would be cut short.
    for _ in range(entrant.games):
        try:
            with _ask_for_game(entrant), _connect(entrant.address) as link:
                joining = messages.Join(player_number=entrant.port == 1, player_name=OUR_NAME)
                _send(link, joining, _JOIN)
                _play(link, entrant, agent, random, tape, on_round)
        except (OSError, DecodeError) as error:
            raise LostConnectionError(
                f"the connection to FightingICE was lost ({error})"
            ) from error


@contextmanager
def _ask_for_game(entrant: Entrant) -> Iterator[None]:
    """The game takes no request for a few seconds after it starts, or after a match."""
    players = [OUR_NAME, entrant.opponent][:: 3 - 2 * entrant.port]
    request = messages.RunGame(
        character_1=entrant.characters[0], character_2=entrant.characters[1],
        player_1=players[0], player_2=players[1], game_number=1,
    )  # fmt: skip
    for _ in range(_REQUESTS):
        with _connect(entrant.address) as referee:
            _send(referee, request, _RUN_GAME)
            answer = messages.RunGameAnswer.FromString(_receive(referee))
            if answer.status_code == messages.SUCCESS:
                yield
                return
        if "not ready" not in answer.response_message:
            break
        time.sleep(_PAUSE_SECONDS)
    raise SparringError(f"FightingICE refused the game: {answer.response_message[:200]}")


def _play(
    link: socket.socket,
    entrant: Entrant,
    agent: Agent,
    random: Random,
    tape: Tape,
    on_round: Callable[[], None],
) -> None:
    is_over, seen = False, None
    agent.reset(random.next())
    while not is_over:
        if _exactly(link, 1) != _MESSAGE:
            raise ConnectionError("the game closed it")
        state = messages.GameState.FromString(_receive(link))
        if state.state_flag == messages.PROCESSING:
            pad = 0
            if not state.frame_data.empty_flag and len(state.frame_data.character_data) == 2:
                seen = Frame(
                    state.frame_data.current_frame_number,
                    dict(enumerate(_fighters(state.frame_data), 1)),
                    entrant.port,
                )
                tape.add(seen.number, list(seen.fighters.values()))
                # Whether it can act now is the one fact that the game does not delay.
                own = {**seen.own, "control": int(state.is_control)}
                pad = agent.act(replace(seen, fighters={**seen.fighters, entrant.port: own}))
            _send(link, messages.Keys(**{key: bool(pad & bit) for key, bit in _KEYS.items()}))
        elif state.state_flag in (messages.ROUND_END, messages.GAME_END):
            is_over = state.state_flag == messages.GAME_END
            if seen:
                over = Frame(
                    seen.number + 1,
                    {port: {**f, "fighting": 0} for port, f in seen.fighters.items()},
                    entrant.port,
                )
                tape.add(over.number, list(over.fighters.values()))
                agent.act(over)
                agent.reset(random.next())
                on_round()
            seen = None


def _fighters(frame: Any) -> list[dict[str, float]]:
    found = []
    for side, fighter in enumerate(frame.character_data):
        areas = [
            shot.current_hit_area
            for shot in frame.projectile_data
            if shot.player_number == (side == 0)
        ]
        found.append({
            "state": fighter.action,
            "x": (fighter.left + fighter.right) // 2,
            "y": fighter.bottom,
            "health": fighter.hp,
            "facing": 1 if fighter.front else -1,
            "energy": fighter.energy,
            "posture": fighter.state,
            "remaining": fighter.remaining_frame,
            "projectiles": len(areas),
            "projectile_x": (areas[0].left + areas[0].right) // 2 if areas else 0,
            "fighting": 1,
            "control": int(fighter.control),
        })  # fmt: skip
    return found


def _connect(address: tuple[str, int]) -> socket.socket:
    try:
        link = socket.create_connection(address, _PATIENCE_SECONDS)
    except (OSError, OverflowError, UnicodeError) as error:
        raise SparringError(
            f"FightingICE does not answer at {address[0]}:{address[1]} "
            f"({error}); start it with --pyftg-mode"
        ) from error
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return link


def _send(link: socket.socket, message: Any, purpose: bytes = b"") -> None:
    body = message.SerializeToString()
    link.sendall(purpose + len(body).to_bytes(4, "little") + body)


def _receive(link: socket.socket) -> bytes:
    size = int.from_bytes(_exactly(link, 4), "little")
    if size > _LONGEST_MESSAGE:
        raise ConnectionError("what answers is not FightingICE")
    return _exactly(link, size)


def _exactly(link: socket.socket, size: int) -> bytes:
    data = bytearray()
    while len(data) < size:
        if not (part := link.recv(size - len(data))):
            raise ConnectionError("the game closed it")
        data += part
    return bytes(data)
