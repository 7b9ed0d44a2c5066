"""Training bases."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import get_args

from sparring.api.base_policy import fit_base_policy
from sparring.corpus.corpus import Corpus, Entrant, Entry, Paths
from sparring.corpus.selection import of_one_game
from sparring.game.recording import Recording
from sparring.ghost.base import Base, PlayModel
from sparring.ghost.moves.distillation import Sample, train
from sparring.profiles.loader import load_profile
from sparring.profiles.profile import Profile
from sparring.situations.observer import Observer
from sparring.support.errors import SparringError
from sparring.support.files import AnyPath
from sparring.support.listener import Listener

MAX_DECISIONS = 500_000
"""Past this many, each fighter gives an even sample, so that memory and time stay bounded."""
_FRAMES_A_DECISION = 12


def train_base(
    paths: Paths,
    *,
    game: AnyPath | None = None,
    seed: int = 0,
    play: PlayModel | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    listener: Listener | None = None,
) -> Base:
    """Train a base on every person in these recordings. Pass the result to `save`.

    It has a policy unless `play` is "none".
    """
    check_play(play)
    profile = None if game is None else load_profile(game)
    with Corpus(paths, workers, listener, profile, scheduler) as corpus:
        profile, entries = of_one_game(corpus, corpus.distinct(corpus.survey(keep=False)), profile)
        fighters = {}
        for entry in entries:
            people = [entrant for entrant in entry.entrants if not entrant.cpu]
            if len(entry.entrants) < 2:
                corpus.skip("with only one fighter")
            elif not people:
                corpus.skip("where the CPU runs every fighter")
            else:
                fighters[entry] = people
        return fit_base(corpus, fighters, profile, MAX_DECISIONS, seed, play=play)


def check_play(play: PlayModel | None) -> None:
    if play not in (None, *get_args(PlayModel)):
        raise SparringError(f"play is {' or '.join(get_args(PlayModel))}, not {play!r}")


def check_offered(base: Base | None, play: PlayModel | None) -> None:
    if play == "policy" and not (base and base.policy):
        raise SparringError(
            "--play policy needs recordings with inputs, and a base that was trained for it; "
            "--base none fits one to these games"
        )


def fit_base(
    corpus: Corpus,
    fighters: Mapping[Entry, Sequence[Entrant]],
    profile: Profile,
    most_decisions: int,
    seed: int = 0,
    owners: Mapping[Entry, Entrant] | None = None,
    play: PlayModel | None = None,
) -> Base:
    """`owners` has the fighter of each game for whose ghost it is, if it is for one."""
    observer = Observer(profile)
    # In the order of their fingerprints, so that files' names and order change nothing.
    entries = sorted(fighters, key=lambda entry: entry.fingerprint)
    quota = max(most_decisions // max(sum(map(len, fighters.values())), 1), 1)
    jobs = {
        entry: {
            e.port: (e.person or f"p{e.port} on {e.character}", e is (owners or {}).get(entry))
            for e in fighters[entry]
        }
        for entry in entries
    }
    studies = corpus.spread("Scanning", jobs, partial(_study, observer, quota))
    games: set[str] = set()
    samples: list[Sample] = []
    for fingerprint, found in studies:
        games.add(fingerprint)
        samples += found
    if not samples:
        raise corpus.nothing_left("these recordings hold no decision to learn from")
    progress = partial(corpus.listener.progress, "Training")
    predictor = train(profile, samples, seed, corpus.workers, progress)
    decisions = sum(len(sample.decisions) for sample in samples)
    policy = None
    if play != "none":
        ports = {entry: list(job) for entry, job in jobs.items()}
        policy = fit_base_policy(corpus, ports, profile, _FRAMES_A_DECISION * most_decisions, seed)
    minutes = minutes_of(fighters, profile)
    return Base(profile, tuple(sorted(games)), decisions, predictor, policy, minutes)


def minutes_of(fighters: Mapping[Entry, Sequence[Entrant]], profile: Profile) -> dict[str, int]:
    frames: Counter[str] = Counter()
    for entry, entrants in fighters.items():
        for character in filter(None, (entrant.character for entrant in entrants)):
            frames[character] += entry.frames
    return {name: round(frames[name] / profile.frame_rate / 60) for name in sorted(frames)}


def _study(
    observer: Observer, quota: int, recording: Recording, players: Mapping[int, tuple[str, bool]]
) -> tuple[str, list[Sample]]:
    """The game's fingerprint, and a sample of each fighter who decided anything."""
    samples = (
        Sample(player, observer.decisions(recording, port), is_owner).thinned(quota)
        for port, (player, is_owner) in players.items()
    )
    return recording.fingerprint, [sample for sample in samples if len(sample.decisions)]
