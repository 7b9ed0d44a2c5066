"""Commands that put agents in other programs."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

import sparring
from sparring.cli.options import Counter, Force, Frozen, Json, Level, Seed
from sparring.cli.output import show, show_json, show_table
from sparring.cli.progress import Console
from sparring.support.text import counted

if TYPE_CHECKING:
    from sparring.api.emulator import Played
    from sparring.bridges.emulator.ram_search import Candidate

Rom = Annotated[str, Argument(metavar="ROM", help="A cartridge that you own.")]
State = Annotated[str | None, Option(metavar="FILE", help="Begin from this save state.")]
Log = Annotated[str | None, Option(metavar="FILE", help="Record the fights as a battle log.")]
SetRam = Annotated[
    list[str] | None,
    Option("--set", metavar="ADDRESS=BYTE", help="Hold a byte of RAM at a value, as in 0xEA=0."),
]
_AGENT = "rival, a .ghost or .rival file, or module:Class."


def emulate(
    rom: Rom,
    game: Annotated[str, Option(metavar="PROFILE", help="It says where RAM keeps each field.")],
    p1: Annotated[
        str | None, Option(metavar="AGENT", help=f"On the first pad: you, random, {_AGENT}")
    ] = None,
    p2: Annotated[str | None, Option(metavar="AGENT", help="On the second pad.")] = None,
    frames: Annotated[
        int | None, Option(metavar="N", min=1, help="Stop after so many.", show_default="3600")
    ] = None,
    state: State = None,
    replay: Annotated[str | None, Option(metavar="X.bk2", help="Play this movie's inputs.")] = None,
    log: Log = None,
    movie: Annotated[str | None, Option(metavar="X.bk2", help="Record a movie.")] = None,
    save_state: Annotated[
        str | None, Option(metavar="FILE", help="Save the state at the end.")
    ] = None,
    window: Annotated[bool, Option("--window", help="Show it, at its own speed.")] = False,
    seed: Seed = 0,
    frozen: Frozen = False,
    counter: Counter = 0,
    difficulty: Level = "normal",
    set_ram: SetRam = None,
    as_json: Json = False,
    force: Force = False,
) -> None:
    """Run a console game with any agent on either pad, and record it."""
    with Console() as console:
        played = sparring.emulate(
            rom, game, p1, p2, frames=frames, state=state, replay=replay, log=log, movie=movie,
            save_state=save_state, window=window, seed=seed, frozen=frozen, counter=counter,
            difficulty=difficulty, set_ram=_bytes_to_set(set_ram), force=force, listener=console,
        )  # fmt: skip
    _show_played(played, as_json)


def ram(
    rom: Rom,
    state: State = None,
    wait: Annotated[int, Option(metavar="N", min=0, help="Let so many frames run first.")] = 0,
    press: Annotated[
        str, Option(metavar="SCRIPT", help="Press through menus first: 'START wait*60 A'.")
    ] = "",
    game: Annotated[
        str | None, Option(metavar="PROFILE", help="Reach a fight by this one's [emulator] table.")
    ] = None,
    set_ram: SetRam = None,
    as_json: Json = False,
) -> None:
    """Search a game's RAM for position, health and state. Begin in a fight."""
    with Console() as console:
        found = sparring.search_ram(
            rom, state=state, wait=wait, press=press, game=game, set_ram=_bytes_to_set(set_ram),
            listener=console,
        )  # fmt: skip
    if as_json:
        show_json([asdict(candidate) for candidate in found])
        return
    rows = (
        (c.field, f"{c.address:#x}", str(c.width), c.order, " ".join(map(str, c.values)))
        for c in found
    )
    likeliest = {candidate.field: candidate for candidate in reversed(found)}
    if found:
        show_table([("Field", "Address", "Width", "Order", "Values seen"), *rows], "<<><<")
        show("", "The likeliest of each, for the profile:", "", "[emulator.ram]")
        show(*map(_ram_line, reversed(likeliest.values())), "")
    if found and found[0].other is None:
        show("Add the second fighter's addresses, which usually lie at one offset from these.")
    has = {"health" if field == "damage" else field for field in likeliest}
    if lacking := sorted({"state", "x", "y", "health"} - has):
        show(f"Nothing fits {', '.join(lacking)}. Begin in a fight, while no attack is coming.")


def _ram_line(candidate: "Candidate") -> str:
    addresses = (f"{at:#x}" for at in (candidate.address, candidate.other) if at is not None)
    keys = [f"address = [{', '.join(addresses)}]"]
    if candidate.width > 1:
        keys += [f"width = {candidate.width}", "signed = true"]
        keys += ['order = "big"'] * (candidate.order == "big")
    if candidate.field == "facing":  # so that right is above 0, and left below
        right, left = candidate.values
        scale = 1 if right > left else -1
        if not right > 0 >= left:
            keys += [f"scale = {scale}", f"offset = {-scale * (right + left) / 2:g}"]
    return f"{candidate.field} = {{ {', '.join(keys)} }}"


def _bytes_to_set(settings: list[str] | None) -> dict[int, int]:
    try:
        pairs = [setting.replace("$", "0x").split("=") for setting in settings or ()]
        return {int(address, 0): int(value, 0) for address, value in pairs}
    except ValueError:
        raise BadParameter("write ADDRESS=BYTE, as in 0xEA=0", param_hint="--set") from None


def fightingice(
    agent: Annotated[str, Argument(metavar="AGENT", help=_AGENT)],
    opponent: Annotated[
        str, Argument(metavar="[AI]", help="One in the game's data/ai folder.")
    ] = "MctsAi23i",
    side: Annotated[int, Option(metavar="1|2", min=1, max=2, help="The agent's.")] = 1,
    character: Annotated[str, Option(metavar="NAME", help="For both sides.")] = "ZEN",
    games: Annotated[int, Option(metavar="N", min=1, help="How many to play.")] = 1,
    log: Log = None,
    host: Annotated[str, Option(metavar="NAME", help="Where the game runs.")] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=1, max=65535, help="And its port.")] = 31415,
    seed: Seed = 0,
    frozen: Frozen = False,
    counter: Counter = 0,
    difficulty: Level = "hard",
    as_json: Json = False,
    force: Force = False,
) -> None:
    """Enter an agent in a running FightingICE, and record both sides."""
    with Console() as console:
        played = sparring.fightingice(
            agent, opponent, side=side, character=character, games=games, log=log, host=host,
            port=port, seed=seed, frozen=frozen, counter=counter, difficulty=difficulty,
            force=force, listener=console,
        )  # fmt: skip
    _show_played(played, as_json)


def _show_played(played: "Played", as_json: bool) -> None:
    if as_json:
        show_json(asdict(played))
    else:
        show(f"{counted(played.frames, 'frame')} of fighting, in {counted(played.rounds, 'round')}")
