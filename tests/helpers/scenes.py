"""Short Melee games written move by move, for tests of what a report makes of them."""

import struct

from helpers.replays import FOX, MARTH, SIZES, STAND, Side, _event, _game_start

COUNTDOWN = 130
_VERSION = 3, 9, 0
_POST = {
    "x": (0x0A, "f"), "y": (0x0E, "f"), "facing": (0x12, "f"), "percent": (0x16, "f"),
    "stocks": (0x21, "B"), "hitstun": (0x2B, "f"), "airborne": (0x2F, "B"), "l_cancel": (0x33, "B"),
    "last_attack": (0x1E, "B"),
}  # fmt: skip
_PRE = {"stick_x": (0x19, "f"), "stick_y": (0x1D, "f"), "buttons": (0x31, "H")}
_LASTING = ("x", "y", "facing", "percent", "stocks", "last_attack")


class Actor:
    """`do(state, frames, x=…)` adds a run. Place, percent and stocks last until changed."""

    def __init__(self, character=FOX, code="AA#1", name="Ann", x=0, cpu=False, **lasting):
        self.side, self.rows = Side([], 0, code, name, character=character, cpu=cpu), []
        self.partner = None
        self._lasting = {"x": x, "y": 0, "facing": 1, "percent": 0, "stocks": 4} | lasting
        self.do(STAND, COUNTDOWN)

    def do(self, state, frames, since=0, **values):
        """`since` is the frame of the animation to start from."""
        self._lasting |= {name: values[name] for name in _LASTING if name in values}
        self.rows += [
            {"state": state, "age": since + age, **self._lasting, **values} for age in range(frames)
        ]
        return self


def foe(code="BB#2", name="Bob", x=40, **options):
    return Actor(MARTH, code, name, x, **options)


def scene(
    first,
    second=None,
    *,
    seed=0,
    stage=32,
    timer=480,
    quit_by=None,
    date=None,
    first_frame=-123,
    rest=20,
):
    """Both stand once they have nothing more to do. The game ends `rest` frames after that."""
    actors, sizes = (first, second or foe()), SIZES[_VERSION]
    bodies = [
        (slot, is_partner, body)
        for slot, actor in enumerate(actors)
        for is_partner, body in enumerate(filter(None, (actor, actor.partner)))
    ]
    length = max(len(body.rows) for *_, body in bodies) + rest
    for slot, _, body in bodies:
        body.side.port = slot + 1
        body.do(STAND, length - len(body.rows))
    start = bytearray(_game_start(sizes, _VERSION, [actor.side for actor in actors], seed))
    start[0x05] = 2 if timer else 0
    struct.pack_into(">HI", start, 0x13, stage, timer)
    table = b"".join(struct.pack(">BH", *entry) for entry in sizes.items())
    events = [bytes([0x35, len(table) + 1]) + table, bytes(start)]
    for row in range(length):
        number = (1, "i", row + first_frame)
        events.append(_event(sizes, 0x3A, number))
        for *who, actor in bodies:
            events.append(_event(sizes, 0x37, number, (5, "BB", *who), *_of(_PRE, actor.rows[row])))
        for *who, actor in bodies:
            values = actor.rows[row]
            body = (7, "BH", actor.side.character, values["state"]), (0x22, "f", values["age"])
            flags = (
                (0x27, "B", 0x20 * values.get("hitlag", 0)),
                (0x29, "B", 2 * ("hitstun" in values)),
            )
            events.append(
                _event(sizes, 0x38, number, (5, "BB", *who), *body, *flags, *_of(_POST, values))
            )
        events.append(_event(sizes, 0x3C, number))
    events.append(
        _event(sizes, 0x39, (1, "Bb", *((2, -1) if quit_by is None else (7, quit_by - 1))))
    )
    raw = b"".join(events)
    stamp = b"U\x07startAtSU" + bytes([len(date)]) + date.encode() if date else b""
    return b"{U\x03raw[$U#l" + struct.pack(">I", len(raw)) + raw + b"U\x08metadata{" + stamp + b"}}"


def _of(layout, values):
    return [(*place, values[name]) for name, place in layout.items() if name in values]
