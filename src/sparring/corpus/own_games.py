"""The user's own games: their folder and who they are in it, as found or as told to the app."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from sparring.corpus.corpus import Corpus, Entry
from sparring.corpus.selection import Who, as_names
from sparring.formats.slippi.launcher import replay_folder
from sparring.formats.slippi.reader import date_in_name
from sparring.support.data_folder import data_folder
from sparring.support.errors import SparringError
from sparring.support.files import AnyPath, locked, make_folder
from sparring.support.listener import Listener, Silence
from sparring.support.stored import Stored, Strict, load_json, save_json
from sparring.support.text import some_of

_NEWEST, _SPREAD = 12, 24
_LEAD = 1.1
_NO_GAMES = (".toml", ".ghost", ".base", ".rival", ".html", ".ini", ".db")


class Order(Strict):
    """A ghost that was asked for, and is not learned yet."""

    file: str
    person: str
    character: str | None


class FolderChoices(Strict):
    players: list[str] = Field(default_factory=list)
    """The user's names in this folder's games."""
    game: str | None = None
    """A built-in profile's name, or a profile's path."""
    orders: list[Order] = Field(default_factory=list)


class Choices(Stored):
    folder: str | None = None
    """None is Slippi's, wherever the Launcher puts that."""
    folders: dict[str, FolderChoices] = Field(default_factory=dict)

    def current_folder(self) -> Path:
        return Path(self.folder) if self.folder else replay_folder()

    def of(self, folder: Path) -> FolderChoices:
        return self.folders.setdefault(str(folder), FolderChoices())


class Stamp(NamedTuple):
    size: int
    changed: float


def choices_file() -> Path:
    return data_folder() / "app.json"


def load_choices() -> Choices:
    return load_json(Choices, choices_file(), "not the app's settings")


@contextmanager
def changing_choices() -> Iterator[Choices]:
    make_folder(data_folder())
    with locked(choices_file()):
        yield (choices := load_choices())
        save_json(choices, choices_file())


def files_in(folder: str | Path) -> Iterator[tuple[str, Stamp]]:
    """Whatever may hold games, at any depth. What cannot be listed is left out."""
    with suppress(OSError), os.scandir(folder) as listing:
        for each in listing:
            with suppress(OSError):
                if each.name.startswith("."):
                    continue
                if each.is_dir(follow_symlinks=False):
                    yield from files_in(each.path)
                elif each.is_file() and not each.name.lower().endswith(_NO_GAMES):
                    facts = each.stat()
                    yield each.path, Stamp(facts.st_size, facts.st_mtime)


def newest_first(files: Iterable[tuple[str, Stamp]]) -> list[str]:
    """Copying a folder changes the files' times, but not the time that Slippi puts in a name."""

    def time_of(file: tuple[str, Stamp]) -> tuple[str, str]:
        path, stamp = file
        changed = datetime.fromtimestamp(max(stamp.changed, 10**5))  # Windows refuses 1970
        return date_in_name(path) or changed.isoformat(), path

    return [path for path, _ in sorted(files, key=time_of, reverse=True)]


def sample_of(files: Sequence[str], game: AnyPath | None = None) -> list[Entry]:
    """The newest games, and some from all through the rest: one evening may have one opponent."""
    from sparring.corpus.reading import load_reading

    rest = files[_NEWEST:]
    chosen = [*files[:_NEWEST], *rest[:: len(rest) // _SPREAD + 1]]
    reading = load_reading(game)
    with suppress(SparringError), Corpus(chosen, 1, Silence(), reading) as corpus:
        return corpus.distinct(corpus.survey(keep=False))
    return []


def likely_player(entries: Sequence[Entry]) -> str | None:
    """Whoever is in most of the games that name anyone, and in clearly more than the next."""
    named = [{e.person for e in entry.entrants if e.person and not e.cpu} for entry in entries]
    games = Counter(person for people in named for person in people)
    (first, most), (_, next_most) = [*games.most_common(2), (None, 0), (None, 0)][:2]
    return first if 2 * most > sum(map(bool, named)) and most >= _LEAD * next_most else None


def own_games(
    player: Who, game: AnyPath | None, listener: Listener | None
) -> tuple[Path, Who, AnyPath | None]:
    """The folder, the player and the game, for a call that was given no path."""
    choices = load_choices()
    folder = choices.current_folder()
    files, known = newest_first(files_in(folder)), choices.of(folder)
    if not files:
        raise SparringError(f"there are no replays in {folder}: give the folder that has them")
    player = player or known.players or likely_player(sample_of(files, game or known.game))
    whose = f", player: {some_of(as_names(player))}" if player else ""
    (listener or Listener()).note(f"folder: {folder}{whose}")
    return folder, player, game or known.game
