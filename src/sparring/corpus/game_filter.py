"""Which of a player's games a report is about."""

import re
import unicodedata
from calendar import monthrange
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import pairwise

from sparring.corpus.corpus import Corpus, Entry
from sparring.corpus.selection import Picks, player_of, spellings
from sparring.profiles.report_spec import ReportSpec
from sparring.support.dates import LONGEST_BREAK, local_day, local_time
from sparring.support.errors import SparringError
from sparring.support.text import counted, fold, printable

_DAYS, _MONTHS = {"day": 1, "week": 7}, {"month": 1, "year": 12}
_UNITS = "|".join(_DAYS | _MONTHS)
_AGO = re.compile(f"last (?P<last>{_UNITS})|(?P<count>[0-9]+|a|one) (?P<unit>{_UNITS})s? ago")


@dataclass(frozen=True)
class GameFilter:
    since: str | None = None
    until: str | None = None
    matchups: Sequence[str] = ()
    stages: Sequence[str] = ()
    opponents: Sequence[str] = ()
    last: int | None = None
    session: bool = False
    before: str | None = None

    def __post_init__(self) -> None:
        if self.last is not None and self.last < 1:
            raise SparringError(f"last must be 1 or more, not {self.last}")

    def apply(self, corpus: Corpus, picks: Picks, spec: ReportSpec, teams: bool = False) -> Picks:
        """All but `last` and `session`, which count only games on the one character."""
        foes = {
            entry: [entrant for entrant in entry.entrants if entrant is not pick.entrant]
            for entry, pick in picks.items()
        }
        met = {
            entry: {spec.profile.character_of(foe) or "" for foe in entrants}
            for entry, entrants in foes.items()
        }
        aliases = {a: each.name for each in spec.profile.characters for a in each.aliases}
        characters = {each.name for each in spec.profile.characters}.union(*met.values())
        matchups = {_named("character", name, characters, aliases) for name in self.matchups}
        known = {*spec.stages, *(entry.stage or "" for entry in picks)}
        stages = {_named("stage", name, known, spec.aliases) for name in self.stages}
        opponents, kept = set(map(fold, self.opponents)), {}
        is_dated = self.since or self.until or self.before
        for entry, pick in picks.items():
            day = local_day(entry.date) or "" if is_dated else ""
            causes = {
                "that are not one against one": len(entry.entrants) != 2 and not teams,
                "with no date": is_dated and not day,
                "from later": self.before and day >= self.before,
                "outside the dates": not (self.since or day) <= day <= (self.until or day),
                "against another character": matchups and not matchups & met[entry],
                "against someone else": opponents
                and not any(opponents & spellings(foe) for foe in foes[entry]),
                "on another stage": stages and entry.stage not in stages,
            }
            if cause := next(filter(causes.get, causes), None):
                corpus.skip(cause)
            else:
                kept[entry] = pick
        if not kept:
            days = sorted(filter(None, (local_day(entry.date) for entry in picks)))
            has_dates = days and (self.since or self.until or self.before)
            span = f". Their games run from {days[0]} to {days[-1]}" if has_dates else ""
            raise corpus.nothing_left(f"no game of {player_of(picks)} is left to report on", span)
        return kept

    def latest(self, corpus: Corpus, entries: Iterable[Entry]) -> list[Entry]:
        """The oldest first. Games with no date keep the order of their files."""
        times = {entry: local_time(entry.date) or datetime.min for entry in entries}
        ordered, first = sorted(times, key=times.__getitem__), 0
        if self.session:
            if times[ordered[-1]] == datetime.min:
                raise SparringError("these games have no dates, so they have no latest session")
            gaps = (times[later] - times[earlier] for earlier, later in pairwise(ordered))
            first = max((at for at, gap in enumerate(gaps, 1) if gap > LONGEST_BREAK), default=0)
        first = max(first, len(ordered) - (self.last or len(ordered)))
        for _ in range(first):
            corpus.skip("from earlier")
        return ordered[first:]

    def words(self, anonymous: bool) -> list[str]:
        people = ["chosen opponents"] if anonymous and self.opponents else self.opponents
        lists = (("against", self.matchups), ("against", people), ("on", self.stages))
        return [
            *(f"{word} {' or '.join(names)}" for word, names in lists if names),
            *["the latest session"] * self.session,
            *([f"the last {counted(self.last, 'game')}"] if self.last else []),
        ]


def day_of(text: str) -> str:
    """A week or a month is counted back from today, so "last month" is "a month ago"."""
    try:
        if not (ago := _ago(text)):
            return date.fromisoformat(text.strip()).isoformat()
        count = int(ago["count"]) if (ago["count"] or "").isdigit() else 1
        today, unit = date.today(), ago["unit"] or ago["last"]
        if unit in _DAYS:
            return (today - timedelta(count * _DAYS[unit])).isoformat()
        year, month = divmod(12 * today.year + today.month - 1 - count * _MONTHS[unit], 12)
        return date(year, month + 1, min(today.day, monthrange(year, month + 1)[1])).isoformat()
    except (ValueError, OverflowError):
        raise SparringError(
            f'{text!r} is not a date such as 2024-06-30, yesterday, "last month" or "2 weeks ago"'
        ) from None


def _ago(text: str) -> re.Match[str] | None:
    words = " ".join(fold(text).split())
    return _AGO.fullmatch({"today": "0 days ago", "yesterday": "1 day ago"}.get(words, words))


def is_day(text: str) -> bool:
    """Whether it is meant as one."""
    return bool(_ago(text)) or fold(text).endswith(" ago") or bool(re.match("[0-9]{4}-", text))


def _named(kind: str, text: str, names: Iterable[str], aliases: Mapping[str, str]) -> str:
    """The name that a player means: by its spelling, a nickname, or a part that only it has."""
    known = sorted(filter(None, names))
    by_spelling = {_bare(alias): name for alias, name in aliases.items()}
    by_spelling |= {_bare(name): name for name in known}
    partial = [name for name in known if _bare(text) in _bare(name)]
    if found := by_spelling.get(_bare(text), partial[0] if len(partial) == 1 else None):
        return found
    choices = f"the choices are {printable(', '.join(known))}" if known else "these games name none"
    raise SparringError(f"no {kind} is called {text!r}: {choices}")


def _bare(name: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", fold(name))))
