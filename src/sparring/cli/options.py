"""Options that several commands share."""

from typing import Annotated, Literal

from typer import Argument, Option

Paths = Annotated[
    list[str],
    Argument(metavar="PATH...", help="Replays or logs: files, folders, .zip, .gz or .xz."),
]
OwnPaths = Annotated[
    list[str] | None,
    Argument(
        metavar="[PATH...]",
        help="Replays or logs: files, folders, .zip, .gz or .xz.",
        show_default="the app's folder, or Slippi's",
    ),
]
Player = Annotated[
    list[str] | None,
    Option(
        "--player",
        metavar="WHO",
        help="A connect code, name, tag, or port (p1 to p4). Repeat it for one person's aliases.",
    ),
]
Character = Annotated[
    str | None, Option("--character", metavar="NAME", help="Use only games on this character.")
]
Game = Annotated[
    str | None,
    Option(
        "--game",
        metavar="PROFILE",
        help="A built-in profile or a TOML file, for files that do not name their game.",
    ),
]
Output = Annotated[str, Option("--output", "-o", metavar="FILE", help="The file to write.")]
Workers = Annotated[
    int | None,
    Option("--workers", metavar="N", min=1, help="Cores to use.", show_default="all"),
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Seed = Annotated[int, Option("--seed", metavar="N", help="The same seed gives the same play.")]
Frozen = Annotated[bool, Option("--frozen", help="Turn all learning off.")]
AGENTS = (
    "rival, dojo, persona:NAME, a .ghost or .rival file, or module:Class. Add @kite "
    "or @anvil to pick the character."
)
Counter = Annotated[
    float,
    Option(metavar="0..1", help="How far ghosts lean toward the moves that work on this opponent."),
]
Level = Annotated[
    Literal["easy", "normal", "hard", "even"],
    Option("--difficulty", help="The rival's. `even` keeps matches close."),
]
Base = Annotated[
    str | None,
    Option("--base", metavar="FILE|none", help="A base, or none.", show_default="the game's own"),
]
Anonymous = Annotated[bool, Option("--anonymous", help="Leave out names, codes and paths.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
Force = Annotated[
    bool, Option("--force", help="Replace a file even if something in it would be lost.")
]
