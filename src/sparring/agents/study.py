"""The ghost paper's experiment: playing along with one's own replay, and with one's ghost."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sparring.agents.contender import Contender, make_contender, new_ghost
from sparring.agents.series import play_series
from sparring.alpha.personas import Persona, varied_persona
from sparring.alpha.state import Phase
from sparring.analysis.signals import similarity_by_change, similarity_by_time
from sparring.formats.study_rows import StudyRow
from sparring.game.recording import Recording
from sparring.ghost.ghost import Ghost, Method
from sparring.ghost.lesson import blank_ghost, fitted, make_lesson, teach
from sparring.situations.observer import Observer
from sparring.support.random import Random

OPPONENT = "persona:footsies"
PAPERS_RANGE = 19, 53
"""Of its 32 players' likeness to their own replays, by method A."""


class Similarity(NamedTuple):
    """In percent, by the paper's two methods."""

    a: float
    b: float


def similarity(shown: Recording, played: Sequence[int]) -> Similarity:
    """`played` has the input after each frame but the last. Only the fighting counts."""
    fighter = shown.fighter(1)
    counts = fighter.columns["phase"][:-1] == Phase.FIGHT
    both = fighter.inputs["pad"][1:][counts].tolist(), np.array(played)[counts].tolist()
    return Similarity(100 * similarity_by_time(*both), 100 * similarity_by_change(*both))


def ghost_of(recording: Recording, method: Method = "habits") -> Ghost:
    ghost = new_ghost(recording.fighter(1).character or "")
    if method == "classic":
        ghost = blank_ghost(ghost.profile, None, ghost.character)
    return fitted(teach(ghost, [make_lesson(ghost, Observer(ghost.profile), recording, 1)], ()))


def match_of(side: Contender, seed: int) -> Recording:
    return next(play_series(side, make_contender(OPPONENT), 1, seed))


def row_of(
    player: str, ghost: str, own: Similarity, ghostly: Similarity, score: int | None
) -> StudyRow:
    return StudyRow(player, ghost, score is None, own.a, ghostly.a, own.b, ghostly.b, score)


def scripted_rows(number: int, seed: int) -> list[StudyRow]:
    """One varied persona's rows: with their ghost, their classic ghost, and a stranger's ghost."""
    random = Random(Random(seed).next() + number)
    while True:
        persona = varied_persona(number, random)
        recorded = match_of(make_contender(persona), random.next())
        own = _play_along(persona, recorded, random)
        if PAPERS_RANGE[0] <= own.a <= PAPERS_RANGE[1]:
            break
    other = varied_persona(number + 1 + random.next() % 7, random)
    stranger = match_of(Contender(other, other.name, persona.character), random.next())
    ghosts = {
        "default": ghost_of(recorded),
        "classic": ghost_of(recorded, "classic"),
        "stranger": ghost_of(stranger),
    }
    return [
        row_of(
            f"{persona.name} {number + 1}",
            kind,
            own,
            _play_along(persona, match_of(make_contender(ghost), random.next()), random),
            None,
        )
        for kind, ghost in ghosts.items()
    ]


def _play_along(persona: Persona, shown: Recording, random: Random) -> Similarity:
    persona.reset(random.next())
    return similarity(shown, [persona.act(shown.frame(row)) for row in range(len(shown) - 1)])
