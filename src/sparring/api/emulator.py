"""The emulator testbed. It needs the `emulator` extra."""

import gzip
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from sparring.agents.contender import YOU, AgentLike, AgentOptions, Contender, make_contender
from sparring.corpus.reading import is_unfinished
from sparring.game.agent import Agent
from sparring.profiles.loader import load_part, load_profile
from sparring.profiles.log_layout import motion_of
from sparring.profiles.schema.emulator import EmulatorTable
from sparring.profiles.schema.game import ProfileFile
from sparring.rival.difficulty import Difficulty
from sparring.support.errors import FileError, SparringError
from sparring.support.extras import needing
from sparring.support.files import AnyPath, same_file
from sparring.support.listener import Listener
from sparring.support.outputs import check_output, everything, nothing, writing

if TYPE_CHECKING:
    from sparring.bridges.emulator.ram_search import Candidate
    from sparring.bridges.emulator.session import Session

RANDOM = "random"
_A_MINUTE = 3600
_PORTS: tuple[Literal[1, 2], ...] = (1, 2)


@dataclass(frozen=True)
class Played:
    """What was seen of a fight in another program."""

    frames: int
    rounds: int


def emulate(
    rom: AnyPath,
    game: AnyPath,
    first: AgentLike | None = None,
    second: AgentLike | None = None,
    *,
    frames: int | None = None,
    state: AnyPath | None = None,
    replay: AnyPath | None = None,
    log: AnyPath | None = None,
    movie: AnyPath | None = None,
    save_state: AnyPath | None = None,
    window: bool = False,
    seed: int = 0,
    frozen: bool = False,
    counter: float = 0,
    difficulty: Difficulty = "normal",
    set_ram: Mapping[int, int] | None = None,
    force: bool = False,
    listener: Listener | None = None,
) -> Played:
    """Run a ROM with agents on its pads, or with the inputs of the movie `replay`.

    With no window and no movie to end it, it runs for `frames`, by default a minute's. The agent
    "random" needs no moves in the profile. `set_ram` holds bytes, by address, at these values.
    """
    listener, sides = listener or Listener(), (first, second)
    goes_on = state is not None and save_state is not None and same_file(state, save_state)
    outputs = [(log, force), (movie, force), (save_state, force or goes_on)]
    _check_outputs(outputs, (rom, game, replay, *sides), is_live=window or YOU in sides)
    source, table = _load(game)
    if not table.ram:
        raise FileError(game, "bad profile", "it has no [emulator.ram]; `sparring ram` finds one")
    if replay and (state or any(sides) or set_ram):
        raise SparringError(
            "a movie has its own start and inputs, so give it no state, no agent and no --set"
        )
    options = AgentOptions(counter, difficulty, None if is_unfinished(game) else load_profile(game))
    contenders = [_contender(who, game, table, options) for who in sides]
    for contender in filter(None, contenders if frozen else ()):
        contender.freeze()
    with needing("emulator"):
        from sparring.bridges.emulator import movies
        from sparring.bridges.emulator.attendant import Attendant, Setup
        from sparring.bridges.emulator.console import Console, read_state
        from sparring.bridges.emulator.ram_map import Wiring
        from sparring.bridges.emulator.session import Session
    with Console(rom) as console:
        if second is not None and console.pads < 2:
            raise SparringError(
                f"{console.system} has one pad, so the game itself plays the other fighter"
            )
        if "frame_rate" in source.model_fields_set and source.frame_rate != console.frame_rate:
            listener.warn(
                f"the profile has {source.frame_rate} frames a second, but the console runs at "
                f"{console.frame_rate}, and a log has a row for each of those"
            )
        if state is not None:
            console.restore(read_state(state), state)
        played = tuple(port for port, who in zip(_PORTS, sides, strict=True) if who is not None)
        script, setup = None, Setup(played=played, ram=tuple((set_ram or {}).items()))
        is_ours = True
        if replay:
            script, kept = movies.play_movie(console, replay)
            script, setup, is_ours = script[:frames], kept or setup, kept is not None
        attendant = Attendant(
            console, table if is_ours else None, setup, not (replay or YOU in sides)
        )
        agents = [each.agent if each else None for each in contenders[: console.pads]]
        vitality = options.profile.vitality if options.profile else None
        wiring = Wiring(console, table)
        session = Session(console, wiring, attendant, agents, motion_of(source), vitality, seed)
        try:
            _run(session, script, frames, window or YOU in sides, int(second == YOU), listener)
        finally:  # whatever stopped it, what was played is kept
            if log is not None and len(session.tape):
                session.tape.save(log, force)
            if movie is not None:
                movies.write_movie(console, session.start, session.keys, setup, movie, force)
            if save_state is not None:
                with writing(save_state, force=force or goes_on) as file:
                    file.write(gzip.compress(console.core.get_state(), mtime=0))
    for contender in filter(None, contenders):
        contender.remember()
    advice = "; `menus` under [emulator] can press through to one" * (not table.menus)
    if not len(session.tape):
        unwritten = ", so no log is written" * (log is not None)
        listener.warn(f"no fight was on, by the profile's `fighting`{unwritten}{advice}")
    elif attendant.idle > _A_MINUTE / 2 and not (replay or YOU in sides):
        listener.warn(f"no fight was on for the last {attendant.idle:,} frames{advice}")
    return Played(len(session.tape), session.tape.rounds)


def _check_outputs(
    outputs: Sequence[tuple[AnyPath | None, bool]], inputs: Sequence[object], is_live: bool
) -> None:
    """Each is a path, and whether to force it. Agents play the same again, and a person cannot."""
    paths = [(str(path), force) for path, force in outputs if path is not None]
    if len(dict(paths)) < len(paths):
        raise SparringError("the log, the movie and the state each need a file of their own")
    for path, force in paths:
        check_output(path, everything if is_live else nothing, force=force, inputs=inputs)


def _load(game: AnyPath) -> tuple[ProfileFile, EmulatorTable]:
    source = load_part(game, lambda source: source)
    if source.emulator is None:
        raise FileError(
            game, "bad profile", "it has no [emulator] table, to say where RAM keeps each field"
        )
    return source, source.emulator


def _contender(
    who: AgentLike | None, game: AnyPath, table: EmulatorTable, options: AgentOptions
) -> Contender | None:
    if who in (None, YOU):
        return None
    if who == RANDOM:
        from sparring.bridges.emulator.random_agent import RandomAgent

        return Contender(RandomAgent(len(table.buttons)), RandomAgent.name)
    is_users_own = isinstance(who, Agent) or (isinstance(who, str) and ":" in who[2:])
    if options.profile is None and (not is_users_own or str(who).startswith("persona:")):
        raise SparringError(
            f"{game} has no moves yet, which ghosts and the rival need. Record some play with "
            f"`you` or `{RANDOM}`, and then run `sparring profile LOG --game {game} -o NEW.toml`"
        )
    assert who is not None
    return make_contender(who, options)


def _run(
    session: "Session",
    script: Sequence[Sequence[int]] | None,
    frames: int | None,
    window: bool,
    seat: int,
    listener: Listener,
) -> None:
    total = len(script) if script is not None else frames or (2**62 if window else _A_MINUTE)

    def step(pad: int = 0, start: bool = False) -> bool:
        keys = (
            session.wiring.keys([pad])[0] | start * session.console.key("start")
            if pad or start
            else 0
        )
        # As in stable-retro's own movies, the first frame has no input.
        session.step(
            script[len(session.keys)] if script else [*[0] * seat, keys * bool(session.keys)]
        )
        return len(session.keys) < total

    if window:
        with needing("game"):
            from sparring.view.console_window import show_console
        show_console(step, lambda: session.console.core.get_screen(), listener)
        return
    while total and step():
        if len(session.keys) % 600 == 0:
            listener.progress("Emulating", len(session.keys), total)
    listener.progress("Emulating", total, total)


def search_ram(
    rom: AnyPath,
    *,
    state: AnyPath | None = None,
    wait: int = 0,
    press: str = "",
    game: AnyPath | None = None,
    set_ram: Mapping[int, int] | None = None,
    listener: Listener | None = None,
) -> list["Candidate"]:
    """Addresses that behave as a fighter's fields do, with the likeliest of each first.

    It reaches a fight by loading `state`, playing the script `press`, following the menus of the
    profile `game` and letting `wait` frames run, in that order.
    """
    table = None if game is None else _load(game)[1]
    with needing("emulator"):
        from sparring.bridges.emulator import ram_search
        from sparring.bridges.emulator.attendant import Attendant, Setup
        from sparring.bridges.emulator.console import Console, read_state
        from sparring.bridges.emulator.ram_map import Wiring
        from sparring.bridges.emulator.ram_trials import Trials
        from sparring.bridges.emulator.session import SHORTEST_FIGHT
    with Console(rom) as console:
        if state is not None:
            console.restore(read_state(state), state)
        setup = Setup(played=_PORTS, ram=tuple((set_ram or {}).items()))
        attendant = Attendant(console, table, setup)
        for keys in console.script(press):
            attendant.attend(is_fighting=True)
            console.step([keys])
        fighting = table and Wiring(console, table).fighting
        lasted = 0
        while fighting and lasted < SHORTEST_FIGHT:
            if attendant.idle > _A_MINUTE:
                raise SparringError(f"the menus of {game} led to no fight within a minute")
            console.step(attendant.attend(lasted > 0))
            lasted = (lasted + 1) * fighting.hold()
        for _ in range(wait):
            attendant.attend(is_fighting=True)
            console.step()
        return ram_search.search_ram(Trials(console, attendant), listener or Listener())
