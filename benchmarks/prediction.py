"""Top-1 and bits on real players' later games, with a base from the other fold alone."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import lightgbm
import numpy as np

import sparring
from benchmarks import peer
from benchmarks.data import Bench, PlayerSet
from benchmarks.report import Report
from sparring.analysis.prediction import totals

_Pair = tuple[float, float]
_GAME_COUNTS = (1, 3)
_OURS = "Base x habits"
_NO_BASE = "`--base none`"
_PEER = "LightGBM, own games"
_PEER_OTHERS = "LightGBM, the base's games"
_PEER_ADAPTED = [f"The same, and {n} more rounds on own games" for n in peer.ADAPTING_ROUNDS]
_BASELINES = {
    "frequencies": "Move frequencies",
    "classic": "Classic ghost (the paper's key)",
    "base": "Base alone",
}
_TARGETS = {1: ((0.63, 1.57), (0.65, 1.48)), 3: ((0.645, 1.50), (0.67, 1.40))}


def run(bench: Bench, report: Report) -> None:
    scores = defaultdict(list)
    peers = {fold: peer.fold_model(bench.folder / fold) for fold in bench.bases}
    for number, player_set in enumerate(bench.sets, 1):
        report.status(f"player set {number} of {len(bench.sets)}")
        for count in _GAME_COUNTS:
            fold = player_set.other_fold
            for model, score in _score_set(player_set, count, bench.bases[fold], peers[fold]):
                scores[model, count].append((score.top1, score.bits))
    means = {key: np.mean(values, axis=0) for key, values in scores.items()}
    report.table(
        f"Prediction, mean of {len(bench.sets)} player sets",
        ["Model", "Top-1, 1 game", "Bits, 1 game", "Top-1, 3 games", "Bits, 3 games"],
        [
            [model, *(cell for count in _GAME_COUNTS for cell in _cells(*means[model, count]))]
            for model in dict.fromkeys(model for model, _ in scores)
        ],
    )
    for count, (must, aim) in _TARGETS.items():
        top1, bits = means[_OURS, count]
        report.target(f"Top-1 after {count}", top1, ">=", must[0], aim[0], "{:.1%}")
        report.target(f"Bits after {count}", bits, "<=", must[1], aim[1], "{:.3f}")
    for count in _GAME_COUNTS:
        # The peer is given the number of rounds that suits the test games best.
        best = min(_PEER_ADAPTED, key=lambda model: means[model, count][1])
        name = f"{_OURS} over LightGBM on the same games, after {count}"
        _report_lead(report, name, scores[_OURS, count], scores[best, count])
    _report_lead(report, f"{_NO_BASE} over {_PEER}, after 3", scores[_NO_BASE, 3], scores[_PEER, 3])


def _report_lead(report: Report, name: str, ours: list[_Pair], theirs: list[_Pair]) -> None:
    leads = (np.array(ours) - theirs) * (100, -1)
    for unit, lead in zip(("top-1 points", "bits"), leads.T, strict=True):
        error = lead.std(ddof=1) / np.sqrt(len(lead))
        spread = f"standard error {error:.2f}, worst set {lead.min():+.2f}"
        report.target(f"{name}, {unit} ({spread})", lead.mean(), ">=", 0, None, "{:+.2f}")


def _cells(top1: float, bits: float) -> tuple[str, str]:
    return f"{top1:.1%}", f"{bits:.2f}"


def _score_set(
    player_set: PlayerSet, count: int, base: sparring.Base, others: lightgbm.Booster
) -> Iterator[tuple[str, sparring.Score]]:
    learned, tested = player_set.split(count)
    player = player_set.player
    ours = _evaluate(sparring.learn(learned, player, base=base, play="none"), tested)
    yield from ((_BASELINES[name], ours.baselines[name]) for name in ("frequencies", "classic"))

    own = peer.table(learned, player)
    model = peer.fit(*own, peer.TUNED)
    features, moves = peer.table(tested, player)
    assert len(moves) == ours.decisions, "the peer must be tested on the same decisions"
    yield _PEER, sparring.Score.of(totals(peer.predict(model, features), moves), len(moves))

    unaided = _evaluate(sparring.learn(learned, player, base="none", play="none"), tested)
    yield _NO_BASE, sparring.Score(unaided.top1, unaided.bits)
    predictions = peer.adapted(others, own, features)
    for name, predicted in zip((_PEER_OTHERS, *_PEER_ADAPTED), predictions, strict=True):
        yield name, sparring.Score.of(totals(predicted, moves), len(moves))
    yield _BASELINES["base"], ours.baselines["base"]
    yield _OURS, sparring.Score(ours.top1, ours.bits)


def _evaluate(ghost: sparring.Ghost, tested: tuple[Path, ...]) -> sparring.Evaluation:
    result = sparring.evaluate(ghost, tested)
    assert (result.games, result.seen_by_ghost, result.seen_by_base) == (len(tested), 0, 0)
    return result
