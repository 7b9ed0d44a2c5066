"""Small agents, and the checks that every agent must pass."""

import numpy as np

import sparring
from sparring.game.agent import NUMPAD, turned
from sparring.support.random import Random

BUTTONS = {"w": 16, "s": 32, "t": 64}


def inputs(text):
    """Such as "2 3 6w 5*10": the number pad, a button, and a count of frames."""
    found = []
    for word in text.split():
        press, _, count = word.partition("*")
        found += [NUMPAD[press[0]] | BUTTONS.get(press[1:], 0)] * int(count or 1)
    return found


class Loop:
    """Walks into range, and then repeats its inputs."""

    def __init__(self, text="5", reach=10**9):
        self._inputs, self._reach, self._at = inputs(text), reach, 0

    def reset(self, seed):
        self._at = 0

    def snapshot(self):
        return self._at

    def restore(self, snapshot):
        self._at = snapshot

    def act(self, frame):
        own = frame.own
        if not self._at and abs(own["x"] - frame.opponent["x"]) > self._reach:
            return turned(NUMPAD["6"], own["facing"])
        bits, self._at = self._inputs[self._at], (self._at + 1) % len(self._inputs)
        return turned(bits, own["facing"])


class Forgetful(Loop):
    """Broken on purpose: its snapshot leaves out where it is in its loop."""

    def restore(self, snapshot):
        pass


def pads_of(recording):
    return [fighter.inputs["pad"].tolist() for fighter in recording.fighters]


def run_for(match, frames, rollbacks=None):
    """With a seed for `rollbacks`, it keeps running up to 8 frames ahead and going back."""
    random = Random(rollbacks or 0)
    for _ in range(frames):
        if match.game.winner is not None:
            break
        if rollbacks and random.next() % 12 == 0:
            saved = match.snapshot()
            for _ in range(1 + random.next() % 2):
                for _ in range(1 + random.next() % 8):
                    match.game.step(64, 32) if random.next() % 9 == 0 else match.tick()
                match.restore(saved)
        match.tick()
    return match.recording()


def check_conformance(make, frames=2500):
    def play(port, seed, rollbacks=None):
        agents = [make(), sparring.agent("persona:masher")][:: 3 - 2 * port]
        return run_for(
            sparring.Match(sparring.AlphaFighter("kite", "kite"), agents, seed), frames, rollbacks
        )

    for port in (1, 2):
        plain = play(port, seed=port)
        pads = plain.fighter(port).inputs["pad"]
        assert pads.max() < 128, "it presses only what the game has"
        assert np.count_nonzero(np.diff(pads)) > 20, "it plays"
        assert pads_of(play(port, seed=port, rollbacks=5)) == pads_of(plain), (
            "rollback changes nothing"
        )
