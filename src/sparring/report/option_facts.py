"""What a report says of one option: its rate, how it ends, and where to see it."""

from collections import Counter
from math import inf

from sparring.analysis.dossier import Dossier
from sparring.analysis.habits import Habit, described
from sparring.analysis.intervals import Z95, wilson
from sparring.analysis.options import OptionTable
from sparring.analysis.tally import Sums
from sparring.analysis.typical import Record
from sparring.report.alternatives import gap_between
from sparring.report.examples import Facts, examples

ENOUGH = 20
"""Chances, for a rate to be shown without a warning."""


class OptionFacts:
    def __init__(self, dossier: Dossier, compared: OptionTable | None = None) -> None:
        self.dossier, self.table, self._compared = dossier, dossier.table, compared

    def option(self, row: int, column: int, shown: int = 2, costly: bool = False) -> Facts:
        table, sums = self.table, self.table.sums(row, column)
        chances, count = int(table.chances[row]), int(sums.uses)
        low, high = wilson(count, chances, table.clustering[row, column])
        punished = Counter[str]()
        for blows in table.punishers(row, column):
            punished[blows.move] += blows.times
        typical, against = table.typical_rate(row, column), self._against(row, column)
        return {
            "name": table.options[column],
            "count": count,
            "rate": count / chances,
            "low": low,
            "high": high,
            "others": typical if self._compared is None else against and against["rate"],
            "gain": sums.gains / count,
            "punished": {
                "count": punished.total(),
                "rate": punished.total() / count,
                "by": [{"name": name, "count": times} for name, times in punished.most_common(3)],
                "damage": sums.taken,
                "stocks": int(sums.deaths),
            },
            "won": {"hits": int(sums.lands), "damage": sums.dealt, "stocks": int(sums.kills)},
            "examples": examples(self.dossier, table.uses(row, column)[0], shown, row, costly),
        }

    def habit(self, habit: Habit, costly: bool = False) -> Facts:
        table, (row, column) = self.table, habit[:2]
        facts = self.option(row, column, 3, costly)
        del facts["name"], facts["others"]
        if against := self._against(row, column):
            facts["against"] = against
        return (
            described(table, habit)
            | {
                "games": int(table.sums(row, column).games),
                "outcome": self._outcome(row, column),
                "instead": None,
            }
            | facts
        )

    def _against(self, row: int, column: int) -> Facts | None:
        other, name = self._compared, self.table.options[column]
        if other is None or (theirs := other.row_of.get(self.table.keys[row])) is None:
            return None
        count = int(other.used[theirs, other.columns[name]]) if name in other.columns else 0
        chances = int(other.chances[theirs])
        return {"count": count, "chances": chances, "rate": count / chances}

    def _outcome(self, row: int, column: int) -> Facts:
        """It pays or costs only if it surely ends better or worse than their other choices."""
        whole, own = self.table.sums(row), self.table.sums(row, column)
        rest = Sums(*(total - part for total, part in zip(whole, own, strict=True)))
        gap = gap_between(Record.of(own), Record.of(rest), Record.of(whole).variance, inf)
        verdict = "costs" if gap.at_least(Z95) > 0 else "pays" if gap.at_least(-Z95) < 0 else None
        return _means(own) | {
            "otherwise": _means(rest) if rest.uses > 1 else None,
            "verdict": verdict or "unclear",
        }


def _means(sums: Sums) -> Facts:
    return {"dealt": sums.soon_dealt / sums.uses, "taken": sums.soon_taken / sums.uses}
