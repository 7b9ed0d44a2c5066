"""The values and the table of typical play that ship for Melee.

python -m benchmarks.scouting.typical REPLAYS...
"""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace

import sparring
from sparring.analysis.notes import GameNotes, Scout
from sparring.analysis.outcomes import NO_CONTEST
from sparring.analysis.typical import Typical
from sparring.analysis.values import Sample, ValueModel
from sparring.corpus.corpus import Paths
from sparring.profiles.loader import BUILT_IN, load_report_spec
from sparring.support.outputs import writing_text


def _singles(paths: Paths) -> Iterator[tuple[sparring.Recording, int]]:
    games = sparring.recordings(paths, workers=1)
    return ((game, game.fighters[0].port) for game in games if len(game.fighters) == 2)


def samples_of(scout: Scout, paths: Paths) -> list[Sample]:
    return [sample for game in _singles(paths) for sample in scout.samples(*game)]


def notes_on(scout: Scout, paths: Paths) -> list[GameNotes]:
    return [scout.study(*game) for game in _singles(paths)]


def typical_of(scout: Scout, games: Iterable[GameNotes]) -> Typical:
    fought = (game for game in games if game.result not in NO_CONTEST)
    sides = ((g, side) for g in fought for side in (g.own, g.opponent) if not side.is_cpu)
    return replace(Typical.of(scout.situations, sides), values=scout.values)


if __name__ == "__main__":
    spec, replays = load_report_spec("melee"), sys.argv[1:]
    melee = Scout(spec, ValueModel.fit(spec, samples_of(Scout(spec), replays)))
    table = typical_of(melee, notes_on(melee, replays)).as_json()
    with writing_text(BUILT_IN / "melee.json", force=True) as file:
        file.write(table)
