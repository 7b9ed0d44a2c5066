"""The report's analysis of some games, worked out once and away from the page that asks."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

from sparring.api.scouting import Scouted
from sparring.app.cache import Cache
from sparring.app.games import Game
from sparring.app.reading import scouting_of
from sparring.app.signals import Changes, Gate
from sparring.app.worker import explained
from sparring.corpus.corpus import Corpus, Entry
from sparring.report.facts import facts_of_games, plan_facts
from sparring.report.progress import Period, progress
from sparring.support.codec import digest
from sparring.support.errors import SparringError
from sparring.support.listener import Silence

_PATIENCE = 0.6
"""Seconds that a page waits, before it goes out with what was known before."""
_KEPT = 16


class Wish(NamedTuple):
    """What is wanted beside the plan."""

    by: Period | None = None
    """For its progress."""
    has_clips: bool = True


class Answer(NamedTuple):
    """With neither, the work is still going on."""

    facts: dict[str, Any] | None = None
    error: str | None = None


class _Pausing(Silence):
    """Between any two games, it waits for the gate."""

    def __init__(self, gate: Gate, is_closed: threading.Event) -> None:
        self._gate, self._is_closed = gate, is_closed

    def progress(self, task: str, done: int, total: int) -> None:
        while not (self._gate.is_open or self._is_closed.is_set()):
            self._is_closed.wait(_PATIENCE)
        if self._is_closed.is_set():
            raise SparringError("the app is closing")


class Reports:
    def __init__(self, game: str, gate: Gate, changes: Changes) -> None:
        self._scouting, self._gate, self._changes = scouting_of(game), gate, changes
        self._cache = Cache(("plans", game, self._scouting.scout.spec))
        self._entries: dict[tuple[str, str, float], Entry] = {}
        self._answers: dict[object, tuple[str, Answer]] = {}
        self._running: dict[object, Future[None]] = {}
        self._lock, self._is_closed = threading.RLock(), threading.Event()
        self._pausing_pool, self._pool = ThreadPoolExecutor(2), ThreadPoolExecutor(1)
        self.whole_game = lru_cache(2)(self._whole_game)

    @property
    def is_working(self) -> bool:
        return bool(self._running)

    def close(self) -> None:
        self._is_closed.set()
        for pool in (self._pausing_pool, self._pool):
            pool.shutdown(wait=False, cancel_futures=True)

    def plan(self, topic: object, games: Sequence[Game], wish: Wish, is_busy: bool) -> Answer:
        """Its `plan`, the `clips` of that, and its `progress` by each period.

        While the app `is_busy`, an earlier answer on the same topic will do. The work pauses if a
        game begins, unless it is an opponent's reads, which are wanted just then.
        """
        key = digest([wish, [(g.id, g.own.port, g.seconds, g.time) for g in games]]).hex()
        with self._lock:
            known, answer = self._answers.get(topic, ("", Answer()))
            if known == key or (known and is_busy):
                return answer
            if facts := self._cache.recall([key]).get(key):
                self._remember(topic, key, Answer(facts))
                return Answer(facts)
            if topic not in self._running:
                pool, listener = self._pool, Silence()
                if wish.by and (self._gate.is_open or is_busy):
                    pool, listener = self._pausing_pool, _Pausing(self._gate, self._is_closed)
                self._running[topic] = pool.submit(
                    self._work_out, topic, key, games, wish, listener
                )
            running = self._running[topic]
        wait([running], _PATIENCE)
        return self._answers.get(topic, ("", answer))[1]

    def page(self, games: Sequence[Game], filters: Sequence[str]) -> str:
        """The whole report, as one file. `filters` say in words which games these are."""
        with self._dossier(games) as (corpus, dossier):
            facts = facts_of_games(dossier) | {"filters": filters}
            return self._scouting.page(corpus, dossier, facts)

    def load_analysis(self, game: Game) -> None:
        """Compiled code takes seconds to load, which the next game to end would wait for."""
        with self._corpus([game]) as (corpus, ports):
            list(corpus.spread("Loading", ports, self._scouting.scout.study))

    def _whole_game(self, game: Game) -> dict[str, Any] | None:
        with self._corpus([game]) as (corpus, ports):
            return self._scouting.whole_game(corpus, *ports.popitem())

    def _work_out(
        self, topic: object, key: str, games: Sequence[Game], wish: Wish, listener: Silence
    ) -> None:
        try:
            with self._dossier(games, listener) as (corpus, dossier):
                plan = plan_facts(dossier)
                facts = {
                    "games": len(games),
                    "plan": plan,
                    "progress": wish.by and progress(dossier, plan, wish.by),
                    "clips": self._scouting.clips(corpus, dossier, plan) if wish.has_clips else {},
                }
            self._cache.keep({key: facts})
            answer = Answer(facts)
        except Exception as error:
            answer = Answer(error=explained(error))
        with self._lock:
            self._remember(topic, key, answer)
            del self._running[topic]
        self._changes.announce()

    def _remember(self, topic: object, key: str, answer: Answer) -> None:
        others = [item for item in self._answers.items() if item[0] != topic]
        self._answers = dict([*others[-_KEPT:], (topic, (key, answer))])

    @contextmanager
    def _dossier(
        self, games: Sequence[Game], listener: Silence | None = None
    ) -> Iterator[tuple[Corpus, Scouted]]:
        with self._corpus(games, listener) as (corpus, ports):
            own = games[0].own
            yield corpus, self._scouting.dossier(corpus, ports, own.person, own.character)

    @contextmanager
    def _corpus(
        self, games: Sequence[Game], listener: Silence | None = None
    ) -> Iterator[tuple[Corpus, dict[Entry, int]]]:
        """And each game's port, the oldest first."""
        profile = self._scouting.scout.spec.profile
        unknown = dict.fromkeys(g.file for g in games if _key(g) not in self._entries)
        with Corpus(list(unknown), 1, listener or Silence(), profile) as corpus:
            if unknown:
                files = {game.id: game.file for game in games}
                for entry in corpus.survey(keep=False):
                    file, seconds = (
                        files.get(entry.fingerprint, ""),
                        entry.frames / profile.frame_rate,
                    )
                    self._entries[file, entry.fingerprint, seconds] = entry
            ports = {e: g.own.port for g in reversed(games) if (e := self._entries.get(_key(g)))}
            if not ports:
                raise SparringError("the replays have changed or gone")
            yield corpus, ports


def _key(game: Game) -> tuple[str, str, float]:
    return game.file, game.id, game.seconds
