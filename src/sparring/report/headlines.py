"""The game plan as cards: each leak with what to do instead, and each read with its answer."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from statistics import median

from sparring.analysis import situations as words
from sparring.analysis.habits import habits_of
from sparring.analysis.phrases import SELF_DESTRUCT
from sparring.report import alternatives as weigh
from sparring.report.alternatives import Alternative
from sparring.report.deaths import deaths
from sparring.report.examples import Facts
from sparring.report.option_facts import OptionFacts
from sparring.report.plan import Item, Planner
from sparring.report.results import character_name

_SHARE_OF_GAMES = 0.1
"""A read's answers are for the characters that the player meets this often."""


class Headlines:
    def __init__(self, options: OptionFacts) -> None:
        self._options, self._dossier, self._table = options, options.dossier, options.table
        met = Counter(game.opponent.character or "" for game in self._table.games)
        self._faced = {name for name, n in met.items() if n >= _SHARE_OF_GAMES * met.total()}
        self._life = self._dossier.scout.values.life
        self.habits = habits_of(self._table)
        self.plan = Planner(self._table, self.habits, self._life, self._faced).plan()

    @cached_property
    def deaths(self) -> list[Facts]:
        return deaths(self._dossier)

    def facts(self) -> Facts:
        return {
            "leaks": list(map(self._leak, self.plan.leaks)),
            "reads": list(map(self._read, self.plan.reads)),
            "early_leaks": list(map(self._leak, self.plan.early_leaks)),
            "early_reads": list(map(self._read, self.plan.early_reads)),
            "stock_value": self._life,
        }

    def _card(self, item: Item) -> Facts:
        card = self._options.habit(item.habit, costly=True)
        headline = f"{words.capitalised(card['situation'])}: {card['move']}"
        return card | {"kind": item.kind, "stake": item.stake, "headline": headline}

    def _leak(self, item: Item) -> Facts:
        card = self._card(item)
        card["cost"] = item.cost
        if item.instead is None:
            return card | self._death(card)
        instead = self._instead(item.habit.row, item.instead, item.cost is not None)
        if item.kind == "never":
            seldom = "almost never" if instead["count"] else "never"
            card["headline"] = f"{words.capitalised(card['situation'])}: {seldom} {instead['name']}"
            times = f"{instead['count']} of {card['chances']} times"
            card["sentence"] = f"{card['headline']}, {times}, but often {card['move']}"
        drill = self._table.situation(item.habit.row).advice.get(card["move"])
        return card | {"instead": instead, "advice": drill or _advice(instead, card["move"])}

    def _instead(self, row: int, better: Alternative, is_proven: bool) -> Facts:
        own = weigh.own_record(self._table, row, better.name)
        count = int(own.uses) if own else 0
        return {
            "name": better.name,
            "count": count,
            "punished": int(own.punished) if own else 0,
            "rate": count / float(self._table.chances[row]),
            "typical": weigh.typical_rates(self._table, row).get(better.name),
            "gain": better.gap.size if is_proven else None,
            "shown_by": None if not is_proven else "own" if better.own.at_least(2) > 0 else "all",
        }

    def _death(self, card: Facts) -> Facts:
        """Its clips are those of the deaths, which begin with what led there."""
        cause = card["move"].removeprefix(words.KILLED_EARLY.removesuffix("{move}"))
        alike = [
            death
            for death in self.deaths
            if death["cause"] == cause
            and (cause == SELF_DESTRUCT or (death["percent"] or 0) < words.EARLY)
        ]
        percents = [death["percent"] for death in alike if death["percent"] is not None]
        percent = median(percents) if percents else None
        name = "self-destructs" if cause == SELF_DESTRUCT else f"deaths to {cause}"
        headline = f"{card['count']} {name}" + (f" at about {percent:.0f}%" if percents else "")
        facts = {"headline": headline, "percent": percent, "advice": _lesson(alike)}
        facts["sentence"] = f"{headline}, of {card['chances']} stocks lost"
        return facts | {"examples": [death | {"punished": True} for death in alike[-3:]]}

    def _read(self, item: Item) -> Facts:
        scout = self._dossier.scout
        answers: list[Facts] = [
            {"name": move, "by": [character_name(scout, who) for who in users if who], "count": n}
            for move, users, n in weigh.answers(self._table, *item.habit[:2], self._faced)
        ]
        told = [a["name"] + (f" ({', '.join(a['by'][:2])})" if a["by"] else "") for a in answers]
        return self._card(item) | {"answers": answers, "advice": f"Cover it with {_either(told)}"}


def _either(names: Sequence[str]) -> str:
    return " or ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def _advice(instead: Facts, move: str) -> str:
    reasons = []
    if instead["gain"] is not None:
        games = "these games" if instead["shown_by"] == "own" else "everyone's games"
        reasons.append(
            f"in {games} it nets {instead['gain']:.1f} more damage each time than {move}"
        )
    if instead["typical"] and instead["typical"] > instead["rate"]:
        reasons.append(f"{instead['typical']:.0%} is typical, against {instead['rate']:.0%} here")
    return ". ".join(
        filter(None, (f"Instead: {instead['name']}", words.capitalised("; ".join(reasons))))
    )


def _lesson(alike: Sequence[Facts]) -> str:
    last = (death["last_choice"] or death["choice"] for death in alike)
    commonest = Counter((each["situation"], each["move"]) for each in last).most_common(1)
    if not commonest or commonest[0][1] < max(len(alike) / 4, 2):
        return "No one choice led to them, so watch the clips for what they share"
    (situation, move), count = commonest[0]
    return f"Change what comes before: {count} followed {move}" + f" {situation}" * bool(situation)
