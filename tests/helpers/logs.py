"""Writes battle logs for examples/battle_log.toml."""

import random
from pathlib import Path

PROFILE = Path(__file__).parents[2] / "examples" / "battle_log.toml"
STAND, WALK, CROUCH, JUMP_START, JUMP_UP, JUMP_FORWARD, GUARD, HIT = 2, 10, 30, 40, 50, 60, 80, 100
DIZZY, PUNCH, MEDIUM_PUNCH, KICK, CROUCH_KICK, HADOUKEN = 140, 700, 707, 720, 730, 800


def line(port, ani=STAND, x=None, y=40, bullet=0, damage=0):
    x = x or (120, 270)[port - 1]
    return f"P{port}:Ani={ani:03d},X={x},Y={y},bullet={bullet},damage={damage},HP=90\n"


def log(*spans):
    """Each span is a number of frames, player 1's values, and perhaps player 2's."""
    frames = [(own, *foe, {})[:2] for count, own, *foe in spans for _ in range(count)]
    return "".join(
        f"Frame Data no: {number:05d}\n{line(1, **own)}{line(2, **foe)}"
        for number, (own, foe) in enumerate(frames, 1)
    )


def moves(*pairs):
    return log(*((frames, {"ani": ani}) for ani, frames in pairs))


def spaced_play(seed, near=PUNCH, far=HADOUKEN, decisions=60):
    """Player 1 has one move for close range and one for long. Player 2 guards or jumps."""
    chance = random.Random(seed)
    spans = []
    for _ in range(decisions):
        gap = chance.choice((20, 35, 50, 130, 160, 200))
        own, foe = {"x": 200}, {"x": 200 + gap}
        answer = {**foe, "ani": chance.choice((GUARD, JUMP_UP))}
        spans += [
            (chance.randint(7, 12), own, foe),
            (8, {**own, "ani": near if gap < 100 else far}, answer),
        ]
    return log(*spans)
