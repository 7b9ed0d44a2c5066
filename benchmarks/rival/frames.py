"""Whether the window keeps up while ghosts learn between rounds, and are fitted behind the play.

python -m benchmarks.rival.frames [MATCHES]

It needs a screen, and plays at the game's own pace. A persona presses the keys. The picture is
built but not rendered, as that cost belongs to the graphics driver.
"""

import os
import sys
import tempfile
import time
from collections import defaultdict

import numpy as np

import sparring
from benchmarks.report import Report
from sparring.alpha.state import TICKS_A_SECOND
from sparring.view.app import App
from sparring.view.launch import get_ready
from sparring.view.scenes.bout import Bout
from sparring.view.scenes.result import start_bout
from sparring.view.scenes.sides import Card, Human, OwnGhost, OwnRival
from sparring.view.scenes.title import Title

_FRAME = 1000 / TICKS_A_SECOND
_READING = 2 * TICKS_A_SECOND
"""Frames on the result screen. A fit that takes longer goes on into the next match."""


def _doing(app: App) -> str:
    place = "A match" if isinstance(app.scenes[-1], Bout) else "The result screen"
    if not app.jobs.are_done:
        return f"{place}, while the ghost learns"
    return place + ", while the ghost is fitted" * (not app.slow_jobs.are_done)


def _time_frames(app: App, matches: int) -> dict[str, list[float]]:
    """Milliseconds for each frame, by what was going on."""
    times, hands = defaultdict(list), sparring.agent("persona:rushdown")
    app.controls.bits = lambda _: hands.act(app.scenes[-1].match.frame)
    app.display.output.set_active(False)
    app.go(Title)
    app.advance(TICKS_A_SECOND)
    for number in range(matches):
        other = (OwnRival, OwnGhost)[number % 2](app.settings.people[0].name, "kite")
        hands.reset(number)
        app.go()
        start_bout(app, Card((Human(0, "kite"), other), seed=number))
        bout, left = app.scenes[-1], _READING
        while left:
            doing, scene, start = _doing(app), app.scenes[-1], time.perf_counter()
            app.advance(1)
            spent = 1000 * (time.perf_counter() - start)
            times[doing if app.scenes[-1] is scene else "The change of screen"].append(spent)
            left -= scene is not bout
            time.sleep(max(_FRAME - spent, 0) / 1000)
    return times


def main(matches: int) -> None:
    report = Report()
    with tempfile.TemporaryDirectory() as home:
        os.environ["SPARRING_HOME"] = home
        with App(sparring.Listener()) as app:
            get_ready(app)
            app.finish_jobs()
            times = {doing: np.array(ms) for doing, ms in _time_frames(app, matches).items()}
    report.table(
        f"Milliseconds for a frame, in {matches} matches",
        ["During", "Frames", "Median", "99th percentile", "Longest", "Late frames"],
        [
            [doing, f"{len(ms):,}"]
            + [f"{each:.1f}" for each in np.percentile(ms, (50, 99, 100))]
            + [str(np.count_nonzero(ms > _FRAME))]
            for doing, ms in sorted(times.items())
        ],
    )
    longest = max(ms.max() for ms in times.values())
    report.target("The longest frame, in ms", longest, "<=", 2 * _FRAME, _FRAME, "{:.1f}")
    report.finish()
    sys.exit(report.failed)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
