"""Every player's ghost, in one pass over a corpus of replays."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple
from zlib import crc32

from sparring.api.adding import game_of, is_learned, up_to_date
from sparring.api.bases import check_offered, check_play, fit_base
from sparring.api.learn import OWN_BASE_DECISIONS, findings_in, scouting_for, shipped_base
from sparring.api.models import as_base
from sparring.api.scouting import Scouting
from sparring.corpus.corpus import Corpus, Entry, Paths
from sparring.corpus.selection import Pick, of_one_game
from sparring.game.recording import Recording
from sparring.ghost.base import Base, PlayModel
from sparring.ghost.files.ghost_file import load_ghost, save
from sparring.ghost.files.losses import lost_play
from sparring.ghost.findings import Findings
from sparring.ghost.ghost import Ghost, LearnedGame, Method
from sparring.ghost.lesson import Lesson, blank_ghost, fitted, make_lesson, merge_ghosts, teach
from sparring.profiles.loader import load_profile
from sparring.situations.causes import Causes, causes_in
from sparring.situations.observer import Observer
from sparring.support.errors import FileError, SparringError
from sparring.support.files import AnyPath, locked, make_folder, read_head
from sparring.support.listener import Listener, Silence
from sparring.support.text import counted, file_stem, fold

_HELD_LESSONS = 1000
"""Past this many, the player with the most has them put in a file, so that memory stays bounded."""
_LABELS = "it", "the new ghost"
_Who = tuple[str, str | None]
"""A folded name, and a character."""


class _Fighter(NamedTuple):
    entry: Entry
    port: int
    name: str
    character: str | None
    learned: LearnedGame | None = None
    """A shorter copy of the game, which their ghost knows."""

    @property
    def who(self) -> _Who:
        return fold(self.name), self.character

    @property
    def game(self) -> LearnedGame:
        return game_of(self.entry, self.port)


def learn_everyone(
    paths: Paths,
    output: AnyPath,
    *,
    game: AnyPath | None = None,
    base: Base | AnyPath | Literal["none"] | None = None,
    method: Method | None = None,
    play: PlayModel | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    listener: Listener | None = None,
) -> list[str]:
    """Write a ghost for each named person on each character to a folder, and list the files.

    A ghost there that has games which these recordings lack keeps them, and gains the new ones.
    No policy is fitted unless `play` is "policy". Until then, ghosts of a game with [play] fight
    from their cases, and others can only be studied.
    """
    check_play(play)
    given = None if base is None or base == "none" else as_base(base)
    if method == "classic" and given:
        raise SparringError("a classic ghost has no base: leave out --base or --method")
    profile = given.profile if given else None if game is None else load_profile(game)
    make_folder(output)
    with (
        Corpus(paths, workers, listener, profile, scheduler) as corpus,
        tempfile.TemporaryDirectory() as drafts,
    ):
        profile, entries = of_one_game(corpus, corpus.distinct(corpus.survey()), profile)
        people = {
            e: [p for p in e.entrants if p.person and not p.cpu and e.entrants[1:]] for e in entries
        }
        people = {entry: named for entry, named in people.items() if named}
        for _ in range(len(entries) - len(people)):
            corpus.skip("with no named person in them")
        if not people:
            raise corpus.nothing_left("nobody in these recordings has a name")
        is_fitted, play = play == "policy", play or (None if profile.play else "none")
        if method != "classic" and not given:
            given = (base is None and shipped_base(profile)) or fit_base(
                corpus, people, profile, OWN_BASE_DECISIONS, play=play
            )
        check_offered(given, play)
        blank = blank_ghost(profile, given, None, play)
        fighters = [
            _Fighter(entry, p.port, p.person or "", profile.character_of(p))
            for entry, named in people.items()
            for p in named
        ]
        folder = _GhostFolder(Path(output), fighters, is_fitted, corpus.listener)
        findings = _findings(corpus, fighters, scouting_for(profile, game))
        fighters = folder.still_to_learn(fighters, blank)
        jobs = defaultdict(list)
        for entry, *job in fighters:
            jobs[entry].append(job)
        games = Counter(fighter.who for fighter in fighters)
        writer = _GhostWriter(blank, folder, Path(drafts), games, findings)
        for lessons in corpus.spread("Learning", jobs, partial(_lessons, blank, Observer(profile))):
            for lesson in lessons:
                writer.add(*lesson)
        return writer.finish()


def _by_person(fighters: Sequence[_Fighter]) -> dict[_Who, list[_Fighter]]:
    found = defaultdict(list)
    for fighter in fighters:
        found[fighter.who].append(fighter)
    return found


def _findings(
    corpus: Corpus, fighters: Sequence[_Fighter], scouting: Scouting | None
) -> dict[_Who, Findings | None]:
    quiet, people, found = copy(corpus), _by_person(fighters), {}
    quiet.listener = Silence()  # progress is by person
    for done, (who, theirs) in enumerate(people.items(), 1):
        picks = {
            f.entry: Pick(next(e for e in f.entry.entrants if e.port == f.port), f.name)
            for f in theirs
        }
        with suppress(SparringError):  # they made no decision
            found[who] = findings_in(quiet, picks, scouting)
        corpus.listener.progress("Scouting", done, len(people))
    return found


def _lessons(
    blank: Ghost,
    observer: Observer,
    recording: Recording,
    people: Sequence[Sequence[Any]],
) -> list[tuple[str, str | None, Lesson, Causes]]:
    lessons = []
    for port, name, character, learned in people:
        pupil = replace(blank, games=(learned,)) if learned else blank
        causes = causes_in(observer, recording, port) if blank.policy else Causes.total([])
        lessons.append((name, character, make_lesson(pupil, observer, recording, port), causes))
    return lessons


class _GhostFolder:
    """The output folder. A ghost that is there already never loses a game."""

    def __init__(
        self, path: Path, fighters: Sequence[_Fighter], is_fitted: bool, listener: Listener
    ) -> None:
        self._is_fitted, self._listener, self.written = is_fitted, listener, list[str]()
        stems = {fighter.who: _stem(*fighter.who) for fighter in fighters}
        uses = Counter(stems.values())
        self.files = {
            who: path / f"{stem}{f'-{crc32(ascii(who).encode()):08x}' * (uses[stem] > 1)}.ghost"
            for who, stem in stems.items()
        }

    def still_to_learn(self, fighters: Sequence[_Fighter], blank: Ghost) -> list[_Fighter]:
        """A ghost with games that are not here is added to, so what it knows is left out."""
        fresh, added_to = {(f.entry, f.port): f for f in fighters}, 0
        for who, theirs in _by_person(fighters).items():
            with suppress(FileError):  # `keep` reports a file that cannot be read
                earlier = self._earlier(who, theirs)
                if lost_play(earlier, replace(blank, games=tuple(f.game for f in theirs))):
                    added_to += 1
                    for f in theirs:
                        fresh[f.entry, f.port] = f._replace(learned=earlier.copy_of(f.game))
                        if is_learned(earlier, f.entry, f.port):
                            del fresh[f.entry, f.port]
        if added_to:
            self._listener.note(
                f"adding to {counted(added_to, 'ghost')} with games that are not among these"
            )
        return list(fresh.values())

    def _earlier(self, who: _Who, theirs: Sequence[_Fighter]) -> Ghost:
        """An older file is saved again if it can now list its games as today's do."""
        with locked(path := self.files[who], self._listener.note):
            stored = load_ghost(path)
            ghost = up_to_date(stored, {fighter.entry: fighter.port for fighter in theirs})
            if ghost.games != stored.games:
                save(ghost, path)
        return ghost

    def keep(self, who: _Who, ghost: Ghost, causes: Causes) -> None:
        path = self.files[who]
        if ghost.base and causes.are_elsewhere:
            self._listener.warn(f"{causes.doubt(ghost.player[0])}. So their ghost plays by recipes")
            ghost = replace(ghost, base=ghost.base.only_for("none"), policy=None, sample=None)
        try:
            with locked(path, self._listener.note):
                earlier = load_ghost(path) if read_head(path) else None
                if earlier and lost_play(earlier, ghost):
                    ghost = merge_ghosts([_not_outgrown(earlier, ghost), ghost], _LABELS)
                is_fitted = self._is_fitted or (earlier and earlier.policy)
                is_anonymous = earlier is not None and not earlier.player
                save(fitted(ghost) if is_fitted else ghost, path, anonymous=is_anonymous)
        except SparringError as error:
            if isinstance(error, FileError) and error.cause == "cannot be written":
                raise
            self._listener.warn(f"{path} is left as it is, without the new games: {error}")
        else:
            self.written.append(str(path))


def _stem(name: str, character: str | None) -> str:
    """Latin letters alone tell most characters apart. The rest keep their stem's digest."""
    stem = file_stem(character or "")
    shown = stem.rpartition("-")[0] if (character or "").isascii() else stem
    return f"{file_stem(name)}-{shown}".rstrip("-")


def _not_outgrown(earlier: Ghost, ghost: Ghost) -> Ghost:
    """Without listing the games of which `ghost` has learned the rest."""
    kept = (g for g in earlier.games if (ghost.copy_of(g) or g).frames <= g.frames)
    return replace(earlier, games=tuple(kept))


class _GhostWriter:
    """A ghost is written as soon as its owner's last game is in."""

    def __init__(
        self,
        blank: Ghost,
        folder: _GhostFolder,
        drafts: Path,
        games_left: Counter[_Who],
        findings: Mapping[_Who, Findings | None],
    ) -> None:
        self._blank, self._folder, self._drafts = blank, folder, drafts
        self._games_left, self._findings = games_left, findings
        self._causes: dict[_Who, list[Causes]] = defaultdict(list)
        self._held: dict[_Who, list[tuple[str, Lesson]]] = defaultdict(list)

    def add(self, name: str, character: str | None, lesson: Lesson, causes: Causes) -> None:
        who = fold(name), character
        self._held[who].append((name, lesson))
        self._causes[who].append(causes)
        self._games_left[who] -= 1
        if not self._games_left[who]:
            self._write(who)
        elif sum(map(len, self._held.values())) > _HELD_LESSONS:
            who = max(self._held, key=lambda other: len(self._held[other]))
            save(self._taught(who), self._draft(who))

    def finish(self) -> list[str]:
        for who in +self._games_left:  # one of their files could no longer be read
            self._write(who)
        return sorted(self._folder.written)

    def _write(self, who: _Who) -> None:
        if (ghost := self._taught(who)).decisions:
            ghost = replace(ghost, findings=self._findings.get(who))
            self._folder.keep(who, ghost, Causes.total(self._causes.pop(who)))

    def _draft(self, who: _Who) -> Path:
        return self._drafts / self._folder.files[who].name

    def _taught(self, who: _Who) -> Ghost:
        draft, held = self._draft(who), self._held.pop(who, [])
        ghost = load_ghost(draft) if draft.exists() else replace(self._blank, character=who[1])
        draft.unlink(missing_ok=True)
        return teach(ghost, (lesson for _, lesson in held), (spelling for spelling, _ in held))
