"""Matches among the personas and among the crowd, and a base that has seen only the crowd.

`python -m benchmarks.alpha.pool FOLDER` records the matches of the shipped base.
"""

import sys
from itertools import product
from pathlib import Path

import sparring
from benchmarks.crowd.stranger import stranger
from sparring.agents.contender import make_contender
from sparring.agents.series import play_series
from sparring.alpha.personas import styles
from sparring.alpha.roster import CHARACTERS
from sparring.formats.match_file import save_match

PERSONAS = tuple(styles())
_CROWD_MATCHES = 512


def record_pool(folder: Path) -> None:
    """Each persona against each, on each port: on their own characters, and then on the others."""
    folder.mkdir(parents=True, exist_ok=True)
    for seed, (first, second, swapped) in enumerate(product(PERSONAS, PERSONAS, (0, 1))):
        path = folder / f"{first}-{second}-{swapped}.match"
        if not path.exists():
            sides = (make_contender(_on(name, swapped)) for name in (first, second))
            save_match(next(play_series(*sides, 1, seed)), path)


def _on(persona: str, swapped: int) -> str:
    return (
        f"persona:{persona}@{CHARACTERS[CHARACTERS.index(styles()[persona].character) ^ swapped]}"
    )


def record_crowd(folder: Path) -> None:
    """Each stranger plays once."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(_CROWD_MATCHES):
        if not (path := folder / f"strangers-{number}.match").exists():
            sides = stranger(number), stranger(_CROWD_MATCHES + 1 + number)
            save_match(next(play_series(*sides, 1, number)), path)


def crowd_base(folder: Path) -> sparring.Base:
    """Unlike the shipped base, it has seen no match of any persona."""
    path = folder / "crowd.base"
    if not path.exists():
        record_crowd(folder / "crowd")
        sparring.save(sparring.train_base(folder / "crowd"), path, force=True)
    return sparring.load_base(path)


if __name__ == "__main__":
    record_pool(Path(sys.argv[1]))
    record_crowd(Path(sys.argv[1]))
