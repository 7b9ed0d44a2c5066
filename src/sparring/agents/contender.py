"""Turns an AGENT, as the command line takes it, into something that can fight."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TypeAlias

from sparring.agents.ghost_agent import GhostAgent, ghost_agent
from sparring.agents.shared_library import GHOST_BESIDE, SUFFIXES, LibraryAgent
from sparring.agents.user_code import construct, is_class_name
from sparring.alpha.dojo import Dojo
from sparring.alpha.game import NAME
from sparring.alpha.personas import Persona, styles
from sparring.alpha.roster import CHARACTERS, character_id
from sparring.game.agent import Agent, Learns
from sparring.game.container import is_of_kind
from sparring.ghost.base import Base
from sparring.ghost.files.ghost_file import is_saved_model, load_base, load_ghost
from sparring.ghost.ghost import OUTDATED, Ghost
from sparring.ghost.lesson import blank_ghost
from sparring.ghost.policy.adaptation import SLOWEST
from sparring.ghost.policy.agent import NO_HANDICAP, Handicap
from sparring.profiles.loader import built_in_base, load_profile
from sparring.profiles.profile import Profile
from sparring.rival.agent import Rival
from sparring.rival.difficulty import DIFFICULTIES, Difficulty
from sparring.rival.knowledge import load_knowledge
from sparring.support.errors import SparringError
from sparring.support.files import AnyPath, read_head
from sparring.support.listener import Listener
from sparring.support.text import fold, some_of, suggestion

AgentLike: TypeAlias = Agent | Ghost | AnyPath
YOU, RIVAL, DOJO = "you", "rival", "dojo"


@dataclass(frozen=True, eq=False)
class Contender:
    agent: Agent
    name: str
    character: str = CHARACTERS[0]
    file: AnyPath | None = None
    """Where a rival's knowledge came from."""

    @property
    def forgets(self) -> bool:
        """Whether it is known to play each match as if it were its first."""
        agent = self.agent
        if isinstance(agent, GhostAgent):
            return agent.frozen or not agent.counters
        return isinstance(agent, Persona) or (isinstance(agent, Rival | Dojo) and agent.frozen)

    def remember(self) -> None:
        if self.file is not None and isinstance(self.agent, Rival) and not self.agent.frozen:
            self.agent.remember(self.file)

    def freeze(self) -> None:
        if isinstance(self.agent, Learns):
            self.agent.frozen = True

    @property
    def is_ghost(self) -> bool:
        return isinstance(self.agent, GhostAgent)

    @property
    def is_script(self) -> bool:
        return isinstance(self.agent, Persona)


@dataclass(frozen=True)
class AgentOptions:
    """What a name does not say of an agent."""

    counter: float = 0
    difficulty: Difficulty = "normal"
    profile: Profile | None = None
    """Of the game to be played, if it is not Alpha Fighter."""
    handicap: Handicap = NO_HANDICAP

    def __post_init__(self) -> None:
        if not 0 <= self.counter <= 1:
            raise SparringError(f"counter goes from 0 to 1, not {self.counter}")
        if self.handicap.reaction not in range(SLOWEST + 1) or not 0 <= self.handicap.slips <= 1:
            raise SparringError(f"reaction goes from 0 to {SLOWEST} frames, and slips from 0 to 1")
        if self.difficulty not in DIFFICULTIES:
            raise SparringError(
                f"the difficulty is {', '.join(DIFFICULTIES)}, not {self.difficulty!r}"
            )

    @property
    def game(self) -> Profile:
        return self.profile or load_profile(NAME)


_USUAL = AgentOptions()


def make_contender(who: AgentLike, options: AgentOptions = _USUAL) -> Contender:
    """An agent, a ghost, or any name that docs/commands.md lists."""
    contender = _named(who, options)
    if options.game.name != NAME:
        return contender
    return replace(contender, character=CHARACTERS[character_id(contender.character)])


def _named(who: AgentLike, options: AgentOptions) -> Contender:
    if isinstance(who, Ghost):
        return ghost_contender(who, options=options)
    if isinstance(who, Agent):
        return _own_agent(who)
    text, character = split_character(str(who))
    kind, colon, name = text.partition(":")
    if (fold(kind) == "persona" and colon) or fold(text) == DOJO:
        if options.game.name != NAME:
            raise SparringError(f"{text} plays only Alpha Fighter, not {options.game.name}")
        contender = _own_agent(Persona(name) if colon else Dojo())
    elif fold(text) == RIVAL:
        contender = _own_agent(Rival(options.game, None, options.difficulty))
    elif is_of_kind(text, "rival"):
        rival = Rival(options.game, load_knowledge(text), options.difficulty, text)
        contender = replace(_own_agent(rival), file=text)
    elif is_of_kind(text, "ghost") or is_saved_model(text):
        contender = ghost_contender(load_ghost(text), text, options)
    elif Path(text).suffix.lower() in SUFFIXES:
        contender = _library_contender(Path(text), options)
    elif is_class_name(text):
        contender = _own_agent(construct(text, "act, reset, snapshot, restore"))
    elif fold(text) == YOU:
        raise SparringError("a person needs the window: use `sparring play`")
    else:
        hint = suggestion(f"persona:{text}", (f"persona:{name}" for name in styles()))
        raise SparringError(
            f"{text!r} is not rival, dojo, persona:NAME, a .ghost or .rival file, a shared "
            f"library, or module:Class{hint}"
        )
    return replace(contender, character=character) if character else contender


def split_character(text: str) -> tuple[str, str | None]:
    rest, at, character = text.rpartition("@")
    if not at or not character.isalpha() or read_head(text):
        return text, None
    return rest, CHARACTERS[character_id(character)]


def ghost_contender(
    ghost: Ghost, label: str = "this ghost", options: AgentOptions = _USUAL
) -> Contender:
    if ghost.profile.name != options.game.name:
        raise SparringError(
            f"{label} plays {ghost.profile.name}, not "
            f"{options.game.name.replace(NAME, 'Alpha Fighter')}. "
            "It can be studied with `sparring inspect`, but not fought here"
        )
    if not (ghost.policy or ghost.profile.play):
        raise SparringError(
            f"{label} has not learned to hold a controller, so it can be studied but not fought. "
            "Learn it anew from games with inputs, with no --into, --everyone or --play none"
        )
    if ghost.is_outdated:
        Listener().warn(f"{label} {OUTDATED}")
    owner = some_of(ghost.player, 2)[:60] or "Someone"
    is_playable = ghost.character in CHARACTERS or ghost.profile.name != NAME
    character = (is_playable and ghost.character) or CHARACTERS[0]
    return Contender(
        ghost_agent(ghost, options.counter, options.handicap), f"{owner}'s ghost", character
    )


def new_ghost(character: str) -> Ghost:
    """It has learned nobody, so it plays as the shipped base does."""
    base = _shipped_base()
    return blank_ghost(base.profile, base, character)


@cache
def _shipped_base() -> Base:
    path = built_in_base(load_profile(NAME))
    assert path is not None
    return load_base(path)


def _library_contender(library: Path, options: AgentOptions) -> Contender:
    beside = library.with_name(GHOST_BESIDE)
    if not read_head(beside):
        return _own_agent(LibraryAgent(library, None, options.game))
    ghost = load_ghost(beside)
    return replace(
        ghost_contender(ghost, str(beside), options),
        agent=LibraryAgent(library, beside, ghost.profile),
    )


def _own_agent(agent: Agent) -> Contender:
    """An agent may have a `name` and a `character`."""
    character = str(getattr(agent, "character", CHARACTERS[0]))
    return Contender(agent, str(getattr(agent, "name", type(agent).__name__)), character)
