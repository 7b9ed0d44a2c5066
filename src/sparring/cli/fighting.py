"""Commands that play Alpha Fighter with no window."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

import sparring
from sparring.cli.options import AGENTS, Frozen, Json, Seed
from sparring.cli.output import show, show_json, show_table
from sparring.cli.progress import Console
from sparring.core.text import counted


def fight(
    first: Annotated[str, Argument(metavar="AGENT", help=AGENTS)],
    second: Annotated[str, Argument(metavar="AGENT", help="The same, for the right side.")],
    matches: Annotated[int, Option(metavar="N", min=1, help="How many to play.")] = 1,
    seed: Seed = 0,
    record: Annotated[
        str | None, Option(metavar="DIR", help="Save each match in this folder.")
    ] = None,
    frozen: Frozen = False,
    as_json: Json = False,
) -> None:
    """Play a series of Alpha Fighter matches, with no window."""
    with Console() as console:
        series = sparring.fight(
            first,
            second,
            matches=matches,
            seed=seed,
            record=record,
            frozen=frozen,
            listener=console,
        )
    if as_json:
        show_json(asdict(series))
        return
    rows = (
        (f"p{port}", name, character, f"{wins:,}", f"{wins / matches:.0%}")
        for port, name, character, wins in zip(
            (1, 2), series.names, series.characters, series.wins, strict=True
        )
    )
    show_table([("Side", "Agent", "Character", "Wins", "Share"), *rows], "<<<>>")
    if draws := matches - sum(series.wins):
        show(counted(draws, "draw"))
    if record is not None:
        show(f"Recorded in {record}")


def play(
    agents: Annotated[
        list[str] | None,
        Argument(metavar="[AGENT [AGENT]]", help=f"One is your opponent. you, {AGENTS}"),
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="For the first match.")] = None,
    frozen: Frozen = False,
) -> None:
    """Play Alpha Fighter in a window, and fight your ghost."""
    with Console() as console:
        sparring.play(*agents or (), seed=seed, frozen=frozen, listener=console)


def watch(
    file: Annotated[str, Argument(metavar="FILE", help="A .match file.")],
    video: Annotated[
        str | None, Option(metavar="FILE", help="Write a .gif or an .mp4, with no screen.")
    ] = None,
    start: Annotated[float, Option(metavar="SECONDS", help="Begin this far in.")] = 0,
    seconds: Annotated[float | None, Option(metavar="N", help="The video's length.")] = None,
    volumes: Annotated[
        bool, Option("--volumes", help="Show what hits and what can be hit.")
    ] = False,
) -> None:
    """Watch a saved match, or make a video of it."""
    with Console() as console:
        sparring.watch(
            file, video=video, start=start, seconds=seconds, volumes=volumes, listener=console
        )
    if video is not None:
        show(f"Wrote {video}")


def demo() -> None:
    pass
