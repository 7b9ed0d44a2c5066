"""Runs `sparring play` with the window's clock sped up, and prints each scene as it opens.

A bout goes on only while a key is held, or it could be over before the test has pressed one.
"""

import sys
import time

from sparring.cli import main
from sparring.view import app
from sparring.view.scenes.bout import Bout

real_time, real_advance, shown = time.monotonic, app.App.advance, [None]
app.time = type("Clock", (), {"monotonic": lambda: 30 * real_time(), "sleep": time.sleep})
app._LONGEST_CATCH_UP = 240
real_tick = Bout.tick
Bout.tick = lambda self: self.app.controls.bits(None) and real_tick(self)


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
