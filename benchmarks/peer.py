"""LightGBM on the same decisions, with the same features as our base."""

from collections.abc import Iterable
from pathlib import Path

import lightgbm
import numpy as np

import sparring
from sparring.profiles.loader import load_profile
from sparring.support.compiled import Floats, Ints

PROFILE = load_profile("melee")
ROUNDS = 100
PLAIN = {
    "objective": "multiclass",
    "num_class": len(PROFILE.choices),
    "num_leaves": 6,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
# With its defaults it diverges on the rare moves, which would make it a straw man.
TUNED = {**PLAIN, "learning_rate": 0.05, "lambda_l2": 1.0, "feature_fraction": 0.5}
# On a whole fold it has the data for larger trees, and stops by its score on held-out games.
_FOLD = {
    **TUNED,
    "learning_rate": 0.12,
    "num_leaves": 15,
    "lambda_l2": 10.0,
    "max_bin": 127,
    "max_delta_step": 3.0,
    "feature_fraction": 0.3,
    "min_data_in_leaf": 50,
}
_FOLD_ROUNDS, _PATIENCE, _HELD_OUT = 300, 5, 10
_ADAPTING = {**TUNED, "lambda_l2": 10.0, "min_data_in_leaf": 10}
ADAPTING_ROUNDS = (25, 50, 100)
_CATEGORIES = [
    column
    for column, feature in enumerate(PROFILE.features[index] for index in PROFILE.base)
    if feature.unit == "code"
]
_SMOOTHING = 0.01
"""The share of its probability that is spread evenly, for the moves that it never saw."""


def table(paths: Iterable[Path], player: str) -> tuple[Floats, Ints]:
    names = [PROFILE.features[feature].name for feature in PROFILE.base]
    rows = list(sparring.decisions(paths, player))
    features = np.array([[row.situation[name] for name in names] for row in rows], float)
    return features, np.array([PROFILE.choices.index(row.move) for row in rows])


def fit(features: Floats, moves: Ints, settings: dict[str, object]) -> lightgbm.Booster:
    return lightgbm.train(settings, lightgbm.Dataset(features, moves), ROUNDS)


def predict(model: lightgbm.Booster, features: Floats) -> Floats:
    return (1 - _SMOOTHING) * model.predict(features) + _SMOOTHING / len(PROFILE.choices)


def fold_model(folder: Path) -> lightgbm.Booster:
    """Trained on what that fold's base is: both fighters of every game. Kept beside the folder."""
    path = folder.with_suffix(".lightgbm")
    if not path.exists():
        games = [
            [
                table([file], f"p{fighter.port}")
                for fighter in sparring.read(file).fighters
                if not fighter.cpu
            ]
            for file in sorted(folder.glob("*.slp"))
        ]
        learned = _dataset([side for n, game in enumerate(games) if n % _HELD_OUT for side in game])
        held_out = _dataset([side for game in games[::_HELD_OUT] for side in game])
        stopping = lightgbm.early_stopping(_PATIENCE, verbose=False)
        lightgbm.train(_FOLD, learned, _FOLD_ROUNDS, [held_out], callbacks=[stopping]).save_model(
            path
        )
    return lightgbm.Booster(model_file=path)


def adapted(model: lightgbm.Booster, own: tuple[Floats, Ints], features: Floats) -> list[Floats]:
    """Its probabilities as it is, and after each of ADAPTING_ROUNDS more on a player's games."""
    start = model.predict(own[0], raw_score=True, num_threads=1)
    more = lightgbm.train(_ADAPTING, _dataset([own], start), max(ADAPTING_ROUNDS))
    scores = model.predict(features, raw_score=True, num_threads=1)
    changes = (
        more.predict(features, num_iteration=n, raw_score=True, num_threads=1)
        for n in ADAPTING_ROUNDS
    )
    weights = (np.exp(scores + change) for change in (0, *changes))
    return [weight / weight.sum(axis=1, keepdims=True) for weight in weights]


def _dataset(tables: list[tuple[Floats, Ints]], start: Floats | None = None) -> lightgbm.Dataset:
    features, moves = map(np.concatenate, zip(*(t for t in tables if len(t[1])), strict=True))
    return lightgbm.Dataset(features, moves, init_score=start, categorical_feature=_CATEGORIES)
