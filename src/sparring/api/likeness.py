"""How alike two sets of play are."""

from collections.abc import Mapping
from functools import partial

from sparring.analysis.likeness import Likeness, compare, parts_of
from sparring.analysis.play_stats import PlayStats
from sparring.corpus.corpus import Corpus, Entry, Paths
from sparring.corpus.selection import Who, of_one_game, pick_character, pick_player
from sparring.game.recording import Recording
from sparring.profiles.loader import load_profile, load_report_spec
from sparring.situations.observer import Observer
from sparring.support.files import AnyPath
from sparring.support.listener import Listener


def likeness(
    first: Paths,
    second: Paths,
    player: Who = None,
    *,
    against: Who = None,
    character: str | None = None,
    game: AnyPath | None = None,
    workers: int | None = None,
    listener: Listener | None = None,
) -> Likeness:
    """Compare `player` in the first with `against`, by default the same person, in the second."""
    profile = None if game is None else load_profile(game)
    sides: list[tuple[list[PlayStats], list[PlayStats]]] = []
    for paths, who in ((first, player), (second, against or player)):
        with Corpus(paths, workers, listener, profile) as corpus:
            profile, entries = of_one_game(corpus, corpus.distinct(corpus.survey()), profile)
            picks = pick_player(corpus, entries, who, profile=profile, character=character)
            _, picks = pick_character(corpus, picks, profile, character)
            ports = {
                entry: pick.entrant.port for entry, pick in picks.items() if len(entry.entrants) > 1
            }
            sides.append(_stats(corpus, Observer(profile), ports))
    assert profile is not None
    return compare(
        load_report_spec(game, profile), sides[0][0], sides[1][0], [sides[0][1], sides[1][1]]
    )


def _stats(
    corpus: Corpus, observer: Observer, ports: Mapping[Entry, int]
) -> tuple[list[PlayStats], list[PlayStats]]:
    """The player's, and their opponents'."""
    games = list(corpus.spread("Measuring", ports, partial(_both_sides, observer, len(ports))))
    return [part for own, _ in games for part in own], [
        part for _, theirs in games for part in theirs
    ]


def _both_sides(
    observer: Observer, games: int, recording: Recording, port: int
) -> list[list[PlayStats]]:
    return [
        parts_of(observer, recording, side, games)
        for side in (port, recording.opponent_of(port).port)
    ]
