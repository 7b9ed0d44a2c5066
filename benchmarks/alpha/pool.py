"""Matches among the personas, and the bases that are trained on them.

`python -m benchmarks.alpha.pool FOLDER` records the matches of the shipped base.
"""

import sys
from itertools import product
from pathlib import Path

import sparring
from sparring.agents.contender import make_contender
from sparring.agents.series import play_series
from sparring.alpha.personas import styles
from sparring.alpha.roster import CHARACTERS
from sparring.formats.match_file import save_match

PERSONAS = tuple(styles())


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


def base_without(persona: str, folder: Path) -> sparring.Base:
    """It has seen no match that the persona is in, on either side."""
    path = folder / f"without-{persona}.base"
    if not path.exists():
        matches = [match for match in (folder / "pool").iterdir() if persona not in match.name]
        sparring.save(sparring.train_base(matches, workers=1), path, force=True)
    return sparring.load_base(path)


if __name__ == "__main__":
    record_pool(Path(sys.argv[1]))
