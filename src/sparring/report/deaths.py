"""Why the player died: the hit that opened them up, and the choices that led there."""

from functools import lru_cache
from math import isnan

import numpy as np

from sparring.analysis.dossier import Dossier
from sparring.analysis.notes import GameNotes, Notes, Scout
from sparring.analysis.situations import WAITS, Situations
from sparring.report.examples import Facts, example

_GAMES_WITH_CLIPS = 100
_FALL_SECONDS, _RECENT_SECONDS = 3, 1


def deaths(dossier: Dossier) -> list[Facts]:
    """Each of the player's in the latest games, with a clip from before the opening hit."""
    latest = list(dossier.notes.items())[-_GAMES_WITH_CLIPS:]
    return [death for number, game in latest for death in _deaths_in(dossier, number, game)]


def _deaths_in(dossier: Dossier, number: int, game: GameNotes) -> list[Facts]:
    scout, rate, found = dossier.scout, dossier.scout.spec.profile.frame_rate, []
    words, blame = scout.book.words, _Blame(scout.situations, game.own, rate)
    columns = (column.tolist() for column in (*game.own.deaths, game.own.opened_by))
    for row, opener, hit, cause, percent, opened_by in zip(*columns, strict=True):
        start = opener if opener >= 0 else row - _FALL_SECONDS * rate
        choice, last = blame.choice_at(opener), blame.choice_at(hit if hit >= 0 else row, True)
        facts = {
            "cause": words[cause],
            "percent": None if isnan(percent) else percent,
            "opened_by": words[opened_by] if opener >= 0 else None,
            "opening_frame": game.frame(opener) if opener >= 0 else None,
            "choice": choice or blame.doing(opener) if opener >= 0 else last or blame.doing(row),
            "last_choice": last if last != choice and opener >= 0 else None,
        }
        shown = example(game, number, rate, opener if opener >= 0 else row, (start, row))
        found.append(facts | shown | {"frame": game.frame(row), "clock": game.clock(row)})
    return found


class _Blame:
    def __init__(self, known: Situations, notes: Notes, rate: int) -> None:
        self._known, self._notes, self._recent = known, notes, _RECENT_SECONDS * rate
        self._keys = notes.choices.keys.repeat(notes.choices.counts)

    def choice_at(self, row: int, is_fatal: bool = False) -> Facts | None:
        """The last choice before a row whose fate was still open, in its most telling situation."""
        its, known, choices = self._notes.moments, self._known, self._notes.choices
        is_open = (its.ends >= row) | (its.lives[:, 1] & is_fatal & (its.endings[:, 1] >= row))
        at = np.flatnonzero((is_open & (its.rows < row))[choices.moments])
        moments, told = choices.moments[at], []
        columns = self._keys[at], its.rows[moments], its.options[moments]
        for packed, start, phrase in zip(*(each.tolist() for each in columns), strict=True):
            if (rank := _rank(known, packed, phrase)) is not None:
                key = known.unpack(packed)
                told.append((start + self._recent * (rank == 0), -rank, key, phrase))
        if not told:
            return None
        *_, key, phrase = max(told)
        return {"situation": known.words(key), "move": known.book.text(phrase)}

    def doing(self, row: int) -> Facts:
        shown = self._notes.shown
        word = shown.words[max(int(shown.starts.searchsorted(row - 1, "right")) - 1, 0)]
        return {"situation": None, "move": self._known.book.words[word]}


@lru_cache(maxsize=2**14)
def _rank(known: Situations, packed: int, phrase: int) -> int | None:
    """The lower the better, or None for what is no choice of theirs."""
    key = known.unpack(packed)
    situation = known.all[key.situation]
    if key.condition >= 0 or not known.is_teachable(key):
        return None
    option = known.book.text(phrase)
    if (
        option == WAITS
        or option in situation.forced
        or (situation.is_execution and option not in situation.mistakes)
    ):
        return None
    return ("technique", "event", "state", "range", "move").index(situation.kind)


def events(scout: Scout, game: GameNotes) -> list[Facts]:
    """A game's openings and deaths, in order. Side 0 is the player's."""
    words, found = scout.book.words, []
    for side, notes in enumerate((game.own, game.opponent)):
        openings = notes.opening_rows, notes.openings.moves, notes.openings.damages
        for row, move, damage in zip(*(each.tolist() for each in openings), strict=True):
            label = f"opens with {words[move]}, for {damage:.0f} damage"
            found.append({"at": row, "side": side, "kind": "opening", "label": label})
        for row, _, _, cause, percent in zip(
            *(each.tolist() for each in notes.deaths), strict=True
        ):
            label = f"dies: {words[cause]}" + ("" if isnan(percent) else f" at {percent:.0f}%")
            found.append({"at": row, "side": side, "kind": "death", "label": label})
    return sorted(found, key=lambda event: event["at"])
