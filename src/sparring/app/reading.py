"""Files to the lines that the library keeps of them. This runs in the app or in a worker."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sparring.api.scouting import Scouting
from sparring.app.games import Contents, Game, Remark, Side
from sparring.app.worker import explained
from sparring.corpus.corpus import Corpus, Entrant, Entry
from sparring.corpus.selection import Pick, pick_player
from sparring.profiles.loader import load_profile
from sparring.report.results import character_name
from sparring.support.dates import local_time
from sparring.support.errors import FileError, SparringError
from sparring.support.listener import Listener

_GHOST = "'s ghost"


class Viewpoint(NamedTuple):
    game: str
    """A built-in profile's name, or a profile's path."""
    players: tuple[str, ...]


@cache
def scouting_of(game: str) -> Scouting:
    return Scouting(load_profile(game), game)


def character_words(game: str, character: str | None) -> str:
    return character_name(scouting_of(game).scout, character) if character else ""


def stage_words(game: str, stage: str | None) -> str:
    return scouting_of(game).scout.spec.name_of(stage) if stage else ""


def side_of(game: str, who: Entrant, stocks: int | None = None) -> Side:
    character = scouting_of(game).scout.spec.profile.character_of(who)
    words, named = character_words(game, character), who.person
    nameless = f"unnamed {who.character}" if who.character else f"p{who.port}"
    stand_in = "CPU" if who.cpu else f"Unnamed {words}" if who.character else f"Port {who.port}"
    is_ghost = bool(who.name) and (who.cpu or (not who.code and str(who.name).endswith(_GHOST)))
    name = who.name or named or stand_in
    return Side(who.port, named or nameless, name, character, words, stocks, who.cpu, is_ghost)


def read_files(files: Sequence[str], view: Viewpoint, listener: Listener) -> dict[str, Contents]:
    """Whatever is wrong with one file, the others are read."""
    try:
        return _read(files, view, listener)
    except Exception as error:
        if len(files) > 1:
            return {file: read_files([file], view, listener)[file] for file in files}
        fault = error if isinstance(error, FileError) else FileError(files[0], explained(error))
        return {files[0]: Contents([], [_remark(fault)])}


def _read(files: Sequence[str], view: Viewpoint, listener: Listener) -> dict[str, Contents]:
    scouting, found = scouting_of(view.game), {file: Contents([], []) for file in files}

    def file_of(name: str) -> str:
        """A game in an archive is named after it."""
        return name if name in found else next(f for f in files if name.startswith(f + "/"))

    with Corpus(files, 1, listener, scouting.scout.spec.profile) as corpus:
        try:
            entries = corpus.survey()
        except SparringError:
            if len(corpus.failures) < len(files):
                raise
            entries = []
        for entry in entries:
            name = entry.source.name
            games, remarks = found[file_of(name)]
            if isinstance(own := _own(corpus, entry, view), str):
                remarks.append(Remark(name, own, is_fault=False))
            else:
                games.append(_game(corpus, entry, own, file_of(name), view))
                remarks += (Remark(name, warning) for warning in entry.warnings)
        for failure in corpus.failures:
            found[file_of(failure.file)].remarks.append(_remark(failure))
    return found


def _remark(error: FileError) -> Remark:
    return Remark(error.file, str(error).removeprefix(error.file).lstrip(":, "))


def _own(corpus: Corpus, entry: Entry, view: Viewpoint) -> Pick | str:
    """The user's fighter, or why this is no game of theirs."""
    if entry.game not in (None, scouting_of(view.game).scout.spec.profile.name):
        return "it is of another game"
    if len(entry.entrants) != 2:
        return "it is not one against one"
    with suppress(SparringError):
        return pick_player(corpus, [entry], view.players)[entry]
    people = [entrant for entrant in entry.entrants if not entrant.cpu]
    if len(people) == 1 and not people[0].code:  # offline, Slippi records no name
        return Pick(people[0], side_of(view.game, people[0]).person)
    return "you are not named in it"


def _game(corpus: Corpus, entry: Entry, own: Pick, file: str, view: Viewpoint) -> Game:
    game, scouting, port = view.game, scouting_of(view.game), own.entrant.port
    summary = scouting.summary(corpus, entry, port)
    stocks = summary.stocks or (None, None)
    foe = next(entrant for entrant in entry.entrants if entrant.port != port)
    if not foe.cpu:
        scouting.summary(corpus, entry, foe.port)  # their reads are then at hand as a game begins
    time = local_time(entry.date) or datetime.fromtimestamp(Path(file).stat().st_mtime)
    user = side_of(game, own.entrant, stocks[0])._replace(person=own.name)
    is_nameless = not own.entrant.person and own.name not in view.players
    return Game(
        entry.fingerprint,
        file,
        time.isoformat(timespec="seconds"),
        user._replace(name=view.players[0]) if is_nameless else user,
        side_of(game, foe, stocks[1]),
        stage_words(game, entry.stage),
        summary.result,
        entry.frames / scouting.scout.spec.profile.frame_rate,
    )
