"""A ghost's habits, as the scouting report finds them, and the matches that show them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from sparring.agents.contender import ghost_contender, make_contender
from sparring.agents.series import play_series
from sparring.alpha.game import AlphaFighter
from sparring.formats.match_file import parse_match
from sparring.game.recording import Recording
from sparring.ghost.ghost import Ghost
from sparring.support.errors import SparringError
from sparring.support.files import MEGABYTE, read_bytes
from sparring.support.text import in_words
from sparring.view.home import Home
from sparring.view.titles import with_titles

Played = tuple[Recording, int]
"""A match, and the port of the player in question."""
NO_HABITS = "No habit stands out from chance yet. It usually takes about three matches."
_LATEST = 12
_LARGEST_MATCH = 64 * MEGABYTE
_PARTNERS = "rushdown", "jumper", "zoner", "footsies", "grappler", "masher"
"""Between them they knock down, jump in, throw projectiles and guard, so most habits come up."""


class Scouting(NamedTuple):
    """The report's calls. The window is given them, as its package is not above the report's."""

    habits_in: Callable[[list[Played]], Sequence[Mapping[str, Any]]]
    write_report: Callable[[Ghost, Sequence[Path], Path], object]
    """From the ghost's saved matches if there are any, to a page."""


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


def favourite_attack(ghost: Ghost) -> str:
    """A sentence, or nothing if it has seen no attack."""
    attacks = {move.name for move in ghost.profile.moves if move.stance == "attacking"}
    counts = zip(ghost.cases.move_counts.tolist(), ghost.profile.choices, strict=True)
    uses = [(count, name) for count, name in counts if count and name in attacks]
    if not uses:
        return ""
    (count, name), total = max(uses), sum(count for count, _ in uses)
    title = with_titles(in_words(name), ghost.character or "kite")
    return f"Its commonest attack is the {title}, {count:,} times in {total:,}."


def saved_matches(
    home: Home, ghost: Ghost, latest: int | None = None, unless_in: Ghost | None = None
) -> Iterator[Played]:
    """Those that the ghost learned from, the oldest first. A damaged file is passed over."""
    known = home.matches_of(unless_in) if unless_in else []
    for path in home.matches_of(ghost)[-(latest or 0) :]:
        if path in known:
            continue
        with suppress(SparringError):
            match = parse_match(read_bytes(path, _LARGEST_MATCH), str(path))
            yield from ((match, port) for port in (1, 2) if ghost.game(match.fingerprint, port))


def owners_habits(scouting: Scouting, home: Home, ghost: Ghost) -> list[Habit]:
    return _habits(scouting, list(saved_matches(home, ghost, _LATEST)))


def ghosts_habits(scouting: Scouting, home: Home, ghost: Ghost) -> list[Habit]:
    """A friend's ghost comes without matches, so it plays some."""
    played = list(saved_matches(home, ghost, _LATEST)) or [
        (next(play_series(ghost_contender(ghost), make_contender(f"persona:{name}"), 1, seed)), 1)
        for seed, name in enumerate(_PARTNERS)
    ]
    return _habits(scouting, played)


def _habits(scouting: Scouting, played: list[Played]) -> list[Habit]:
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
        for found in scouting.habits_in(played)
    ]
