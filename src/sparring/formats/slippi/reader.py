"""A replay's bytes to a recording."""

import re
from datetime import datetime
from functools import lru_cache

import numpy as np

from sparring.formats.slippi import events
from sparring.formats.slippi.columns import (
    PARTNERS,
    POST_FRAME_FIELDS,
    POSTS,
    PRE_FRAME_FIELDS,
    PRES,
    decode_columns,
    decode_projectiles,
)
from sparring.formats.slippi.events import EventIndex, index_events
from sparring.formats.slippi.game_start import SMALLEST_GAME_START, GameStart, parse_metadata
from sparring.formats.slippi.names import character_name
from sparring.formats.slippi.platforms import first_heights, heights_by_row
from sparring.game.recording import Fighter, Recording, fingerprint
from sparring.support.compiled import Flags, Floats, Ints
from sparring.support.errors import FileError
from sparring.support.files import Content

MAGIC = b"{U\x03raw[$U#l"
_EVENTS_START = len(MAGIC) + 4
_STAMP = re.compile("20[0-9]{6}T[0-9]{6}")
_NO_CONTEST = 7
_QUIT = 0x1160
"""L, R, A and Start."""
_OPENING_ROWS = 1200
"""The fingerprint covers only the opening, as copies of one match can stop at different frames."""


def parse_replay(content: Content, file: str) -> Recording:
    sizes, start = event_sizes(content, file)
    data = np.frombuffer(content, np.uint8)
    # The length is 0 until the game ends and the writer goes back to fill it in.
    length = int.from_bytes(content[len(MAGIC) : _EVENTS_START], "big")
    stated_end = _EVENTS_START + length if length else None
    end = min(stated_end or len(content), len(content))
    first_event = start + int(sizes[events.GAME_START])
    if first_event > end or content[start] != events.GAME_START:
        raise FileError(file, "damaged replay", "it has no Game Start", f"byte {start}")

    index = index_events(data, first_event, end, sizes)
    stop = index.stop
    finished = index.ended or stop == stated_end
    if not finished:
        index = index_events(data, first_event, index.whole, sizes)

    warnings = []
    try:
        metadata = parse_metadata(content[stated_end or stop :])
    except ValueError as error:
        metadata = None
        warnings.append(f"its metadata is unreadable ({error}), so names may be missing")
    setup = GameStart(content[start:first_event], metadata)
    slots = [n for n in range(events.PORTS) if np.count_nonzero(index.frames[events.POST_SLOT + n])]
    # The allocator keeps one large block for the next file. Several it returns to the system.
    field_count = len(POST_FRAME_FIELDS) + len(PRE_FRAME_FIELDS)
    block = np.empty((len(slots), field_count, index.frames.shape[1]), np.int32)
    platforms = heights_by_row(data, index, first_heights(setup.stage, sizes.item))
    fighters = tuple(
        _fighter(data, index, sizes, setup, slot, words, platforms)
        for slot, words in zip(slots, block, strict=True)
    )
    if not fighters:
        raise FileError(file, "a replay with no frames", place=f"byte {stop}")
    frames = np.arange(index.first_frame, index.first_frame + len(block[0, 0]), dtype=np.int32)
    if not finished:
        ran_out = stop == len(content) or stop + sizes[content[stop]] > len(content)
        what = "cut off" if ran_out else "damaged"
        warnings.append(f"{what} at byte {stop:,}; read up to frame {frames[-1]}")
    game_end = content[stop - sizes[events.GAME_END] : stop] if index.ended else b""
    item_size = int(sizes[events.ITEM])
    return Recording(
        file=file,
        frames=frames,
        fighters=fighters,
        fingerprint=fingerprint(fighters, _OPENING_ROWS, setup.seed),
        projectiles=decode_projectiles(data, index, item_size) if item_size else None,
        game="melee",
        version=setup.version,
        stage=setup.stage,
        date=setup.date or date_in_name(file),
        timer=setup.timer,
        quit_by=_quit_by(game_end, fighters),
        is_match=setup.is_match,
        setup=setup.seed,
        warnings=tuple(warnings),
    )


def date_in_name(file: str) -> str | None:
    """Slippi names a file for the local time at which its game began."""
    found = _STAMP.search(file.replace("\\", "/").rpartition("/")[2])
    try:
        return datetime.fromisoformat(found[0]).isoformat() if found else None
    except ValueError:
        return None


def _quit_by(game_end: Content, fighters: tuple[Fighter, ...]) -> int | None:
    """Some replays of 2020 blame port 1, so the buttons that were held are believed first."""
    if len(game_end) < 2 or game_end[0] != events.GAME_END or game_end[1] != _NO_CONTEST:
        return None
    holders = [
        fighter.port
        for fighter in fighters
        if "buttons" in fighter.inputs and fighter.inputs["buttons"][-1] & _QUIT == _QUIT
    ]
    if len(holders) == 1:
        return holders[0]
    return game_end[2] + 1 if len(game_end) > 2 and game_end[2] < events.PORTS else 0


def event_sizes(content: Content, file: str) -> tuple[Ints, int]:
    """Each event's size with its command byte, 0 if unknown, and where the first event starts."""
    place = f"byte {_EVENTS_START}"
    head = content[_EVENTS_START : _EVENTS_START + 257]
    if len(head) < 2 or head[0] != events.EVENT_SIZES or len(head) <= head[1]:
        raise FileError(file, "damaged replay", "it has no table of event sizes", place)
    sizes, too_short = _sizes_in(head[2 : head[1] + 1])
    if too_short:
        raise FileError(file, "damaged replay", f"event {too_short[0]:#x} is too short", place)
    return sizes, _EVENTS_START + 1 + head[1]


@lru_cache(maxsize=64)
def _sizes_in(table: bytes) -> tuple[Ints, list[int]]:
    """And the events that are too short. All replays of one version have the same table."""
    sizes = np.zeros(256, np.int64)
    for entry in range(0, len(table) - 2, 3):
        sizes[table[entry]] = 1 + int.from_bytes(table[entry + 1 : entry + 3], "big")
    required = events.GAME_START, events.PRE_FRAME, events.POST_FRAME
    smallest = {events.GAME_START: SMALLEST_GAME_START, **events.SMALLEST_EVENTS}
    return sizes, [
        event
        for event, size in smallest.items()
        if sizes[event] < size and (sizes[event] or event in required)
    ]


def _fighter(
    data: Ints,
    index: EventIndex,
    sizes: Ints,
    setup: GameStart,
    slot: int,
    words: Ints,
    platforms: list[Floats],
) -> Fighter:
    posts, pres = index.frames[events.POST_SLOT + slot], index.frames[events.PRE_SLOT + slot]
    columns = decode_columns(data, posts, sizes.item(events.POST_FRAME), POSTS, words)
    rest, present = words[len(POST_FRAME_FIELDS) :], posts != 0
    if "hitstun" in columns:  # in other states, the game keeps other things in this place
        bits = columns["hitstun"].view(np.int32)
        bits *= columns["in_hitstun"]
    if np.count_nonzero(partners := index.frames[events.PARTNER_SLOT + slot]):
        columns |= decode_columns(data, partners, sizes.item(events.POST_FRAME), PARTNERS)
    if platforms:
        right, left = platforms
        columns["platform_y"] = np.where(columns["x"] < 0, left, right)
    return Fighter(
        port=slot + 1,
        present=present,
        columns=columns,
        inputs=decode_columns(data, pres, sizes.item(events.PRE_FRAME), PRES, rest),
        character=character_name(_commonest(columns["character"], present)),
        **setup.entrant(slot),
    )


def _commonest(characters: Ints, present: Flags) -> int:
    """The fighter's character on most frames. Few ever change it."""
    first = characters.item(0)
    has_changed = np.count_nonzero(characters != first)
    return int(np.bincount(characters[present]).argmax()) if has_changed else first
