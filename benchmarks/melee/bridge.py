"""How long Dolphin waits for a ghost, beside its wait for an agent that does nothing."""

import json
import runpy
import time
from pathlib import Path

import numpy as np

import sparring
from benchmarks.data import Bench
from benchmarks.report import Report

_STAND_IN = runpy.run_path(str(Path(__file__).parents[2] / "tests" / "helpers" / "dolphin.py"))
_FRAME_MS = 1000 / 60
_COUNTDOWN = 124
"""Frames before anyone can move. Code is loaded in the first of them."""


class _Timed:
    """Between two acts lies all that the bridge does for one frame."""

    def __init__(self, agent: sparring.Agent | None) -> None:
        self._agent, self.clock = agent, list[float]()

    def reset(self, seed: int) -> None:
        if self._agent:
            self._agent.reset(seed)

    def act(self, frame: sparring.Frame) -> int:
        self.clock.append(time.thread_time())
        return self._agent.act(frame) if self._agent else 0

    def snapshot(self) -> None:
        pass

    def restore(self, snapshot: None) -> None:
        pass


def milliseconds(agent: sparring.Agent | None, replay: Path, folder: Path) -> np.ndarray:
    """For each frame: the stand-in's wait for the FLUSH, and the bridge's processor time."""
    program, disc, timed = folder / "dolphin-emu", folder / "stand-in.iso", _Timed(agent)
    report = _STAND_IN["install"](program, [replay])
    disc.write_bytes(_STAND_IN["DISC"])
    (folder / "User" / "Config").mkdir(parents=True, exist_ok=True)
    sparring.melee(
        timed, dolphin=program, iso=disc, port=1, character="fox", games=1, replays=folder / "games"
    )
    (game,) = json.loads(report.read_text())["games"]
    work = np.diff(timed.clock)[_COUNTDOWN:]
    return 1000 * np.array([game["seconds"][-len(work) :], work])


def compare(ghost: sparring.Ghost, replay: Path, folder: Path, report: Report) -> None:
    agents = {"A ghost": sparring.agent(ghost), "An agent that does nothing": None}
    turns = [[milliseconds(agent, replay, folder) for agent in agents.values()] for _ in range(3)]
    figures = np.percentile(np.concatenate(turns, axis=-1), (50, 99), axis=-1).transpose(1, 2, 0)
    report.table(
        "Milliseconds for each frame",
        ["Agent", "Wait, median", "99th percentile", "Processor time, median", "99th percentile"],
        ([name, *map("{:.2f}".format, ms.flat)] for name, ms in zip(agents, figures, strict=True)),
    )
    name = "From a frame to its input, 99th percentile, in frames"
    report.target(name, figures[0, 0, 1] / _FRAME_MS, "<=", 0.1, None, "{:.3f}")


def run(bench: Bench, report: Report) -> None:
    owner = next(s for s in bench.sets if (s.player, s.character) == ("PL#004", "fox"))
    ghost = sparring.learn(owner.games, owner.player, character=owner.character)
    compare(ghost, bench.shared / "melee/games/a/147.slp.xz", bench.folder / "dolphin", report)
