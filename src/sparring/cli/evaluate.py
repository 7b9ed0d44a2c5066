"""Commands about a player's decisions."""

import csv
import sys
from dataclasses import asdict
from itertools import chain, islice
from typing import Annotated

from typer import Argument, Option

import sparring
from sparring.cli.options import Character, Game, Json, Paths, Player, Workers
from sparring.cli.output import show, show_json, show_table
from sparring.cli.progress import Console
from sparring.support.text import counted, csv_text

_BASELINES = {
    "base": "Its base alone",
    "classic": "The classic ghost",
    "frequencies": "Move frequencies",
}


def evaluate(
    ghost: Annotated[str, Argument(metavar="GHOST", help="The ghost to test.")],
    paths: Paths,
    player: Player = None,
    character: Character = None,
    game: Game = None,
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Measure how well a ghost predicts its owner's moves, beside the baselines."""
    with Console() as console:
        result = sparring.evaluate(
            ghost, paths, player, character=character, game=game, workers=workers, listener=console
        )
    if as_json:
        show_json(asdict(result))
        return
    who = result.player + (f" on {result.character}" if result.character else "")
    show(f"{who}: {counted(result.decisions, 'decision')} in {counted(result.games, 'game')}", "")
    scores = {"This ghost": sparring.Score(result.top1, result.bits)}
    scores |= {_BASELINES[name]: score for name, score in result.baselines.items()}
    rows = ((name, f"{score.top1:.1%}", f"{score.bits:.2f}") for name, score in scores.items())
    show_table([("Model", "Top-1", "Bits"), *rows], "<>>")
    show("", "Top-1: how often its first guess was right. Bits: its mean surprise; less is better.")
    if result.pad_bits is not None:
        show(
            f"The whole pad takes {result.pad_bits:.3f} bits a frame, "
            f"and {result.base_pad_bits:.3f} with its base alone."
        )


def decisions(
    paths: Paths,
    player: Player = None,
    ghost: Annotated[
        str | None,
        Option(
            metavar="FILE", help="Add this ghost's likeliest move, and its odds of the real one."
        ),
    ] = None,
    character: Character = None,
    game: Game = None,
    workers: Workers = None,
) -> None:
    """Print a player's decisions as CSV: file, frame, move."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    with Console(bar=not sys.stdout.isatty()) as console:
        rows = sparring.decisions(
            paths,
            player,
            character=character,
            game=game,
            ghost=ghost,
            workers=workers,
            listener=console,
        )
        first = list(islice(rows, 1))  # bad input fails here, before anything is printed
        writer.writerow(["file", "frame", "move"] + ["predicted", "probability"] * bool(ghost))
        for row in chain(first, rows):
            opinion = [csv_text(row.predicted), f"{row.probability:.6g}"] if row.predicted else []
            writer.writerow([csv_text(row.file), row.frame, csv_text(row.move), *opinion])
