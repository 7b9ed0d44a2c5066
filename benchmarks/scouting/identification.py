"""Whose game is this, among the players of the same character and fold?"""

import numpy as np

import sparring
from benchmarks.data import Bench
from benchmarks.report import Report

_MUST = {1: 66, 3: 57}


def run(bench: Bench, report: Report) -> None:
    sets, rows = [s for s in bench.sets if s.character in ("fox", "falco")], []
    for count, must in _MUST.items():
        ghosts = {
            s: sparring.learn(s.split(count)[0], s.player, base=bench.bases[s.other_fold])
            for s in sets
        }
        first, named, refused = [], [], []
        for own in sets:
            among = {
                s.player: ghosts[s]
                for s in sets
                if (s.character, s.fold) == (own.character, own.fold)
            }
            strangers = {name: ghost for name, ghost in among.items() if name != own.player}
            tested = own.split(count)[1]
            for verdict in sparring.identify(tested, own.player, among=among):
                first.append(next(iter(verdict.bits)) == own.player)
                named.append(verdict.owner == own.player)
            if strangers:
                refused += [
                    v.owner is None for v in sparring.identify(tested, own.player, among=strangers)
                ]
        rows.append(
            [str(count), *(f"{np.sum(found)} of {len(found)}" for found in (first, named, refused))]
        )
        report.target(
            f"Named after {count}, of {len(first)}", np.sum(first), ">=", must, None, "{}"
        )
    header = [
        "Games learned",
        "Owner comes first",
        "And is not refused",
        "None of these, with the owner left out",
    ]
    report.table("Identification", header, rows)
