"""The command line. It only wires options to the public calls, which it imports late."""

import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

import sparring
from sparring.cli import (
    bridges,
    evaluate,
    fight,
    files,
    ikemen,
    learn,
    local_app,
    melee,
    scout,
    serve,
    study,
    wiring,
)
from sparring.cli.arguments import as_meant
from sparring.cli.help import Command, Group
from sparring.cli.output import flush_results, prepare_streams, say
from sparring.support.errors import SparringError

app = typer.Typer(
    cls=Group,
    help="Learn how a person plays a fighting game, and fight their ghost.",
    rich_markup_mode=None,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_GROUPS: dict[str, tuple[Callable[..., None], ...]] = {
    "Play": (
        local_app.app,
        fight.demo,
        fight.play,
        melee.melee,
        ikemen.ikemen,
        fight.fight,
        fight.watch,
        fight.rival,
    ),
    "Learn": (files.players, learn.learn, learn.merge, files.inspect, files.convert),
    "Scout": (scout.scout, scout.likeness, scout.identify),
    "Your game": (
        files.profile,
        serve.serve,
        files.export,
        wiring.wiring,
        bridges.emulate,
        bridges.ram,
    ),
    "Research": (
        evaluate.evaluate,
        evaluate.decisions,
        learn.base,
        bridges.fightingice,
        study.study,
    ),
}
for group, commands in _GROUPS.items():
    for command in commands:
        app.command(cls=Command, rich_help_panel=group)(command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"sparring {sparring.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def main() -> None:
    prepare_streams()
    # Sparring shares out the cores itself, and starting BLAS's own threads takes time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        try:
            app(as_meant(sys.argv[1:]), prog_name="sparring", windows_expand_args=False)
        finally:
            flush_results()
    except BrokenPipeError:  # the reader has all that it wants, as `head` does
        sys.exit(1)
    except (SparringError, OSError) as error:  # the latter from a full disk behind standard output
        say(f"error: {error}")
        sys.exit(2)
