"""How alike two sets of play are."""

from functools import partial

from sparring.analysis.comparison import PLAY_TYPES, Play, play_of
from sparring.analysis.dossier import typical_for
from sparring.analysis.likeness import Likeness, compare
from sparring.analysis.notes import Scout
from sparring.corpus.corpus import Corpus, Paths
from sparring.corpus.game_filter import GameFilter
from sparring.corpus.selection import Who, of_one_game, pick_character, pick_player
from sparring.profiles.loader import load_profile, load_report_spec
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
    profile, scout, sides = None if game is None else load_profile(game), None, list[list[Play]]()
    for paths, who in ((first, player), (second, against or player)):
        with Corpus(paths, workers, listener, profile) as corpus:
            profile, entries = of_one_game(corpus, corpus.distinct(corpus.survey()), profile)
            scout = scout or Scout(load_report_spec(game, profile))
            picks = pick_player(corpus, entries, who, profile=profile, character=character)
            _, picks = pick_character(corpus, picks, profile, character)
            ports = {
                entry: picks[entry].entrant.port
                for entry in GameFilter().latest(corpus, picks)
                if len(entry.entrants) > 1
            }
            measure = partial(play_of, scout)
            sides.append(list(corpus.spread("Measuring", ports, measure, PLAY_TYPES)))
    assert scout is not None
    return compare(scout, sides[0], sides[1], typical_for(game, scout.spec.profile))
