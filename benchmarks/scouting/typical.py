"""The table of typical play that ships for Melee.

python -m benchmarks.scouting.typical REPLAYS...
"""

import sys
from collections.abc import Iterable

import sparring
from sparring.analysis.notes import GameNotes, Scout
from sparring.analysis.typical import Typical
from sparring.corpus.corpus import Paths
from sparring.profiles.loader import BUILT_IN, load_report_spec
from sparring.support.outputs import writing_text


def notes_on(scout: Scout, paths: Paths) -> list[GameNotes]:
    games = (game for game in sparring.recordings(paths, workers=1) if len(game.fighters) == 2)
    return [scout.study(game, game.fighters[0].port) for game in games]


def typical_of(scout: Scout, games: Iterable[GameNotes]) -> Typical:
    fought = (game for game in games if game.result != "warm-up")
    sides = ((game, side) for game in fought for side in (game.own, game.opponent))
    return Typical.of(scout.situations, sides)


if __name__ == "__main__":
    melee = Scout(load_report_spec("melee"))
    with writing_text(BUILT_IN / "melee.json", force=True) as file:
        file.write(typical_of(melee, notes_on(melee, sys.argv[1:])).as_json())
