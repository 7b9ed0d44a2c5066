"""Training bases."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple, get_args

from sparring.api.base_policy import fit_base_policy
from sparring.corpus.corpus import Corpus, Entrant, Entry, Paths
from sparring.corpus.selection import of_one_game
from sparring.game.decisions import Decisions
from sparring.game.recording import Recording
from sparring.ghost.base import Base, PlayModel
from sparring.ghost.moves.distillation import Sample, train
from sparring.ghost.v1.takes import Takes
from sparring.profiles.loader import load_profile
from sparring.profiles.profile import Profile, Topic
from sparring.situations.observer import Observer
from sparring.support.errors import SparringError
from sparring.support.files import AnyPath
from sparring.support.listener import Listener

MAX_DECISIONS = 500_000
"""Past this many, each fighter gives an even sample, so that memory and time stay bounded."""
_FRAMES_A_DECISION = 12


class _Study(NamedTuple):
    """What one fighter's game gives to a base."""

    fingerprint: str
    samples: Mapping[Topic, Sample]
    takes: Takes | None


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

    It has a policy unless `play` is "none". With "intents" it has the first release's model too.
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
        raise SparringError(f"play is {', '.join(get_args(PlayModel))}, not {play!r}")


def check_offered(base: Base | None, play: PlayModel | None) -> None:
    if play and play != "none" and not (base and base.offers(play)):
        raise SparringError(
            f"--play {play} needs recordings with inputs, and a base that was trained for it; "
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
    # Most frames are spent waiting, so it takes many to show when a player acts.
    waits = min(10 * most_decisions, MAX_DECISIONS) * quota // most_decisions
    quotas: dict[Topic, int] = {"moves": quota}
    if play == "intents" and profile.play:
        quotas |= {"when": max(waits, 1), "what": quota}

    jobs = {
        entry: {
            e.port: (e.person or f"p{e.port} on {e.character}", e is (owners or {}).get(entry))
            for e in fighters[entry]
        }
        for entry in entries
    }
    games: set[str] = set()
    samples: dict[Topic, list[Sample]] = {topic: [] for topic in quotas}
    takes = Takes.empty(profile) if "what" in quotas else None
    for found in chain.from_iterable(
        corpus.spread("Scanning", jobs, partial(_study, observer, quotas))
    ):
        games.add(found.fingerprint)
        for topic, sample in found.samples.items():
            samples[topic].append(sample)
        takes = Takes.total([takes, found.takes]) if takes and found.takes else takes
    if not samples["moves"]:
        raise corpus.nothing_left("these recordings hold no decision to learn from")
    if not all(samples.values()):  # nobody touched a pad, or none was recorded
        samples, takes = {"moves": samples["moves"]}, None
    predictors = {}
    for part, (topic, found_samples) in enumerate(samples.items(), 1):
        task = "Training" + f", part {part} of {len(samples)}" * (len(samples) > 1)
        progress = partial(corpus.listener.progress, task)
        question = profile.questions[topic]
        predictors[topic] = train(question, found_samples, seed, corpus.workers, progress)
    decisions = sum(len(sample.decisions) for sample in samples["moves"])
    policy = None
    if play in (None, "policy") or (play == "intents" and owners is None):
        ports = {entry: list(job) for entry, job in jobs.items()}
        policy = fit_base_policy(corpus, ports, profile, _FRAMES_A_DECISION * most_decisions, seed)
    return Base(
        profile,
        tuple(sorted(games)),
        decisions,
        predictors,
        takes,
        policy,
        minutes_of(fighters, profile),
    )


def minutes_of(fighters: Mapping[Entry, Sequence[Entrant]], profile: Profile) -> dict[str, int]:
    frames: Counter[str] = Counter()
    for entry, entrants in fighters.items():
        for character in filter(None, (entrant.character for entrant in entrants)):
            frames[character] += entry.frames
    return {name: round(frames[name] / profile.frame_rate / 60) for name in sorted(frames)}


def _study(
    observer: Observer,
    quotas: Mapping[Topic, int],
    recording: Recording,
    players: Mapping[int, tuple[str, bool]],
) -> list[_Study]:
    found = []
    for port, (player, is_owner) in players.items():
        answers: dict[Topic, Decisions] = {"moves": observer.decisions(recording, port)}
        takes = None
        if "what" in quotas and (intents := observer.intents(recording, port)):
            answers |= {"when": intents.when, "what": intents.what}
            takes = Takes.of(observer.profile, intents, recording.fingerprint, port)
        samples = {
            topic: Sample(player, decisions, is_owner).thinned(quotas[topic])
            for topic, decisions in answers.items()
            if len(decisions)
        }
        found.append(_Study(recording.fingerprint, samples, takes))
    return found
