"""The command that puts a ghost in Slippi Dolphin."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

import sparring
from sparring.cli.options import Counter, Frozen, Json, Seed
from sparring.cli.output import show, show_json
from sparring.cli.progress import Console
from sparring.support.text import counted

_LAUNCHERS = "Slippi Launcher's"


def melee(
    agent: Annotated[str, Argument(metavar="GHOST", help="A .ghost file, or module:Class.")],
    opponent: Annotated[
        str | None, Argument(metavar="[GHOST]", help="A second one, to fight in your place.")
    ] = None,
    dolphin: Annotated[
        str | None,
        Option(metavar="PATH", help="Slippi Dolphin, or its folder.", show_default=_LAUNCHERS),
    ] = None,
    iso: Annotated[
        str | None,
        Option(metavar="FILE", help="Your disc image, NTSC 1.02.", show_default=_LAUNCHERS),
    ] = None,
    user_folder: Annotated[
        str | None,
        Option(metavar="DIR", help="Dolphin's, to copy settings from.", show_default=_LAUNCHERS),
    ] = None,
    port: Annotated[int, Option(metavar="1..4", min=1, max=4, help="The ghost's.")] = 2,
    character: Annotated[
        str | None, Option(metavar="NAME", help="For an agent that has none of its own.")
    ] = None,
    stage: Annotated[
        str | None, Option(metavar="NAME", help="Have the ghost pick this legal stage.")
    ] = None,
    games: Annotated[int | None, Option(metavar="N", min=1, help="Stop after so many.")] = None,
    replays: Annotated[
        str | None,
        Option(metavar="DIR", help="Where Dolphin saves replays.", show_default="as it is set to"),
    ] = None,
    seed: Seed = 0,
    frozen: Frozen = False,
    counter: Counter = 0,
    as_json: Json = False,
) -> None:
    """Fight a Melee ghost in Slippi Dolphin, offline."""
    with Console() as console:
        fought = sparring.melee(
            agent, opponent, dolphin=dolphin, iso=iso, user_folder=user_folder, port=port,
            character=character, stage=stage, games=games, replays=replays, seed=seed,
            frozen=frozen, counter=counter, listener=console,
        )  # fmt: skip
    if as_json:
        show_json(asdict(fought))
    else:
        show(f"{counted(fought.frames, 'frame')} of fighting, in {counted(fought.games, 'game')}")
