"""A real Footsies player, through a drafted profile: 80 logs to learn from, and 40 to test on."""

from itertools import product

import lightgbm
import numpy as np

import sparring
from benchmarks.data import Bench
from benchmarks.footsies.logs import PATTERN
from benchmarks.report import Report
from sparring.analysis.prediction import totals
from sparring.game.program import MISSING
from sparring.situations.observer import Observer

_LEARNED, _TUNED_ON = 80, 60


def _table(
    observer: Observer, recordings: list[sparring.Recording]
) -> tuple[np.ndarray, np.ndarray]:
    found = [observer.decisions(recording, 1) for recording in recordings]
    features = np.concatenate([each.situations for each in found])[:, observer.profile.base]
    return np.where(features == MISSING, np.nan, features), np.concatenate(
        [each.moves for each in found]
    )


def _peers_bits(observer: Observer, recordings: list[sparring.Recording]) -> float:
    """Its leaves, penalty and rounds are tuned on the last quarter of the logs that are learned."""
    fit, check, whole, test = (
        _table(observer, recordings[a:b])
        for a, b in ((0, _TUNED_ON), (_TUNED_ON, _LEARNED), (0, _LEARNED), (_LEARNED, None))
    )
    common = {
        "objective": "multiclass",
        "num_class": len(observer.profile.choices),
        "learning_rate": 0.05,
        "verbose": -1,
        "feature_fraction": 0.5,
        "num_threads": 1,
    }
    trials = []
    for leaves, penalty, least in product((3, 6, 12), (1, 10), (5, 20)):
        settings = common | {"num_leaves": leaves, "lambda_l2": penalty, "min_data_in_leaf": least}
        stop = [lightgbm.early_stopping(20, verbose=False)]
        model = lightgbm.train(
            settings, lightgbm.Dataset(*fit), 500, [lightgbm.Dataset(*check)], callbacks=stop
        )
        trials.append(
            (model.best_score["valid_0"]["multi_logloss"], model.best_iteration, settings)
        )
    _, rounds, settings = min(trials, key=lambda trial: trial[0])
    odds = lightgbm.train(settings, lightgbm.Dataset(*whole), rounds).predict(test[0])
    return totals(0.999 * odds + 0.001 / odds.shape[1], test[1])[1] / len(test[1])


def run(bench: Bench, report: Report) -> None:
    logs, profile = (
        sorted((bench.shared / "logs" / "footsies").iterdir()),
        bench.folder / "footsies.toml",
    )
    sparring.draft(logs[:_LEARNED], profile, pattern=PATTERN)
    ghost = sparring.learn(logs[:_LEARNED], "p1", game=profile)
    result, observer = sparring.evaluate(ghost, logs[_LEARNED:]), Observer(ghost.profile)
    recordings = list(sparring.recordings(logs, game=profile))
    bits = {
        "Ours": result.bits,
        "Classic ghost": result.baselines["classic"].bits,
        "LightGBM, tuned": _peers_bits(observer, recordings),
    }
    report.table(
        f"Footsies, bits on {result.decisions} decisions",
        list(bits),
        [[f"{value:.2f}" for value in bits.values()]],
    )
    report.target(
        "Bits fewer than the classic ghost",
        bits["Classic ghost"] - result.bits,
        ">=",
        0,
        None,
        "{:.2f}",
    )
    report.target(
        "Bits more than LightGBM", result.bits - bits["LightGBM, tuned"], "<=", 0.05, 0, "{:.3f}"
    )
