"""Results to standard output, and all else to standard error. Users' text stays text."""

import io
import json
import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from sparring.support.text import printable


def prepare_streams() -> None:
    """A name that the console's encoding lacks is spelt out, not fatal."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def flush_results() -> None:
    """Fail now, where it can be reported, and not again as Python exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def say(message: str) -> None:
    with suppress(OSError):  # the terminal may be gone, with work still to be saved
        print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr)


def show(*lines: str) -> None:
    print(*map(printable, lines), sep="\n")


def show_json(result: Any) -> None:
    print(json.dumps(result, indent=2))


def show_table(rows: Iterable[Sequence[str]], align: str) -> None:
    """`align` has a < or a > for each column. No cell is cut or wrapped, so each can be copied."""
    from rich.cells import cell_len

    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (
            format(cell, f"{side}{width - cell_len(cell) + len(cell)}")
            for cell, side, width in zip(row, align, widths, strict=True)
        )
        print("  ".join(padded).rstrip())
