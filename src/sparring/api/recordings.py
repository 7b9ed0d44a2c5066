"""Reading recordings, and saying who is in them."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from sparring.corpus.corpus import Corpus, Entrant, Entry, Paths
from sparring.formats.sources import Source
from sparring.support.errors import SparringError
from sparring.support.files import AnyPath
from sparring.support.listener import Listener

if TYPE_CHECKING:
    from sparring.formats.reader import Reading
    from sparring.game.recording import Recording

_USUAL_FRAME_RATE = 60


@dataclass(frozen=True)
class Player:
    """One person on one character. Fighters with no name are told apart only by port."""

    player: str
    """What to pass as `player` to find them."""
    character: str | None
    games: int
    minutes: float
    aliases: tuple[str, ...]
    """Their other names and tags."""
    last_played: str | None
    cpu: bool


def read(
    path: AnyPath, *, game: AnyPath | None = None, listener: Listener | None = None
) -> "Recording":
    """The one recording at `path`."""
    if os.path.isfile(path) and os.fspath(path).lower().endswith(".slp"):  # noqa: PTH113
        # A corpus, with its thread and its survey, would take half as long again as the reading.
        from sparring.formats.reader import Reading, read_source

        file, reading = Path(path), _reading_and_frame_rate(game)[0]
        recording = read_source(Source(str(file), file), reading or Reading())
        for warning in recording.warnings:
            (listener or Listener()).warn(f"{recording.file}: {warning}")
        return recording
    found = recordings(path, game=game, workers=1, listener=listener)
    first = next(found)
    if next(found, None) is not None:
        raise SparringError(f"{path} holds more than one recording")
    return first


def recordings(
    paths: Paths,
    *,
    game: AnyPath | None = None,
    workers: int | None = None,
    listener: Listener | None = None,
) -> Iterator["Recording"]:
    """Each recording in these files, folders and archives. A bad file is skipped with a warning."""
    reading, _ = _reading_and_frame_rate(game)
    with Corpus(paths, workers, listener, reading) as corpus:
        yield from (recording for _, recording in corpus.read())


def players(
    paths: Paths,
    *,
    game: AnyPath | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    listener: Listener | None = None,
) -> list[Player]:
    """Who is in these recordings, on what and for how long, with the most played first."""
    reading, frame_rate = _reading_and_frame_rate(game)
    groups: dict[tuple[str, str | None, bool], dict[Entry, Entrant]] = defaultdict(dict)
    with Corpus(paths, workers, listener, reading, scheduler) as corpus:
        for entry in corpus.distinct(corpus.survey(keep=False)):
            for entrant in entry.entrants:
                person = (not entrant.cpu and entrant.person) or f"p{entrant.port}"
                groups[person, entrant.character, entrant.cpu][entry] = entrant
    found = []
    for (person, character, cpu), games in groups.items():
        names = {name for e in games.values() for name in (e.name, e.tag) if name}
        found.append(
            Player(
                player=person,
                character=character,
                games=len(games),
                minutes=sum(entry.frames for entry in games) / frame_rate / 60,
                aliases=tuple(sorted(names - {person})),
                last_played=max((entry.date for entry in games if entry.date), default=None),
                cpu=cpu,
            )
        )
    return sorted(found, key=lambda row: (-row.games, -row.minutes, row.player))


def _reading_and_frame_rate(game: AnyPath | None) -> tuple["Reading | None", int]:
    """With no profile, and a folder that the index knows, `players` imports next to nothing."""
    if game is None:
        return None, _USUAL_FRAME_RATE
    from sparring.corpus.reading import load_reading
    from sparring.profiles.loader import load_part

    return load_reading(game), load_part(game, lambda source: source.frame_rate)
