"""The command line. It only wires options to the public calls, which it imports late."""

import os
import sys
from typing import Annotated

import typer

import sparring
from sparring.cli import bridges, evaluate, fight, files, learn, melee, scout, serve, study, wiring
from sparring.cli.output import flush_results, prepare_streams, say
from sparring.support.errors import SparringError

app = typer.Typer(
    help="Learn how a person plays a fighting game, and fight their ghost.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    fight.demo,
    fight.play,
    fight.fight,
    fight.watch,
    fight.rival,
    files.players,
    learn.learn,
    evaluate.evaluate,
    scout.scout,
    scout.likeness,
    scout.identify,
    files.inspect,
    evaluate.decisions,
    learn.merge,
    learn.base,
    files.convert,
    files.profile,
    files.export,
    wiring.wiring,
    melee.melee,
    serve.serve,
    bridges.emulate,
    bridges.ram,
    bridges.fightingice,
    study.study,
):
    app.command()(command)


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
            app(prog_name="sparring")
        finally:
            flush_results()
    except BrokenPipeError:  # the reader has all that it wants, as `head` does
        sys.exit(1)
    except (SparringError, OSError) as error:  # the latter from a full disk behind standard output
        say(f"error: {error}")
        sys.exit(2)
