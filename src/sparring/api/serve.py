"""Putting an agent in any program that can write a line of text."""

import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from os import PathLike
from typing import BinaryIO

from sparring.agents.contender import AgentLike, AgentOptions, make_contender
from sparring.bridges.serve.match_log import MatchLog
from sparring.bridges.serve.session import Session
from sparring.bridges.serve.transport import converse, listen_on
from sparring.game.container import is_of_kind
from sparring.ghost.files.ghost_file import load_ghost
from sparring.ghost.ghost import Ghost
from sparring.profiles.loader import load_profile
from sparring.rival.difficulty import Difficulty
from sparring.support.errors import SparringError
from sparring.support.files import AnyPath, check_writable
from sparring.support.listener import Listener


@dataclass(frozen=True)
class Served:
    frames: int
    matches: int
    errors: int
    """How many lines were answered with an error."""
    logs: tuple[str, ...]


def serve(
    agent: AgentLike,
    *,
    game: AnyPath | None = None,
    listen: int | None = None,
    once: bool = False,
    log: AnyPath | None = None,
    lines: BinaryIO | None = None,
    replies: BinaryIO | None = None,
    seed: int = 0,
    frozen: bool = False,
    counter: float = 0,
    difficulty: Difficulty = "normal",
    listener: Listener | None = None,
) -> Served:
    """Answer each frame that a game sends with the agent's input, as docs/serve.md describes.

    It reads `lines` and writes `replies`, by default standard input and output, until either is
    closed. With `listen` it takes connections on that loopback port instead, one after another,
    or only the first if `once`. However it stops, the match under way is saved to `log`.
    """
    if listen is not None and not 0 <= listen <= 65535:
        raise SparringError(f"a port goes from 0 to 65535, not {listen}")
    hear = listener or Listener()
    stdout = sys.stdout
    # What an agent prints must not be taken for a reply.
    with redirect_stdout(sys.stderr):
        if isinstance(agent, str | PathLike) and is_of_kind(agent, "ghost"):
            agent = load_ghost(agent)
        own_game = agent.profile if isinstance(agent, Ghost) else None
        options = AgentOptions(counter, difficulty, load_profile(game) if game else own_game)
        contender, profile = make_contender(agent, options), options.game
        if profile.pad is None:
            raise SparringError(f"the profile of {profile.name} does not say what its buttons are")
        if frozen:
            contender.freeze()
        elif contender.file is not None:
            check_writable(contender.file)
        match_log = None if log is None else MatchLog(log, profile, contender.name, hear)
        session = Session(contender.agent, profile, seed, match_log, contender.remember, hear)
        try:
            if listen is None:
                converse(session, lines or sys.stdin.buffer, replies or stdout.buffer)
            else:
                listen_on(listen, session, once, hear)
        finally:
            session.hang_up()  # Ctrl-C may have come while the last match was being saved
            if match_log and match_log.unsaved:
                raise SparringError(f"{match_log.unsaved:,} of the matches could not be saved")
    files = tuple(match_log.files) if match_log else ()
    return Served(session.frames, session.matches, session.errors, files)
