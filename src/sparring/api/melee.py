"""Meeting a ghost in Slippi Dolphin. It needs the `melee` extra."""

from __future__ import annotations

import platform
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import sparring
from sparring.agents.contender import AgentLike, AgentOptions, make_contender
from sparring.bridges.melee.errors import DolphinError
from sparring.profiles.loader import load_profile
from sparring.profiles.profile import Profile
from sparring.support.data_folder import game_folder
from sparring.support.errors import FileError, SparringError
from sparring.support.extras import needing
from sparring.support.files import AnyPath, make_folder
from sparring.support.listener import Listener
from sparring.support.text import counted, fold_words, in_words, suggestion

if TYPE_CHECKING:
    from sparring.bridges.melee.session import Seat

_LONGEST_DELAY = 15


@dataclass(frozen=True)
class Fought:
    games: int
    frames: int
    late: int
    """Frames on which the game had an earlier input than the one meant for it."""
    wrong: int
    """Frames on which it recorded an input that was not sent."""


@dataclass(frozen=True)
class MeleeCheck:
    passed: list[str]
    """The steps that worked, in order."""
    failed: str | None
    problem: str | None
    """Why that step failed, and what to do. It may name files."""
    report: str
    """With no name or path, so that it can be sent to anyone."""


def melee(
    agent: AgentLike,
    opponent: AgentLike | None = None,
    *,
    dolphin: AnyPath | None = None,
    iso: AnyPath | None = None,
    user_folder: AnyPath | None = None,
    port: int = 2,
    character: str | None = None,
    stage: str | None = None,
    games: int | None = None,
    replays: AnyPath | None = None,
    delay: int = 0,
    seed: int = 0,
    frozen: bool = False,
    counter: float = 0,
    listener: Listener | None = None,
) -> Fought:
    """Start Slippi Dolphin with `agent` on `port`, and play until it is closed or `games` end.

    The player has the other ports, unless `opponent` takes the first that is free. Dolphin and
    the disc image are Slippi Launcher's, unless they are given. `character` is for an agent that
    has none of its own. `delay` is Slippi's input delay, in frames, which every port gets.
    """
    if port not in range(1, 5) or (games is not None and games < 1):
        raise SparringError("the port is 1 to 4, and there must be a game or more")
    if delay not in range(_LONGEST_DELAY + 1):
        raise SparringError(f"the delay is 0 to {_LONGEST_DELAY} frames, not {delay}")
    hear, profile = listener or Listener(), load_profile("melee")
    assert profile.pad is not None
    stage = stage and _named(stage, {name: name for name in profile.stages}, "a legal stage")
    with needing("melee"):
        from sparring.bridges.melee.dolphin import Dolphin, check_alone
        from sparring.bridges.melee.installation import find_disc, find_installation
        from sparring.bridges.melee.session import Session
    options = AgentOptions(counter, profile=profile)
    seats = [
        _seat(at, who, options, character, frozen, is_alone=opponent is None)
        for at, who in ((port, agent), (1 if port > 1 else 2, opponent))
        if who is not None
    ]
    disc, installation = find_disc(iso), find_installation(dolphin, user_folder, hear)
    check_alone()
    make_folder(folder := _replay_folder(replays))
    if installation.user_folder is None and opponent is None:
        hear.warn(
            "Dolphin's settings were not found, so your controller must be on a GameCube adapter. "
            "Give --user-folder to use your own"
        )
    for seat in seats:
        hear.note(f"{seat.name} plays {in_words(seat.character)} on port {seat.port}")
    with Dolphin(installation, [seat.port for seat in seats], delay) as running:
        running.start(disc)
        running.plug_in()
        if opponent is None:
            if not delay and (usual := running.usual_delay) != "0":
                hear.note(
                    "Your usual input delay is off, as Slippi would delay the ghost too. "
                    f"--delay {usual} keeps it."
                )
            hear.note("Pick your character and press Start. Close Dolphin when you are done.")
        session = Session(running, seats, profile.pad, hear, stage, seed, games, folder)
        session.run()
    if session.games:
        hear.note(f"{counted(session.games, 'game')} went to {folder}")
    if session.events.games_ended != games:
        hear.note(f"Dolphin was closed{' during a game' if session.events.is_in_game else ''}.")
    return Fought(session.games, session.frames, session.late, session.wrong)


def check_melee(
    agent: AgentLike | None = None,
    *,
    dolphin: AnyPath | None = None,
    iso: AnyPath | None = None,
    user_folder: AnyPath | None = None,
    character: str | None = None,
    replays: AnyPath | None = None,
    listener: Listener | None = None,
) -> MeleeCheck:
    """Try each step of `melee` on this computer, up to ten seconds of a game that is not saved.

    It stops at the first step that fails. With `agent`, that plays one side.
    """
    hear, profile = listener or Listener(), load_profile("melee")
    assert profile.pad is not None
    with needing("melee"):
        from sparring.bridges.melee.check import STEPS, try_steps
    options = AgentOptions(profile=profile)
    seat = None if agent is None else _seat(2, agent, options, character, False, is_alone=True)
    lines, passed = list(_about_this_computer()), list[str]()
    failed = problem = None
    steps = try_steps(seat, profile.pad, dolphin, iso, user_folder, _replay_folder(replays))
    try:
        with closing(steps):
            for step, found in zip(STEPS, steps, strict=False):
                passed.append(step)
                lines.append(f"ok      {step}" + (f": {found}" if found else ""))
                hear.note(lines[-1])
    except (SparringError, OSError) as error:
        failed, problem = STEPS[len(passed)], str(error)
        lines.append(f"FAILED  {failed}: {_without_names(error)}")
        lines += [f"untried {step}" for step in STEPS[len(passed) + 1 :]]
    return MeleeCheck(passed, failed, problem, "\n".join(lines) + "\n")


def _about_this_computer() -> Iterator[str]:
    yield f"Sparring {sparring.__version__}, Python {platform.python_version()}"
    # A system's own word for its release may hold the name of whoever built it.
    yield f"{platform.system()} {platform.release().partition('-')[0]}, {platform.machine()}"


def _without_names(error: Exception) -> str:
    if isinstance(error, FileError):
        return error.cause
    return str(error) if isinstance(error, DolphinError) else type(error).__name__


def _replay_folder(chosen: AnyPath | None) -> Path:
    return game_folder("melee") / "matches" if chosen is None else Path(chosen)


def _seat(
    port: int,
    who: AgentLike,
    options: AgentOptions,
    character: str | None,
    frozen: bool,
    is_alone: bool,
) -> Seat:
    from sparring.bridges.melee.session import Seat

    contender, profile = make_contender(who, options), options.game
    if frozen:
        contender.freeze()
    own = next((c.name for c in profile.characters if c.name == contender.character), None)
    if own and character and is_alone and _character(character, profile) != own:
        raise SparringError(f"{contender.name} knows only {in_words(own)}: drop --character")
    return Seat(port, contender.agent, contender.name, _character(own or character, profile))


def _character(name: str | None, profile: Profile) -> str:
    if name is None:
        raise SparringError("this agent has no character of its own: give --character")
    known = {alias: c.name for c in profile.characters for alias in (c.name, *c.aliases)}
    return _named(name, known, "a character that can be picked")


def _named(given: str, known: dict[str, str], what: str) -> str:
    for alias, name in known.items():
        if fold_words(alias) == fold_words(given.replace("'", "")):
            return name
    hint = suggestion(given, known) or f"; choose from {', '.join(sorted(set(known.values())))}"
    raise SparringError(f"{given!r} is not {what}{hint}")
