"""Whose play a recording is."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from sparring.analysis.pad_distance import pad_distance
from sparring.analysis.prediction import Evidence, evidence
from sparring.api.models import as_ghost
from sparring.corpus.corpus import Corpus, Paths
from sparring.corpus.selection import Who, of_one_game, pick_player, ports_of
from sparring.game.recording import Recording
from sparring.ghost.ghost import Ghost
from sparring.ghost.pad_style import count_pad_style
from sparring.situations.observer import Observer
from sparring.support.errors import SparringError
from sparring.support.files import AnyPath
from sparring.support.listener import Listener
from sparring.support.text import some_of

_FURTHEST_ANALOG, _FURTHEST_DIGITAL = 0.28, 0.2
"""In bits: an owner's hands are nearer than this. A digital pad has less room to differ in."""
_MOST_CREDIT = 0.05
"""Strangers can share a ghost's moves, so those excuse only this much difference of the hands."""


@dataclass(frozen=True)
class Identification:
    file: str
    bits: dict[str, float]
    """What each ghost spends on a decision, plus its `pad_bits`, the fewest first."""
    owner: str | None
    """The first of them, or None if the play is no more like that ghost's than like anyone's."""
    pad_bits: dict[str, float] | None = None
    """How far the hands are from each ghost's, or None if the verdict rests on moves alone."""


def identify(
    paths: Paths,
    player: Who = None,
    *,
    among: Iterable[Ghost | AnyPath] | Mapping[str, Ghost],
    workers: int | None = None,
    listener: Listener | None = None,
) -> list[Identification]:
    """`player` only finds the fighter to judge. The verdict rests on their moves and hands."""
    if isinstance(among, Mapping):
        ghosts = dict(among)
    else:
        given = enumerate([among] if isinstance(among, str) else among, 1)
        ghosts = {f"ghost {n}" if isinstance(g, Ghost) else str(g): as_ghost(g) for n, g in given}
    games = {ghost.profile.name: ghost.profile for ghost in ghosts.values()}
    if len(games) != 1:
        raise SparringError(
            "name one ghost or more, all of one game" + f", not {' and '.join(games)}" * bool(games)
        )
    profiles = list(dict.fromkeys(ghost.profile for ghost in ghosts.values()))
    observers = [Observer(profile) for profile in profiles]
    candidates = {
        name: (ghost, observers[profiles.index(ghost.profile)]) for name, ghost in ghosts.items()
    }
    with Corpus(paths, workers, listener, profiles[0]) as corpus:
        handless = [name for name, ghost in ghosts.items() if not len(ghost.pad_style.keys)]
        if 0 < len(handless) < len(ghosts):
            corpus.listener.note(
                f"judging by moves alone, as nothing is known of the hands of {some_of(handless)}; "
                "a ghost that is learned again from recordings with inputs will know them"
            )
        _, entries = of_one_game(corpus, corpus.survey(), profiles[0])
        picks = pick_player(corpus, entries, player)
        verdicts = list(corpus.spread("Identifying", ports_of(picks), partial(_judge, candidates)))
        for _ in range(verdicts.count(None)):
            corpus.skip("with no decision in them")
        if not any(verdicts):
            raise corpus.nothing_left("there is no decision to judge by")
    return [verdict for verdict in verdicts if verdict]


def _judge(
    candidates: Mapping[str, tuple[Ghost, Observer]], recording: Recording, port: int
) -> Identification | None:
    observers = {observer for _, observer in candidates.values()}
    decisions = {observer: observer.decisions(recording, port) for observer in observers}
    if not all(map(len, decisions.values())):
        return None
    styles = {
        observer: count_pad_style(observer.profile, recording, port) for observer in observers
    }
    moves, hands = dict[str, Evidence](), dict[str, float]()
    for name, (ghost, observer) in candidates.items():
        moves[name] = evidence(ghost, decisions[observer])
        if (distance := pad_distance(ghost.pad_style, styles[observer])) is not None:
            hands[name] = distance
    if len(hands) < len(moves):
        hands = {}
    bits = {name: moves[name].bits + hands.get(name, 0) for name in moves}
    ranked = sorted(bits, key=bits.__getitem__)
    best = ranked[0]
    is_owner = _is_owner(candidates[best][0], moves[best], hands.get(best))
    return Identification(
        recording.file,
        {name: bits[name] for name in ranked},
        best if is_owner else None,
        {name: hands[name] for name in ranked} if hands else None,
    )


def _is_owner(ghost: Ghost, moves: Evidence, distance: float | None) -> bool:
    if distance is None:
        return moves.is_owner
    credit = min(moves.gain, _MOST_CREDIT) if ghost.base else 0
    is_analog = ghost.profile.pad and ghost.profile.pad.axes
    return distance - credit < (_FURTHEST_ANALOG if is_analog else _FURTHEST_DIGITAL)
