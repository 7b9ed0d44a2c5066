"""The command that puts ghosts in Ikemen GO."""

import shlex
from typing import Annotated

from typer import Argument, BadParameter, Option

import sparring
from sparring.cli.progress import Console


def ikemen(
    folder: Annotated[
        str | None,
        Argument(metavar="FOLDER", help="The game's, or its program.", show_default="the last"),
    ] = None,
    player: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Who holds pad 1. Repeat it for pad 2, and so on."),
    ] = None,
    ghost: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="Have it play the CPU slots of its character. Repeatable."),
    ] = None,
    options: Annotated[
        str, Option(metavar="TEXT", help="For the game itself.", show_default=False)
    ] = "",
    remove: Annotated[
        bool, Option("--remove", help="Take Sparring's mod out of the game, and stop.")
    ] = False,
) -> None:
    """Play Ikemen GO. Each match teaches your ghost, and ghosts can play the CPU's slots."""
    with Console() as console:
        if remove:
            files = sparring.remove_ikemen_mod(folder)
            for note in [f"removed {file}" for file in files] or ["the mod is not there"]:
                console.note(note)
            return
        try:
            words = shlex.split(options.replace("\\", "/"))
        except ValueError as error:
            raise BadParameter(str(error).lower(), param_hint="--options") from error
        sparring.ikemen(
            *ghost or (), folder=folder, players=player or (), options=words, listener=console
        )
