"""Meeting a ghost in Slippi Dolphin. It needs the `melee` extra."""

from dataclasses import dataclass

from sparring.agents.contender import AgentLike, AgentOptions, make_contender
from sparring.bridges.melee.installation import find_installation
from sparring.profiles.loader import load_profile
from sparring.profiles.profile import Profile
from sparring.support.errors import SparringError
from sparring.support.extras import needing
from sparring.support.files import AnyPath, make_folder
from sparring.support.listener import Listener
from sparring.support.text import fold_words, in_words, suggestion


@dataclass(frozen=True)
class Fought:
    games: int
    frames: int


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
    seed: int = 0,
    frozen: bool = False,
    counter: float = 0,
    listener: Listener | None = None,
) -> Fought:
    """Start Slippi Dolphin with `agent` on `port`, and play until it is closed or `games` end.

    The player has the other ports, unless `opponent` takes the first that is free. Dolphin and
    the disc image are Slippi Launcher's, unless they are given. `character` is for an agent that
    has none of its own.
    """
    if port not in range(1, 5) or (games is not None and games < 1):
        raise SparringError("the port is 1 to 4, and there must be a game or more")
    hear, profile = listener or Listener(), load_profile("melee")
    assert profile.pad is not None
    stage = stage and _named(stage, {name: name for name in profile.stages}, "a legal stage")
    with needing("melee"):
        from sparring.bridges.melee.dolphin import running_dolphin
        from sparring.bridges.melee.session import Seat, Session
    seats = []
    for at, who in ((port, agent), (1 if port > 1 else 2, opponent)):
        if who is None:
            continue
        contender = make_contender(who, AgentOptions(counter, profile=profile))
        if frozen:
            contender.freeze()
        own = next((c.name for c in profile.characters if c.name == contender.character), None)
        if own and character and opponent is None and _character(character, profile) != own:
            raise SparringError(f"{contender.name} knows only {in_words(own)}: drop --character")
        seats.append(
            Seat(at, contender.agent, contender.name, _character(own or character, profile))
        )
    installation = find_installation(dolphin, iso, user_folder)
    if replays is not None:
        make_folder(replays)
    if installation.user_folder is None and opponent is None:
        hear.warn(
            "Dolphin's settings were not found, so your controller must be on a GameCube adapter. "
            "Give --user-folder to use your own"
        )
    for seat in seats:
        hear.note(f"{seat.name} plays {in_words(seat.character)} on port {seat.port}")
    session = Session(seats, profile.pad, stage, seed, hear)
    with running_dolphin(installation, [s.port for s in seats], games, replays, hear) as running:
        if opponent is None:
            hear.note("Pick your character and press Start. Close Dolphin when you are done.")
        session.run(running)
    if running.events.games_ended != games:
        hear.note(f"Dolphin was closed{' during a game' if running.events.is_in_game else ''}.")
    return Fought(session.games, session.frames)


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
