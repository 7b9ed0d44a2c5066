"""The ghost paper's experiment."""

from typing import Annotated, Literal

from typer import Argument, BadParameter, Option

import sparring
from sparring.cli.arguments import with_patterns
from sparring.cli.options import Force, Json
from sparring.cli.output import show, show_json, show_table
from sparring.cli.progress import Console
from sparring.support.text import counted

_HEADER = (
    "",
    "Player_Player A",
    "Ghost_Player A",
    "Delta A",
    "Player_Player B",
    "Ghost_Player B",
    "Delta B",
    "Score",
)


def study(
    rows: Annotated[
        list[str] | None,
        Argument(
            metavar="[ROWS.csv]...", help="Add these up, and run nothing.", callback=with_patterns
        ),
    ] = None,
    output: Annotated[
        str, Option("--output", "-o", metavar="FILE", help="The CSV file to add a row to.")
    ] = "study.csv",
    name: Annotated[str, Option(metavar="TEXT", help="For your row.")] = "",
    scripted: Annotated[
        int, Option(metavar="N", min=0, help="Run N scripted players, with no window.")
    ] = 0,
    plot: Annotated[str | None, Option(metavar="X.svg", help="Draw the paper's figure 7.")] = None,
    seed: Annotated[
        int | None, Option(metavar="N", help="The same seed gives the same study.")
    ] = None,
    method: Annotated[
        Literal["habits", "classic"], Option(help="With classic, you meet the paper's own ghost.")
    ] = "habits",
    as_json: Json = False,
    force: Force = False,
) -> None:
    """Play along, blind, with your own replay and with your ghost, as in the ghost paper."""
    if rows and scripted:
        raise BadParameter("give rows to add up, or --scripted, but not both")
    if not rows:
        with Console() as console:
            sparring.study(
                output, name=name, scripted=scripted, seed=seed, method=method, listener=console
            )
    tables = sparring.study_table(rows or output, plot=plot, force=force)
    if as_json:
        show_json(tables)
        return
    for table in tables:
        who = counted(table["players"], "scripted player" if table["scripted"] else "human player")
        show(f"Ghost: {table['ghost']}. From {who}.")
        lines = (
            (line.title(), *map(_number, table[line].values()))
            for line in ("min", "max", "average")
        )
        show_table([_HEADER, *lines], "<>>>>>>>")
        show(
            f"Closeness, in percent: {_number(table['closeness_a'])} by A, "
            f"{_number(table['closeness_b'])} by B",
            "",
        )


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"
