"""Does a ghost that learned three of a persona's matches play like that persona?"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, repeat
from pathlib import Path

import numpy as np

import sparring
from benchmarks.alpha.classifier import OBSERVER, SCOUT, Classifier
from benchmarks.alpha.pool import PERSONAS, crowd_base, record_pool
from benchmarks.data import Bench, on_all_cores
from benchmarks.report import Report
from sparring.agents.contender import Contender, make_contender
from sparring.agents.series import new_match, play_series
from sparring.alpha.personas import styles
from sparring.alpha.roster import CHARACTERS
from sparring.analysis.play_stats import CONNECTS, PlayStats, divergence, stats_of
from sparring.formats.match_file import save_match
from sparring.game.agent import STICK
from sparring.ghost.lesson import blank_ghost
from sparring.ghost.policy.agent import PolicyAgent

MATCHES = 50
_SCREENING_MATCHES = 12
_DRAWS = 20
_LATEST_EFFECT = 20
OURS, ONE_MATCH, REAL = "Ghost", "Ghost of one match", "Three real matches"
CLASSIC, BASE = "Classic ghost", "Base alone"
_WON, _NAMED, _DIVERGENCE = "matches won", "classed as the persona", "divergence"
_CAME_OUT = "chosen moves that come out"


@dataclass(frozen=True)
class Trial:
    persona: str
    learned: list[Path]
    opponents: list[str]
    own_play: list[PlayStats]


def prepare(persona: str, folder: Path) -> Trial:
    """Three matches to learn from, and other opponents whom the persona beats 20% to 80%."""
    number, subject = PERSONAS.index(persona), make_contender(f"persona:{persona}")
    met = [PERSONAS[(number + step) % len(PERSONAS)] for step in (1, 3, 6)]
    learned = [folder / f"{persona}-meets-{name}.match" for name in met]
    for name, path in zip(met, learned, strict=True):
        save_match(next(play_series(subject, make_contender(f"persona:{name}"), 1, 500)), path)
    opponents = []
    for other in (f"persona:{n}@{c}" for n in PERSONAS if n not in met for c in CHARACTERS):
        series = play_series(subject, make_contender(other), _SCREENING_MATCHES, 501)
        if 0.2 <= np.mean([recording.winner == 1 for recording in series]) <= 0.8:
            opponents.append(other)
    return Trial(persona, learned, opponents, play(subject, opponents, first_seed=1000)[0])


def play(
    subject: Contender, opponents: Sequence[str], first_seed: int = 2000
) -> tuple[list[PlayStats], Counter[bool]]:
    """On each side in turn. Also counts whether each move that a ghost chose came out."""
    all_stats, outcomes = [], Counter[bool]()
    for number, opponent in zip(range(MATCHES), cycle(opponents), strict=False):
        port = 1 + number // len(opponents) % 2
        sides = [subject, make_contender(opponent)][:: 3 - 2 * port]
        match, intents = new_match(*sides, first_seed + number), []
        while match.game.winner is None:
            match.tick()
            intents.append(getattr(subject.agent, "upcoming_move", None))
        recording = match.recording()
        all_stats.append(stats_of(SCOUT, recording, port))
        if isinstance(subject.agent, PolicyAgent):
            outcomes.update(_outcomes(recording, port, intents))
    return all_stats, outcomes


def _outcomes(
    recording: sparring.Recording, port: int, intents: Sequence[int | None]
) -> list[bool]:
    """For each press taken from a case, whether the move that the owner got from it came out.

    A move that does not come out is excused if a hit or the round's end came first.
    """
    profile, columns = OBSERVER.profile, recording.fighter(port).columns
    names = [move.name for move in profile.moves]
    moves = OBSERVER.moves(recording, port)
    begun = np.where(np.diff(moves, prepend=-1) != 0, moves, -1)
    is_cut = (columns["impact"] != 0) | (columns["phase"] != 1) | (begun == names.index("thrown"))
    found = []
    pads = recording.fighter(port).inputs["pad"]
    for row in np.flatnonzero(pads[1:] & ~pads[:-1] & ~STICK):
        if (move := intents[row]) is not None and profile.moves[move].is_pressed:
            rows = slice(row + 1, row + 1 + _LATEST_EFFECT)
            came_out = move in begun[rows]
            if came_out or not is_cut[rows].any():
                found.append(came_out)
    return found


def compare(
    trial: Trial, all_stats: Sequence[PlayStats], real: Sequence[PlayStats], classifier: Classifier
) -> dict[str, float]:
    """Rates as gaps relative to the persona's, but shares as gaps in points."""
    ours, theirs = PlayStats.total(all_stats), PlayStats.total(real)
    rates = ours.rates()
    gaps = {
        name: abs(rates.get(name, 0) - rate) / (1 if name == _WON or "guarded" in name else rate)
        for name, rate in theirs.rates().items()
        if name not in ("decisions a minute", "share of time guarding", CONNECTS)
    }
    shares = [(rates.get(n, 0), rate) for n, rate in theirs.rates().items() if "guarded" in n]
    gaps["share guarded, relative to the persona's"] = sum(abs(a - b) for a, b in shares) / sum(
        b for _, b in shares
    )
    named = np.mean([classifier.owner(stats) == trial.persona for stats in all_stats])
    return {_NAMED: named, _DIVERGENCE: divergence(ours.moves, theirs.moves), **gaps}


def three_real_matches(trial: Trial, classifier: Classifier) -> dict[str, float]:
    """The noise in so little play: three of the persona's own matches against the rest."""
    random, draws = np.random.default_rng(0), []
    for _ in range(_DRAWS):
        shuffled = [trial.own_play[index] for index in random.permutation(MATCHES)]
        draws.append(compare(trial, shuffled[:3], shuffled[3:], classifier))
    return {
        name: (np.median if name == _DIVERGENCE else np.mean)([draw[name] for draw in draws])
        for name in draws[0]
    }


def measure(persona: str, folder: Path) -> dict[str, dict[str, float]]:
    base, trial = crowd_base(folder), prepare(persona, folder)
    classifier = Classifier(folder / "pool")
    ghosts = {
        OURS: sparring.learn(trial.learned, "p1", base=base),
        ONE_MATCH: sparring.learn(trial.learned[0], "p1", base=base),
        CLASSIC: sparring.learn(trial.learned, "p1", method="classic"),
        BASE: blank_ghost(base.profile, base, styles()[persona].character),
    }
    results = {}
    for name, ghost in ghosts.items():
        all_stats, outcomes = play(make_contender(ghost), trial.opponents)
        results[name] = compare(trial, all_stats, trial.own_play, classifier)
        results[name][_CAME_OUT] = outcomes[True] / outcomes.total() if outcomes else np.nan
    results[REAL] = three_real_matches(trial, classifier) | {_CAME_OUT: np.nan}
    noise = results[REAL][_DIVERGENCE]
    return {name: row | {_DIVERGENCE: row[_DIVERGENCE] / noise} for name, row in results.items()}


def run(bench: Bench, report: Report) -> None:
    folder = bench.folder / "alpha"
    record_pool(folder / "pool")
    crowd_base(folder)
    results = on_all_cores(measure, PERSONAS, repeat(folder))
    means = {
        player: {name: np.mean([each[player][name] for each in results]) for name in row}
        for player, row in results[0].items()
    }

    def cell(name: str, value: float) -> str:
        return "" if np.isnan(value) else f"{value:.1f}x" if name == _DIVERGENCE else f"{value:.1%}"

    worst = {
        name: (min if name in (_NAMED, _CAME_OUT) else max)(each[OURS][name] for each in results)
        for name in means[OURS]
    }
    columns = means | {"The worst ghost": worst}
    report.table(
        f"Likeness, mean of {len(results)} personas",
        ["Measure", *columns],
        [[name, *(cell(name, row[name]) for row in columns.values())] for name in worst],
    )
    ours = means[OURS]
    report.target(_NAMED, ours.pop(_NAMED), ">=", 0.9, None, "{:.1%}")
    report.target(f"{_NAMED}, from one match", means[ONE_MATCH][_NAMED], ">=", 0.8, None, "{:.1%}")
    report.target(_DIVERGENCE, ours.pop(_DIVERGENCE), "<=", 1.7, None, "{:.1f}x")
    report.target(_CAME_OUT, ours.pop(_CAME_OUT), ">=", 0.95, None, "{:.1%}")
    for name, gap in ours.items():
        report.target(f"gap in {name}", gap, "<=", 0.15, None, "{:.1%}")
