"""Entering an agent in FightingICE. It needs the `fightingice` extra."""

from sparring.agents.contender import AgentLike, AgentOptions, make_contender
from sparring.api.emulator import Played
from sparring.bridges.tape import Tape
from sparring.profiles.loader import load_profile
from sparring.rival.difficulty import Difficulty
from sparring.support.errors import SparringError
from sparring.support.extras import needing
from sparring.support.files import AnyPath
from sparring.support.listener import Listener
from sparring.support.outputs import check_output

_ROUNDS = 3


def fightingice(
    agent: AgentLike,
    opponent: str = "MctsAi23i",
    *,
    side: int = 1,
    character: str = "ZEN",
    games: int = 1,
    log: AnyPath | None = None,
    host: str = "127.0.0.1",
    port: int = 31415,
    seed: int = 0,
    frozen: bool = False,
    counter: float = 0,
    difficulty: Difficulty = "hard",
    force: bool = False,
    listener: Listener | None = None,
) -> Played:
    """Fight one of the game's own AIs. `log` gets both fighters, even if the connection is lost."""
    if side not in (1, 2) or games < 1:
        raise SparringError("the side is 1 or 2, and there must be a game or more")
    if log is not None:
        check_output(log, force=force)
    with needing("fightingice"):
        from sparring.bridges.fightingice import Entrant, LostConnectionError, compete
    hear, tape = listener or Listener(), Tape()
    contender = make_contender(
        agent, AgentOptions(counter, difficulty, load_profile("fightingice"))
    )
    if frozen:
        contender.freeze()
    entrant = Entrant((host, port), side, opponent, (character, character), games)
    try:
        compete(
            entrant,
            contender.agent,
            seed,
            tape,
            lambda: hear.progress("Fighting", min(tape.rounds, _ROUNDS * games), _ROUNDS * games),
        )
    except LostConnectionError as error:
        kept = f"; {len(tape):,} frames are kept in {log}" if log is not None and len(tape) else ""
        raise SparringError(f"{error}{kept}") from error
    finally:
        if log is not None and len(tape):
            tape.save(log, force)
        contender.remember()
    return Played(len(tape), tape.rounds)
