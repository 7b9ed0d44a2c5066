"""The command that puts an agent in any program."""

from typing import Annotated

from typer import Argument, Option

import sparring
from sparring.cli.options import Counter, Frozen, Level, Seed
from sparring.cli.progress import Console
from sparring.support.text import counted


def serve(
    agent: Annotated[
        str,
        Argument(
            metavar="AGENT", help="A .ghost or .rival file, rival, persona:NAME, or module:Class."
        ),
    ],
    game: Annotated[
        str | None,
        Option(
            metavar="PROFILE",
            help="A built-in profile or a TOML file.",
            show_default="a ghost's own, or alpha_fighter",
        ),
    ] = None,
    listen: Annotated[
        int | None,
        Option(metavar="PORT", min=0, max=65535, help="Use this loopback port. 0 picks one."),
    ] = None,
    once: Annotated[bool, Option("--once", help="Stop when the first connection ends.")] = False,
    log: Annotated[
        str | None,
        Option(metavar="FILE", help="Save the match. Later ones are numbered. It may be a folder."),
    ] = None,
    seed: Seed = 0,
    frozen: Frozen = False,
    counter: Counter = 0,
    difficulty: Level = "normal",
) -> None:
    """Answer a game's frames with an agent's inputs, as JSON Lines on standard input and output."""
    with Console() as console:
        served = sparring.serve(
            agent, game=game, listen=listen, once=once, log=log, seed=seed, frozen=frozen,
            counter=counter, difficulty=difficulty, listener=console,
        )  # fmt: skip
        if served.errors:
            console.warn(f"{counted(served.errors, 'line')} got an error in reply")
