"""Writes Slippi replays by the format's specification, sharing no code with the reader."""

import random
import struct
from dataclasses import dataclass, field

FOX, MARTH, SANDBAG = 1, 18, 32
STAND, DASH, JUMP, FALL, JAB, SHIELD, GRAB, TAUNT = 14, 20, 24, 29, 44, 179, 212, 264
SIZES = {
    (0, 1, 0): {0x36: 0x140, 0x37: 0x3A, 0x38: 0x21, 0x39: 1},
    (3, 9, 0): {0x36: 0x248, 0x37: 0x3F, 0x38: 0x4C, 0x39: 2, 0x3A: 8, 0x3B: 0x2A, 0x3C: 8},
}


@dataclass
class Side:
    states: list
    """A state for each frame, or None where the fighter is absent."""
    port: int = 1
    code: str = ""
    name: str = ""
    tag: str = ""
    character: int = FOX
    xs: list = field(default_factory=list)
    cpu: bool = False
    team: int | None = None
    buttons: int = 0


def runs(*pairs):
    return [state for state, frames in pairs for _ in range(frames)]


def play(seed, favourites=(DASH, JUMP, JAB, SHIELD), decisions=60):
    """A scripted player, who stands through the countdown and then between moves."""
    chance = random.Random(seed)
    states = [STAND] * 130
    for _ in range(decisions):
        states += [chance.choice(favourites)] * chance.randint(5, 15)
        states += [STAND] * chance.randint(1, 12)
    return states


def match(seed, code="AB#1", foe="", favourites=(DASH, JUMP, JAB, SHIELD), **own):
    """A one-on-one game, long enough that cutting off its end leaves its fingerprint."""
    first = play(seed, favourites, 100)
    second = play(-seed - 1, decisions=200)[: len(first)]
    sides = [Side(first, 1, code, **own), Side(second, 2, foe or f"FOE#{seed}", character=MARTH)]
    return replay(sides, seed=seed)


def replay(sides, version=(3, 9, 0), seed=0, items=(), order=None, finished=True, metadata=b"{}"):
    """`items` are (row, owner's port, kind, x). `order` lists the rows as they were played."""
    sizes = SIZES[version]
    table = b"".join(struct.pack(">BH", *entry) for entry in sizes.items())
    events = [bytes([0x35, len(table) + 1]) + table, _game_start(sizes, version, sides, seed)]
    for row in order or range(len(sides[0].states)):
        events += _frame(sizes, sides, row, [item for item in items if item[0] == row])
    if finished:
        events.append(_event(sizes, 0x39))
    raw = b"".join(events)
    head = b"{U\x03raw[$U#l" + struct.pack(">I", len(raw) if finished else 0)
    return head + raw + (b"U\x08metadata" + metadata + b"}" if finished else b"")


def _event(sizes, command, *fields):
    if command not in sizes:
        return b""
    event = bytearray(0x300)
    event[0] = command
    for offset, layout, *values in fields:
        struct.pack_into(f">{layout}", event, offset, *values)
    return bytes(event[: 1 + sizes[command]])


def _game_start(sizes, version, sides, seed):
    teams = sides[0].team is not None
    fields = [(1, "3B", *version), (0xD, "?", teams), (0x13, "H", 31), (0x13D, "I", seed)]
    for side in sides:
        slot = side.port - 1
        fields += [
            (0x66 + 0x24 * slot, "B", side.cpu),
            (0x6E + 0x24 * slot, "B", side.team or 0),
            (0x161 + 0x10 * slot, "16s", side.tag.encode("cp932")),
            (0x1A5 + 0x1F * slot, "31s", side.name.encode("cp932")),
            (0x221 + 0x0A * slot, "10s", side.code.replace("#", "\uff03").encode("cp932")),
        ]
    return _event(sizes, 0x36, *fields)


def _frame(sizes, sides, row, items):
    number = (1, "i", row - 123)
    present = [side for side in sides if side.states[row] is not None]
    yield _event(sizes, 0x3A, number)
    for side in present:
        yield _event(sizes, 0x37, number, (5, "B", side.port - 1), (0x31, "H", side.buttons))
    for _, port, kind, x in items:
        yield _event(sizes, 0x3B, number, (5, "H", kind), (0x14, "f", x), (0x2A, "b", port - 1))
    for side in present:
        x = side.xs[row] if side.xs else 20.0 * side.port
        body = (7, "BHfff", side.character, side.states[row], x, 0.0, 1.0)
        yield _event(sizes, 0x38, number, (5, "B", side.port - 1), body, (0x21, "B", 4))
    yield _event(sizes, 0x3C, number)
