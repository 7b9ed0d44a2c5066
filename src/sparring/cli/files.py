"""Commands that look into files."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

import sparring
from sparring.cli.facts import show_facts
from sparring.cli.options import Anonymous, Force, Game, Json, Output, Paths, Scheduler, Workers
from sparring.cli.output import show, show_json, show_table
from sparring.cli.progress import Console


def players(
    paths: Paths,
    game: Game = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """List who is in these recordings, on what, and for how long."""
    with Console() as console:
        found = sparring.players(
            paths, game=game, workers=workers, scheduler=scheduler, listener=console
        )
    if as_json:
        show_json([asdict(row) for row in found])
        return
    header = ("Player", "Character", "Games", "Minutes", "Last played", "Also known as")
    rows = (
        (
            row.player + " (CPU)" * row.cpu,
            row.character or "",
            f"{row.games:,}",
            f"{row.minutes:,.1f}",
            (row.last_played or "")[:10],
            ", ".join(row.aliases[:3]) + ", ..." * (len(row.aliases) > 3),
        )
        for row in found
    )
    show_table([header, *rows], "<<>><<")


def inspect(
    file: Annotated[str, Argument(metavar="FILE", help="A ghost, base, profile or recording.")],
    game: Game = None,
    as_json: Json = False,
) -> None:
    """Describe a ghost, base, profile or recording."""
    with Console() as console:
        facts = sparring.inspect(file, game=game, listener=console)
    (show_json if as_json else show_facts)(facts)


def profile(
    paths: Paths,
    output: Output,
    columns: Annotated[
        str | None, Option(metavar="A,B,...", help="The columns of a table with no header.")
    ] = None,
    pattern: Annotated[
        str | None, Option(metavar="REGEX", help="For a text log: its named groups are columns.")
    ] = None,
    game: Annotated[
        str | None, Option(metavar="PROFILE", help="Keep this one's name, [log] and [emulator].")
    ] = None,
    frame_rate: Annotated[
        int | None, Option(metavar="N", min=1, max=1000, help="Frames a second.", show_default="60")
    ] = None,
    as_json: Json = False,
    force: Force = False,
) -> None:
    """Draft a game's profile from its logs, and say what was guessed."""
    with Console() as console:
        drafted = sparring.draft(
            paths,
            output,
            game=game,
            columns=columns.split(",") if columns else (),
            pattern=pattern,
            frame_rate=frame_rate,
            force=force,
            listener=console,
        )
    if as_json:
        show_json({"file": output, **asdict(drafted)})
    else:
        show(f"Wrote {output}", *(f"  {line}" for line in (*drafted.guesses, *drafted.doubts)))


def export(
    ghost: Annotated[
        str, Argument(metavar="FILE", help="A ghost, or a base for a game that learns its own.")
    ],
    output: Annotated[str, Option("--output", "-o", metavar="DIR", help="The folder to write.")],
    game: Annotated[
        str | None, Option(metavar="PROFILE", help="After a patch: match its moves by name.")
    ] = None,
    binding: Annotated[
        list[str] | None,
        Option(metavar="LANGUAGE", help="Add a wrapper for csharp, lua or javascript."),
    ] = None,
    names: Annotated[bool, Option("--names", help="Keep its owner's names and codes.")] = False,
    as_json: Json = False,
    force: Force = False,
) -> None:
    """Write a ghost as one flat file, with the C runtime and an example."""
    with Console() as console:
        sparring.export(
            ghost,
            output,
            game=game,
            binding=binding or (),
            names=names,
            force=force,
            listener=console,
        )
    if as_json:
        show_json({"folder": output})
    else:
        target = f"run-{binding[0]}" if binding else "run"
        show(f"Wrote {output}. There, `make {target}` builds and runs the example.")


def convert(
    path: Annotated[str, Argument(metavar="PATH", help="Recordings, a ghost or a case file.")],
    output: Output,
    anonymous: Anonymous = False,
    game: Game = None,
    workers: Workers = None,
    as_json: Json = False,
    force: Force = False,
) -> None:
    """Write a file in another format, which the name after -o chooses.

    \b
    Recordings to .csv: a row per fighter and frame.
    One recording to .txt or .log: the ghost paper's battle log.
    A ghost to .txt or .cases: the ghost paper's case file.
    A case file, with --game, to .ghost: a classic ghost.
    A ghost to .ghost: a copy, which --anonymous makes fit to share.
    """
    with Console() as console:
        sparring.convert(
            path,
            output,
            anonymous=anonymous,
            game=game,
            workers=workers,
            force=force,
            listener=console,
        )
    if as_json:
        show_json({"file": output})
    else:
        show(f"Wrote {output}")
