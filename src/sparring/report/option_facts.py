"""What a report says of one option: its rate, how it ends, and where to see it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from sparring.analysis.habits import Habit
from sparring.analysis.intervals import Z95, wilson
from sparring.analysis.notes import GameNotes
from sparring.analysis.options import OptionTable, worth_of
from sparring.analysis.situations import capitalised
from sparring.support.compiled import Ints

Facts: TypeAlias = dict[str, Any]
ENOUGH = 20
"""Chances, for a rate to be shown without a warning."""
_RECENT_GAMES, _FEWEST_TO_ADVISE = 30, 8
_SAFER = 0.8
"""An option is advised only if it is punished under this share as often."""
_LEAD_IN, _LEAD_OUT, _LONGEST_CLIP = 0.6, 0.6, 4
"""In seconds."""


def example(game: GameNotes, number: int, rate: int, row: int, span: tuple[int, int]) -> Facts:
    """A moment, and the frames of a clip that shows it. `number` counts games from 0."""
    first = max(
        span[0] - round(_LEAD_IN * rate), row - round((_LONGEST_CLIP - _LEAD_OUT) * rate), 0
    )
    last = min(span[1] + round(_LEAD_OUT * rate), first + _LONGEST_CLIP * rate, game.length - 1)
    return {
        "file": game.file,
        "frame": game.frame(row),
        "clock": game.clock(row),
        "game": number + 1,
        "frames": [game.frame(first), game.frame(last)],
        "rows": [first, row, last],
    }


class OptionFacts:
    def __init__(
        self, table: OptionTable, numbers: Sequence[int], rate: int, compared: OptionTable | None
    ) -> None:
        """`numbers` has the place of each of the table's games among all that were read."""
        self.table, self._numbers, self._rate, self._compared = table, numbers, rate, compared

    def option(self, row: int, column: int, examples: int = 2, costly: bool = False) -> Facts:
        table, (moments, _) = self.table, self.table.uses(row, column)
        chances, its = int(table.chances[row]), table.moments
        low, high = wilson(len(moments), chances, table.clustering[row, column])
        punishers = its.punishers[moments]
        punished = Counter(punishers[punishers >= 0].tolist())
        (dealt, kills), (taken, deaths) = table.toll(moments, 0), table.toll(moments, 1)
        typical, against = table.typical_rate(row, column), self._against(row, column)
        return {
            "name": table.options[column],
            "count": len(moments),
            "rate": len(moments) / chances,
            "low": low,
            "high": high,
            "others": typical if self._compared is None else against and against["rate"],
            "punished": {
                "count": punished.total(),
                "rate": punished.total() / len(moments),
                "by": [
                    {"name": table.known.book.words[word], "count": count}
                    for word, count in punished.most_common(3)
                ],
                "damage": taken,
                "stocks": deaths,
            },
            "won": {"hits": int(its.lands[moments].sum()), "damage": dealt, "stocks": kills},
            "examples": self.examples(moments, examples, row, costly),
        }

    def habit(self, habit: Habit, costly: bool = False) -> Facts:
        table, (row, column) = self.table, habit[:2]
        facts = self.option(row, column, 3, costly)
        moments, others = table.uses(row, column)
        move, situation, chances = facts.pop("name"), table.words(row), int(table.chances[row])
        then, typical = (
            [table.options[each] for each in habit.then],
            table.typical_rate(row, column),
        )
        norm = None if typical is None else table.norms[row]
        otherwise = (
            float(table.otherwise.rates[row, column]) if table.otherwise.worth[row] else None
        )
        del facts["others"]
        times = f"{len(moments)} of {chances} times"
        routine = f", usually followed by {' and '.join(then)}" if then else ""
        if against := self._against(row, column):
            facts["against"] = against
        return {
            "situation": situation,
            "move": move,
            "then": then,
            "sentence": f"{capitalised(situation)}: {move}, {times}{routine}",
            "chances": chances,
            "typical": typical if norm else otherwise,
            "compared_with": norm[1] if norm else None if otherwise is None else "otherwise",
            "otherwise": otherwise,
            "games": len(np.unique(table.game_of[moments])),
            "outcome": self._outcome(moments, others),
            "instead": self._instead(row, column),
        } | facts

    def _against(self, row: int, column: int) -> Facts | None:
        other, name = self._compared, self.table.options[column]
        if other is None or (theirs := other.row_of.get(self.table.keys[row])) is None:
            return None
        count = int(other.used[theirs, other.options.index(name)]) if name in other.options else 0
        chances = int(other.chances[theirs])
        return {"count": count, "chances": chances, "rate": count / chances}

    def _instead(self, row: int, column: int) -> Facts | None:
        """The option in a key situation that was punished least in like spots, if clearly less."""
        table, situation = self.table, self.table.situation(row)
        if not situation.is_key:
            return None
        moments, is_punished = table.uses(row, column)[0], table.moments.punishers >= 0
        is_harmed = is_punished | table.moments.lives[:, 1]
        ceilings = {}
        for other in np.flatnonzero(table.used[row] >= _FEWEST_TO_ADVISE).tolist():
            theirs = table.uses(row, other)[0]
            weights = table.alike(moments, theirs)
            if (
                table.options[other] not in situation.forced | situation.mistakes
                and (worth := worth_of(weights)) >= _FEWEST_TO_ADVISE
                and 2 * weights.sum() >= len(moments)
                and is_punished[theirs].mean() < _SAFER * is_punished[moments].mean()
            ):
                rate = float(np.average(is_harmed[theirs], weights=weights))
                if rate < _SAFER * is_harmed[moments].mean():
                    ceilings[other] = wilson(rate * worth, worth)[1]
        best = min(ceilings, key=ceilings.__getitem__, default=None)
        if best is None or ceilings[best] >= 0.1 + is_harmed[moments].mean():
            return None
        theirs = table.uses(row, best)[0]
        punished = int(is_punished[theirs].sum())
        return {"name": table.options[best], "count": len(theirs), "punished": punished}

    def examples(
        self, moments: Ints, count: int, row: int | None = None, costly: bool = False
    ) -> list[Facts]:
        """Spread over the latest games. Of several, the first is punished if any ever was."""
        table = self.table
        chances, delays = (moments, 0 * moments) if row is None else table.chances_in(row)
        recent = moments[table.game_of[moments] >= len(table.games) - _RECENT_GAMES]
        moments = recent if len(recent) >= count else moments[-count:]
        punished = moments[
            (table.moments.punishers[moments] >= 0) | table.moments.lives[moments, 1]
        ]
        chosen = _spread(punished, count if costly else int(count > 1))
        chosen += _spread(np.setdiff1d(moments, chosen), count - len(chosen))
        found = []
        for moment in chosen:
            at, end = int(table.moments.rows[moment]), int(table.moments.ends[moment])
            cue = at - min(int(delays[np.searchsorted(chances, moment)]), 2 * self._rate)
            game = table.game_of[moment]
            shown = example(table.games[game], self._numbers[game], self._rate, at, (cue, end))
            found.append(shown | {"punished": bool(table.moments.punishers[moment] >= 0)})
        return found

    def _outcome(self, moments: Ints, others: Ints) -> Facts:
        """It pays or costs only if it surely ends better or worse than their other choices."""
        outcomes = self.table.moments.damages[:, 2:]
        facts = _means(outcomes[moments]) | {"otherwise": None, "verdict": "unclear"}
        if min(len(others), len(moments)) > 1:
            (net, error), (usual, usual_error) = map(self._net, (moments, others))
            facts["otherwise"] = _means(outcomes[others])
            if abs(net - usual) > Z95 * np.hypot(error, usual_error):
                facts["verdict"] = "pays" if net > usual else "costs"
        return facts

    def _net(self, moments: Ints) -> tuple[float, float]:
        """Its mean, and the larger of its standard errors by moment and by game."""
        net = self.table.moments.damages[moments, 2:].astype(float) @ (1, -1)
        surprises = net - net.mean()
        by_game = np.bincount(self.table.game_of[moments], surprises)
        scatter = max(np.linalg.norm(surprises), np.linalg.norm(by_game))
        return float(net.mean()), float(scatter / (len(net) - 1))


def _means(outcomes: Any) -> Facts:
    return dict(zip(("dealt", "taken"), outcomes.mean(axis=0, dtype=float).tolist(), strict=True))


def _spread(moments: Ints, count: int) -> list[int]:
    places = np.linspace(0, len(moments), 2 * count + 1)[1::2].astype(int)
    return list(moments[np.unique(places)].tolist()) if len(moments) else []
