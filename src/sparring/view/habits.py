"""A ghost's habits, as the scouting report finds them, and the matches that show them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import NamedTuple

from sparring.agents.contender import ghost_contender, make_contender
from sparring.agents.series import play_series
from sparring.alpha.game import NAME, AlphaFighter
from sparring.analysis.dossier import Dossier
from sparring.analysis.habits import findings_of, habits_in
from sparring.analysis.notes import GameNotes, Scout
from sparring.game.recording import Recording
from sparring.ghost.ghost import Ghost
from sparring.profiles.loader import load_report_spec
from sparring.view.home import Home, Played
from sparring.view.titles import with_titles

NO_HABITS = "No habit stands out from chance yet. It usually takes about three matches."
MOST_MATCHES, _MATCHES_FOR_HABITS = 40, 12
_PARTNERS = "dojo@kite", "dojo@anvil", "persona:rushdown", "persona:turtle"


@cache
def scout() -> Scout:
    return Scout(load_report_spec(NAME))


def dossier_of(played: Sequence[Played]) -> Dossier:
    return Dossier(scout(), "", None, [_notes(*each) for each in played])


@lru_cache(maxsize=64)
def _notes(recording: Recording, port: int) -> GameNotes:
    return scout().study(recording, port)


def with_findings(home: Home, ghost: Ghost) -> Ghost:
    """Its file then names its owner's habits, for a friend who does not have the matches."""
    played = list(home.saved_matches(ghost, _MATCHES_FOR_HABITS))
    return (
        replace(ghost, findings=findings_of(dossier_of(played), len(played))) if played else ghost
    )


class Occasion(NamedTuple):
    """One time that a habit's situation came up."""

    recording: Recording
    port: int
    cue_row: int
    answer_row: int


@dataclass(frozen=True)
class Habit:
    sentence: str
    situation: str
    move: str
    occasions: tuple[Occasion, ...]
    """Those on which the player did follow the habit."""

    @property
    def key(self) -> str:
        return f"{self.situation}: {self.move}"


def play_of(home: Home, ghost: Ghost) -> list[Played]:
    """Its owner's latest matches. A friend's ghost comes without any, so it plays some."""
    return list(home.saved_matches(ghost, MOST_MATCHES)) or [
        (next(play_series(ghost_contender(ghost), make_contender(partner), 1, seed)), 1)
        for seed, partner in enumerate(_PARTNERS)
    ]


def habits_of(played: list[Played]) -> list[Habit]:
    played = played[-_MATCHES_FOR_HABITS:]
    if not played:
        return []
    rules, character = AlphaFighter().rules, played[-1][0].fighter(played[-1][1]).character or ""
    return [
        Habit(
            with_titles(found["sentence"], character),
            with_titles(found["situation"], character),
            with_titles(found["move"], character),
            tuple(
                Occasion(played[index][0], played[index][1], cue_row, answer_row)
                for index, cue_row, answer_row, is_taken in found["cues"]
                if is_taken and played[index][0].version == rules  # or it could not be replayed
            ),
        )
        for found in habits_in(scout(), played)
    ]
