"""Series of Alpha Fighter matches, with no window."""

from dataclasses import dataclass
from pathlib import Path

from sparring.agents.naming import AgentLike, make_contender
from sparring.agents.series import play_series
from sparring.core.agent import Agent, Learns
from sparring.core.errors import SparringError
from sparring.core.files import AnyPath, make_folder
from sparring.core.listener import Listener
from sparring.formats.match_file import save_match


@dataclass(frozen=True)
class Result:
    winner: int
    """1, 2, or 0 for a draw."""
    frames: int
    seed: int
    file: str | None


@dataclass(frozen=True)
class Series:
    names: tuple[str, str]
    characters: tuple[str, str]
    wins: tuple[int, int]
    matches: tuple[Result, ...]


def agent(who: AgentLike) -> Agent:
    """The agent that a name such as `persona:zoner`, a ghost or a ghost's file stands for."""
    return make_contender(who).agent


def fight(
    first: AgentLike,
    second: AgentLike,
    *,
    matches: int = 1,
    seed: int = 0,
    record: AnyPath | None = None,
    frozen: bool = False,
    listener: Listener | None = None,
) -> Series:
    """Play a series. `record` is a folder for the matches, and `frozen` turns all learning off."""
    if matches < 1:
        raise SparringError(f"matches must be 1 or more, not {matches}")
    listener = listener or Listener()
    a, b = make_contender(first), make_contender(second)
    for contender in (a, b):
        if frozen and isinstance(contender.agent, Learns):
            contender.agent.frozen = True
    if record is not None:
        make_folder(record)
    results = []
    listener.progress("Fighting", 0, matches)
    for number, recording in enumerate(play_series(a, b, matches, seed), 1):
        file = None
        if record is not None:
            file = str(Path(record, f"{number:04d}-{recording.fingerprint[:8]}.match"))
            save_match(recording, file)
        results.append(Result(recording.winner or 0, len(recording), recording.seed or 0, file))
        listener.progress("Fighting", number, matches)
    winners = [result.winner for result in results]
    wins = winners.count(1), winners.count(2)
    return Series((a.name, b.name), (a.character, b.character), wins, tuple(results))
