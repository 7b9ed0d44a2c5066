"""Runs `sparring play` with the window's clock sped up, and prints each scene as it opens."""

import sys
import time

from sparring.cli import main
from sparring.view import app

real_time, real_advance, shown = time.monotonic, app.App.advance, [None]
app.time = type("Clock", (), {"monotonic": lambda: 30 * real_time(), "sleep": time.sleep})
app._LONGEST_CATCH_UP = 240


def advance(self, ticks):
    real_advance(self, ticks)
    scene = self.scenes[-1] if self.scenes else None
    if scene is not shown[0]:
        shown[0] = scene
        print(
            type(scene).__name__, *(look.name for look in getattr(scene, "looks", ())), flush=True
        )


app.App.advance = advance
sys.argv[1:1] = ["play"]
main()
