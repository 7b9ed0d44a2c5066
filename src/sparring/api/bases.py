"""Training bases."""

from collections.abc import Mapping, Sequence

from sparring.api.library import Entrant, Entry, Library, Paths
from sparring.api.selection import of_one_game
from sparring.core.files import AnyPath
from sparring.core.listener import Listener
from sparring.core.profile import Profile
from sparring.core.recording import Recording
from sparring.ghost.base import Base
from sparring.ghost.training.fitting import Sample, train
from sparring.profiles.loading import load_profile
from sparring.situations.observer import Observer

MAX_DECISIONS = 500_000
"""Past this many, each fighter gives an even sample, so that memory and time stay bounded."""


def train_base(
    paths: Paths,
    *,
    game: AnyPath | None = None,
    seed: int = 0,
    workers: int | None = None,
    listener: Listener | None = None,
) -> Base:
    """Train a base on every person in these recordings. Pass the result to `save`."""
    profile = None if game is None else load_profile(game)
    with Library(paths, workers, listener) as library:
        profile, entries = of_one_game(
            library, library.distinct(library.survey(keep=False)), profile
        )
        fighters = {}
        for entry in entries:
            people = [entrant for entrant in entry.entrants if not entrant.cpu]
            if len(entry.entrants) < 2:
                library.skip("with only one fighter")
            elif not people:
                library.skip("where the CPU runs every fighter")
            else:
                fighters[entry] = people
        return fit_base(library, fighters, profile, MAX_DECISIONS, seed)


def fit_base(
    library: Library,
    fighters: Mapping[Entry, Sequence[Entrant]],
    profile: Profile,
    most_decisions: int,
    seed: int = 0,
) -> Base:
    observer = Observer(profile)
    # In the order of their fingerprints, so that files' names and order change nothing.
    entries = sorted(fighters, key=lambda entry: entry.fingerprint)
    quota = max(most_decisions // max(sum(map(len, fighters.values())), 1), 1)

    def sample(entry: Entry, recording: Recording) -> list[Sample]:
        return [
            Sample(
                entry.fingerprint,
                entrant.person or f"p{entrant.port} on {entrant.character}",
                observer.decisions(recording, entrant.port),
            ).thinned(quota)
            for entrant in fighters[entry]
        ]

    samples = [found for game in library.work("Scanning", entries, sample) for found in game]
    if not any(len(found.decisions) for found in samples):
        raise library.nothing_left("these recordings hold no decision to learn from")
    return train(profile, samples, seed, library.workers, library.listener)
