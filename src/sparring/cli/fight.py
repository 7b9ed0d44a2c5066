"""Commands that play Alpha Fighter with no window."""

from dataclasses import asdict
from typing import Annotated, Literal

from typer import Argument, Option

import sparring
from sparring.cli.options import (
    AGENTS,
    Counter,
    Force,
    Frozen,
    Game,
    Json,
    Level,
    Output,
    Scheduler,
    Seed,
    Workers,
)
from sparring.cli.output import show, show_json, show_table
from sparring.cli.progress import Console
from sparring.cli.scout import score_of
from sparring.support.text import counted

_DEMO_RATES = {
    "attacks a minute": ".1f",
    "specials a minute": ".1f",
    "cancels a minute": ".1f",
    "share of time guarding": ".0%",
    "mean distance": ",.0f",
    "mean combo length": ".2f",
}


def fight(
    first: Annotated[str, Argument(metavar="AGENT", help=AGENTS)],
    second: Annotated[str, Argument(metavar="AGENT", help="The same, for the right side.")],
    matches: Annotated[int, Option(metavar="N", min=1, help="How many to play.")] = 1,
    seed: Seed = 0,
    record: Annotated[
        str | None, Option(metavar="DIR", help="Save each match in this folder.")
    ] = None,
    frozen: Frozen = False,
    counter: Counter = 0,
    difficulty: Level = "normal",
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
    game: Annotated[
        str | None,
        Option(metavar="module:Class", help="A game of your own.", show_default="Alpha Fighter"),
    ] = None,
    force: Force = False,
) -> None:
    """Play a series of matches, with no window."""
    with Console() as console:
        series = sparring.fight(
            first,
            second,
            matches=matches,
            seed=seed,
            record=record,
            frozen=frozen,
            counter=counter,
            difficulty=difficulty,
            game=game,
            workers=workers,
            scheduler=scheduler,
            force=force,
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
    counter: Counter = 0,
    difficulty: Annotated[
        Literal["easy", "normal", "hard", "even"] | None,
        Option(help="The rival's.", show_default="as last chosen"),
    ] = None,
) -> None:
    """Play Alpha Fighter in a window, and fight your ghost."""
    with Console() as console:
        sparring.play(
            *agents or (),
            seed=seed,
            frozen=frozen,
            counter=counter,
            difficulty=difficulty,
            listener=console,
        )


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
    force: Force = False,
) -> None:
    """Watch a saved match, or make a video of it."""
    with Console() as console:
        sparring.watch(
            file,
            video=video,
            start=start,
            seconds=seconds,
            volumes=volumes,
            force=force,
            listener=console,
        )
    if video is not None:
        show(f"Wrote {video}")


def rival(
    output: Output,
    ghost: Annotated[
        str | None, Option(metavar="X.ghost", help="Arrive knowing this player.")
    ] = None,
    tactics: Annotated[str | None, Option(metavar="FILE", help="Use these tactics.")] = None,
    game: Game = None,
    seed: Seed = 0,
    force: Force = False,
) -> None:
    """Make a .rival file, which remembers what it learns."""
    with Console() as console:
        sparring.make_rival(
            output,
            ghost=ghost,
            tactics=tactics,
            game=game,
            seed=seed,
            force=force,
            listener=console,
        )
    show(f"Wrote {output}")


def demo(
    persona: Annotated[
        str, Option(metavar="NAME", help="The scripted player to learn.")
    ] = "rushdown",
    seed: Seed = 0,
    output: Annotated[
        str | None, Option("--output", "-o", metavar="DIR", help="Keep the ghost and a match here.")
    ] = None,
    as_json: Json = False,
    force: Force = False,
) -> None:
    """Learn a scripted player's ghost, and show how alike they fight. It needs no files."""
    with Console() as console:
        result = sparring.demo(persona, seed=seed, output=output, force=force, listener=console)
    if as_json:
        show_json(asdict(result))
        return
    show(
        f"A ghost learned {result.minutes_learned:.0f} minutes of the "
        f"scripted player {result.persona}.",
        f"Then each fought {result.matches} matches against opponents that "
        "the ghost had not seen it meet.",
        "",
    )
    rows = (
        (name, *(f"{rates.get(name, 0):{style}}" for rates in result.rates.values()))
        for name, style in _DEMO_RATES.items()
    )
    scores = "likeness, out of 100", "", score_of(result.likeness), score_of(result.likeness_before)
    show_table([("", *map(str.capitalize, result.rates)), *rows, scores], "<>>>")
    habits = (
        (f"{habit.move} {habit.cue}", *(f"{rate:.0%}" for rate in habit.rates.values()))
        for habit in result.habits
    )
    show("")
    show_table([("Habits", *map(str.capitalize, result.rates)), *habits], "<>>>")
    show("", "Now fight your own ghost: sparring play")
