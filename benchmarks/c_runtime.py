"""The C runtime, beside ONNX Runtime and the paper's std::map. It needs x86-64 with AVX2."""

import ctypes
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

import sparring
from benchmarks.alpha.pool import PERSONAS
from benchmarks.c_peer import Session, write_models
from benchmarks.data import Bench
from benchmarks.report import Report
from sparring.agents.contender import make_contender, new_ghost
from sparring.agents.series import play_series
from sparring.agents.shared_library import aligned, c_frames
from sparring.game.heads import heads_of
from sparring.ghost.files.ghost_file import flat_bytes
from sparring.ghost.lesson import blank_ghost, fitted, make_lesson, teach
from sparring.ghost.moves.classic import Cases
from sparring.ghost.moves.tally import Tally
from sparring.ghost.network.fixed_point import BIT
from sparring.ghost.policy.float_policy import layers_of
from sparring.ghost.policy.model import Setting
from sparring.profiles.loader import BUILT_IN
from sparring.situations.observer import Observer
from sparring.support.random import Random

_TURNS, _STEPS, _LOOK_UPS = 7, 2000, 300_000
_BUILDS = {"SSE2": [], "AVX2": ["-mavx2"]}
_GAMES = (1, 20, 50, 100)
_EVICTED, _COLD_FRAMES = 8 << 20, 1000
_LARGEST_DISAGREEMENT = 0.02
"""The mean total variation between the two runtimes' probabilities, as units round to 7 bits."""
Builds = Mapping[str, ctypes.CDLL]


def _build(folder: Path, name: str) -> ctypes.CDLL:
    source, library = Path(__file__).with_name("c_timing.cpp"), folder / f"{name}.so"
    flags = ["-O2", *_BUILDS[name], "-shared", "-fPIC", "-I", folder]
    subprocess.run(["c++", *flags, "-o", library, source], check=True)
    timing = ctypes.CDLL(str(library))
    timing.time_steps.restype = timing.time_peer.restype = ctypes.c_double
    return timing


def _opened(ghost: sparring.Ghost) -> tuple[object, ctypes.c_size_t]:
    content = flat_bytes(ghost)
    return aligned(content), ctypes.c_size_t(len(content))


def _disagreement(ours: np.ndarray, theirs: np.ndarray, sizes: Sequence[int]) -> float:
    """Of the head on which they differ most."""
    found = []
    for pair in np.split(np.array([ours, theirs]), np.cumsum(sizes)[:-1], axis=2):
        odds = np.exp(pair - pair.max(axis=2, keepdims=True))
        odds /= odds.sum(axis=2, keepdims=True)
        found.append(np.abs(odds[0] - odds[1]).sum(axis=1).mean() / 2)
    return max(found)


def _step(
    builds: Builds, ghost: sparring.Ghost, rows: np.ndarray, folder: Path, report: Report
) -> list[str]:
    sizes = [head.size for head in heads_of(ghost.profile.controller)]
    widths, opened = [size + 1 for size in sizes], _opened(ghost)
    logits, chosen = (np.zeros((len(rows), n), np.int32) for n in (sum(widths), len(sizes)))
    timing = builds["SSE2"]
    assert timing.time_steps(*opened, rows.ctypes, len(rows), logits.ctypes, chosen.ctypes) > 0
    given = np.column_stack([rows, chosen[:, :-1]]).astype(np.int32)
    models = write_models(layers_of(ghost.policy, sizes), rows.shape[1], folder)
    sessions = {name: Session(path) for name, path in models.items()}
    theirs = []
    for row in given:
        sessions["float"].seconds(timing, row[np.newaxis])
        theirs.append(sessions["float"].logits.copy())
    disagreement = _disagreement(logits * np.log(2) / BIT, np.array(theirs), widths)
    assert disagreement < _LARGEST_DISAGREEMENT, f"they differ by {disagreement:.1%}"
    turns = [
        [c.time_steps(*opened, rows.ctypes, len(rows), None, None) for c in builds.values()]
        + [session.seconds(timing, given) for session in sessions.values()]
        for _ in range(_TURNS)
    ]
    seconds = np.median(turns, axis=0) / len(rows)
    for build, ours in zip(builds, seconds, strict=False):
        name = f"{ghost.profile.name}: the policy's step with {build}, against ONNX Runtime's best"
        report.target(name, seconds[len(builds) :].min() / ours, ">=", 2, 5, "{:.1f}x")
    return [ghost.profile.name, *(f"{1e6 * s:.1f}" for s in seconds), f"{disagreement:.2%}"]


def _frames(
    builds: Builds, ghosts: Sequence[sparring.Ghost], match: sparring.Recording, report: Report
) -> None:
    """The ghosts take turns over the same frames. The last two have full samples."""
    profile, seed = ghosts[0].profile, ctypes.c_uint64(Random(match.seed or 0).next())
    frames = c_frames(profile, match, match.fighters[0].port)
    opened = [_opened(ghost) for ghost in ghosts]

    def each(timing: ctypes.CDLL, ghost: tuple, evicted: int = 0) -> np.ndarray:
        seconds = np.zeros(min(len(frames), _COLD_FRAMES) if evicted else len(frames))
        arguments = seed, frames.ctypes, len(seconds), ctypes.c_size_t(evicted), seconds.ctypes
        assert timing.time_frames(*ghost, *arguments) == 0
        return seconds

    fullness = [len(g.sample.clips) / g.policy.settings[Setting.MOST_CLIPS] for g in ghosts]
    assert fullness[-2:] == [1, 1]
    rows = []
    for build, timing in builds.items():
        turns = np.array([[each(timing, ghost) for ghost in opened] for _ in range(_TURNS)])
        means = np.median(turns.mean(axis=2), axis=0)
        slowest = np.median(np.quantile(turns, 0.99, axis=2), axis=0)
        cold = [np.quantile(each(timing, ghost, _EVICTED), 0.99) for ghost in opened]
        rows += (
            [build, str(len(ghost.games)), f"{full:.0%}", *(f"{1e6 * s:.1f}" for s in seconds)]
            for ghost, full, *seconds in zip(ghosts, fullness, means, slowest, cold, strict=True)
        )
        name = f"{profile.name} with {build}: a frame's"
        for what, worst in (("", max(slowest)), (" with cold caches", max(cold))):
            measure = f"{name} 99th percentile{what}, of 60 Hz"
            report.target(measure, 60 * worst, "<=", 0.01, 0.003, "{:.2%}")
        measure = f"{name} cost with {_GAMES[-1]} games, over {_GAMES[-2]}"
        # Within each turn, as a busy machine's speed shifts from one to the next.
        growth = np.median(turns[:, -1].mean(axis=1) / turns[:, -2].mean(axis=1))
        report.target(measure, growth, "<=", 1.15, 1.05, "{:.2f}x")
    header = ["Build", "Games", "Sample full", "Mean", "99th percentile", "With cold caches"]
    report.table(f"A whole frame of {profile.name}, in µs", header, rows)


def _growing(blank: sparring.Ghost, matches: Sequence[sparring.Recording]) -> list[sparring.Ghost]:
    """One policy, fine-tuned on three games, with more and more games as its cases."""
    observer = Observer(blank.profile)
    lessons = [make_lesson(blank, observer, match, match.fighters[0].port) for match in matches]
    tuned = replace(blank, policy=fitted(teach(blank, lessons[:3], ())).policy)
    return [teach(tuned, lessons[:count], ()) for count in _GAMES]


def _alpha_fighter() -> tuple[list[sparring.Ghost], sparring.Recording]:
    owner, others = make_contender("persona:rushdown"), [f"persona:{name}" for name in PERSONAS]
    matches = [
        next(play_series(owner, make_contender(others[seed % len(others)]), 1, seed))
        for seed in range(_GAMES[-1])
    ]
    ghosts = _growing(new_ghost(matches[0].fighters[0].character), matches)
    return ghosts, next(play_series(make_contender(ghosts[-1]), make_contender(others[0]), 1, 0))


def _random_rows(ghost: sparring.Ghost) -> np.ndarray:
    """Each input takes any of its bands, which is harder on both runtimes' caches than play."""
    bands, random = ghost.policy.bands, np.random.default_rng(0)
    drawn = random.integers(bands.starts[:-1], bands.starts[1:], (_STEPS, len(bands.features)))
    return bands.rows[drawn].astype(np.int16)


def _cases(timing: ctypes.CDLL, count: int, report: Report) -> None:
    """Three cases in ten have a second move, as in real ghosts, and half of all look-ups miss."""
    random, profile = np.random.default_rng(0), new_ghost("kite").profile
    ids, choices = random.choice(2**32, 2 * count, replace=False), len(profile.choices)
    keys = np.append(ids[:count] * choices, ids[: count * 3 // 10] * choices + 1)
    blank = blank_ghost(profile, None, None)
    ghost = _opened(replace(blank, cases=Cases(profile, Tally.of(keys))))
    asked, seconds = random.choice(ids, _LOOK_UPS), np.zeros((_TURNS, 2))
    for turn in seconds:
        assert timing.time_cases(*ghost, asked.ctypes, _LOOK_UPS, turn.ctypes) == 0
    ours, theirs = np.median(seconds, axis=0)
    report.target(
        f"Look-up in {count:,} cases, against std::map", theirs / ours, ">=", 1, 2, "{:.1f}x"
    )
    report.target(
        "Bytes a case", (ghost[1].value - len(flat_bytes(blank))) / count, "<=", 40, 20, "{:.0f}"
    )


def run(bench: Bench, report: Report) -> None:
    sparring.export(new_ghost("kite"), folder := bench.folder / "c")
    builds = {name: _build(folder, name) for name in _BUILDS}
    ghosts, match = _alpha_fighter()
    steps = [_step(builds, ghosts[0], ghosts[0].sample.rows[:_STEPS], folder, report)]
    base = sparring.load_base(BUILT_IN / "melee.base")
    melee = blank_ghost(base.profile, base, None, "policy")
    steps.append(_step(builds, melee, _random_rows(melee), folder, report))
    _frames(builds, ghosts, match, report)
    peers = ["ONNX Runtime, float", "int8", "int8 but for the tables"]
    report.table("The policy's step, in µs", ["Game", *builds, *peers, "Disagreement"], steps)
    for count in (1000, 100_000):
        _cases(builds["SSE2"], count, report)
