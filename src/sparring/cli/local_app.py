"""The command that opens the app."""

from typing import Annotated

from typer import Argument, Option

import sparring
from sparring.cli.options import Game, Player
from sparring.cli.output import say


def app(
    folder: Annotated[
        str | None,
        Argument(
            metavar="[FOLDER]", help="Replays or logs.", show_default="the last one, or Slippi's"
        ),
    ] = None,
    player: Player = None,
    game: Game = None,
    no_browser: Annotated[
        bool, Option("--no-browser", help="Print the address, and open nothing.")
    ] = False,
) -> None:
    """Open the app: your sessions, progress, opponents, games and ghosts, in your browser."""
    sparring.open_app(folder, player, game=game, browser=not no_browser, on_ready=_show_address)


def _show_address(address: str) -> None:
    print(address, flush=True)
    say("Sparring is open at that address. To close it, press Quit there, or Ctrl-C here.")
