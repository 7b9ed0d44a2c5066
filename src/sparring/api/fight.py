"""Series of matches, with no window."""

from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import cast

from sparring.agents.contender import (
    AgentLike,
    AgentOptions,
    Contender,
    ghost_contender,
    make_contender,
)
from sparring.agents.series import new_match, prime, seeds_of
from sparring.agents.user_code import construct, is_class_name
from sparring.alpha.game import NAME
from sparring.api.models import as_ghost
from sparring.formats.match_file import save_match
from sparring.game.agent import Agent, Game
from sparring.game.container import is_of_kind, other_than
from sparring.game.match import Match
from sparring.game.recording import Recording
from sparring.ghost.files.ghost_file import is_saved_model, load_ghost
from sparring.ghost.ghost import Ghost
from sparring.ghost.policy.agent import Handicap
from sparring.profiles.loader import built_in_names, load_profile
from sparring.profiles.profile import Profile
from sparring.rival.agent import Rival
from sparring.rival.difficulty import Difficulty
from sparring.rival.knowledge import Knowledge, save_knowledge
from sparring.rival.tactics import REPERTOIRE, read_tactics
from sparring.support.errors import SparringError
from sparring.support.files import AnyPath, check_writable, make_folder
from sparring.support.listener import Listener
from sparring.support.outputs import check_output
from sparring.support.workers import Workers

_MANY_MATCHES = 40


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


def agent(
    who: AgentLike,
    *,
    counter: float = 0,
    difficulty: Difficulty = "normal",
    game: AnyPath | None = None,
    reaction: int = 0,
    slips: float = 0,
    even: bool = False,
) -> Agent:
    """The agent that a name such as `persona:zoner`, a ghost or a file stands for.

    `game` is the profile of what it is to play: by default a ghost's own, or Alpha Fighter.
    The last three handicap a ghost: it sees `reaction` more frames late, and its hands are late on
    a share `slips` of frames. With `even`, both rise while it leads, and it counters while behind.
    """
    if isinstance(who, str | PathLike) and is_of_kind(who, "ghost"):
        who = load_ghost(who)
    profile = load_profile(game) if game else who.profile if isinstance(who, Ghost) else None
    options = AgentOptions(counter, difficulty, profile, Handicap(reaction, slips, even))
    return make_contender(who, options).agent


def make_rival(
    output: AnyPath,
    *,
    ghost: Ghost | AnyPath | None = None,
    tactics: AnyPath | None = None,
    game: AnyPath | None = None,
    seed: int = 0,
    force: bool = False,
    listener: Listener | None = None,
) -> None:
    """Write a new rival's file. It has the `tactics` of that file, and has studied `ghost`.

    One that is there, and has been trained, is replaced only with `force`.
    """
    check_output(output, other_than("rival"), force=force, inputs=(ghost, tactics, game))
    profile = load_profile(game or NAME)
    blank = Knowledge(profile.name, None if tactics is None else read_tactics(tactics))
    pupil = Rival(profile, blank, source=tactics or REPERTOIRE)
    if ghost is not None:
        if profile.name != NAME:
            raise SparringError("a rival studies a ghost by fighting it, so only in Alpha Fighter")
        label = "this ghost" if isinstance(ghost, Ghost) else str(ghost)
        prime(
            make_contender(pupil),
            ghost_contender(as_ghost(ghost), label),
            seed,
            listener or Listener(),
        )
    save_knowledge(pupil.knowledge, output, force=force)


def fight(
    first: AgentLike,
    second: AgentLike,
    *,
    matches: int = 1,
    seed: int = 0,
    record: AnyPath | None = None,
    frozen: bool = False,
    counter: float = 0,
    difficulty: Difficulty = "normal",
    game: Game | str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    listener: Listener | None = None,
) -> Series:
    """Play a series. `record` is a folder for the matches, and `frozen` turns all learning off.

    `game` is a `Game` of your own, or its class as `module:Class`. By default it is Alpha Fighter.
    """
    if matches < 1:
        raise SparringError(f"matches must be 1 or more, not {matches}")
    listener = listener or Listener()
    own_game = _own_game(game)
    options = AgentOptions(counter, difficulty, _profile_of(own_game, first, second))
    a, b = (make_contender(who, options) for who in (first, second))
    for contender in (a, b) if frozen else ():
        contender.freeze()
    for contender in (c for c in (a, b) if c.file is not None and not frozen):
        check_writable(contender.file or "")
    if record is not None:
        make_folder(record)
    results = []
    listener.progress("Fighting", 0, matches)
    is_spread = a.forgets and b.forgets and own_game is None
    if scheduler and not is_spread:
        listener.note(
            "an agent may learn from each match for the next, so the series runs here; "
            "--frozen lets the rival's spread"
        )
    with closing(Workers(workers, scheduler if is_spread else None)) as pool:
        if is_spread and matches >= _MANY_MATCHES:
            pool.use_processes()
        play = partial(_play, own_game, a, b, record is not None)
        played = (map if pool.share_memory else pool.map)(play, seeds_of(matches, seed))
        for number, (result, recording) in enumerate(played, 1):
            if record is not None and recording is not None:
                result = replace(
                    result,
                    file=str(Path(record, f"{number:04d}-{recording.fingerprint[:8]}.match")),
                )
                save_match(recording, result.file or "", force=force)
            a.remember()
            b.remember()
            results.append(result)
            listener.progress("Fighting", number, matches)
    winners = [result.winner for result in results]
    ports = sorted(own_game.observe().fighters) if own_game else [1, 2]
    wins = winners.count(ports[0]), winners.count(ports[-1])
    names = getattr(own_game, "characters", ("", "")) if own_game else (a.character, b.character)
    return Series((a.name, b.name), (names[0], names[1]), wins, tuple(results))


def _own_game(game: Game | str | None) -> Game | None:
    if game is None or game == NAME:
        return None
    if not isinstance(game, str):
        return game
    if not is_class_name(game):
        raise SparringError(f"a game to play is given as module:Class, not {game!r}")
    return cast(Game, construct(game, "name, winner, start, step, observe, save, restore"))


def _profile_of(game: Game | None, *sides: AgentLike) -> Profile | None:
    """The one that the game points to, or the built-in of its name, or else a ghost's own."""
    if game is None:
        return None
    if hasattr(game, "profile") or game.name in built_in_names():
        return load_profile(getattr(game, "profile", game.name))
    for who in sides:
        is_file = isinstance(who, str | PathLike) and is_saved_model(who)
        if isinstance(who, Ghost) or is_file:
            profile = as_ghost(cast(Ghost, who)).profile
            if profile.name != game.name:
                raise SparringError(f"a ghost of {profile.name} cannot play {game.name}")
            return profile
    return Profile.model_construct(name=game.name, moves=(), play=None)  # for agents that need none


def _play(
    game: Game | None, first: Contender, second: Contender, keep: bool, seed: int
) -> tuple[Result, Recording | None]:
    if game is None:
        match = new_match(first, second, seed)
    else:
        match = Match(game, (first.agent, second.agent), seed, (first.name, second.name))
    recording = match.play()
    return Result(recording.winner or 0, len(recording), seed, None), recording if keep else None
