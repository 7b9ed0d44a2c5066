"""One compiled walk over a replay's events, to find where each frame's last copy lies."""

from typing import NamedTuple

import numpy as np

from sparring.support.compiled import Ints, compiled, inlined, prefetch

EVENT_SIZES, GAME_START, PRE_FRAME, POST_FRAME, GAME_END = 0x35, 0x36, 0x37, 0x38, 0x39
FRAME_START, ITEM, BOOKEND = 0x3A, 0x3B, 0x3C
PLATFORM_EVENTS = FOUNTAIN, STADIUM = 0x3F, 0x41
FIRST_FRAME = -123
PORTS = 4
SMALLEST_EVENTS = {PRE_FRAME: 7, POST_FRAME: 0x22, FRAME_START: 5, ITEM: 0x1C, BOOKEND: 5}
"""The sizes, command byte included, below which an event lacks what must be read from it."""

# For each frame, the index has each port's pre-frame event, its post-frame event and its partner's,
# and the range of the items. Offset 0 is the file's header, so it stands for "none".
PRE_SLOT, POST_SLOT, PARTNER_SLOT, ITEMS_START = range(0, 4 * PORTS, PORTS)
ITEMS_END, _SLOTS = ITEMS_START + 1, ITEMS_START + 2
_CLEARED_AT_ONCE = 512
_LONGEST_GAP = 600
"""A frame number further ahead than this is damage, not a dropped frame."""
_HIGHEST_START = 2**30


class EventIndex(NamedTuple):
    frames: Ints
    items: Ints
    """The offset of every item event, rolled back or not."""
    platforms: Ints
    """The offset of every event that moves a platform."""
    stop: int
    """Where the walk ended."""
    whole: int
    """Where the last frame that is certainly complete ended."""
    ended: bool
    """Whether a Game End was seen."""
    first_frame: int


def index_events(data: Ints, start: int, end: int, sizes: Ints) -> EventIndex:
    """Index `data[start:end]`, up to the first event that is cut off or makes no sense."""
    size_of = sizes.item
    most_rows = (end - start) // (size_of(PRE_FRAME) + size_of(POST_FRAME)) + _LONGEST_GAP
    frames = np.empty((_SLOTS, most_rows), np.int32)
    items = np.empty((end - start) // (size_of(ITEM) or end), np.int32)
    smallest = min(size_of(FOUNTAIN) or end, size_of(STADIUM) or end)
    platforms = np.empty((end - start) // smallest, np.int32)
    rows, stop, whole, ended, first, moves = _walk(
        data, start, end, sizes, frames, items, platforms
    )
    return EventIndex(frames[:, :rows], items, platforms[:moves], stop, whole, ended, first)


@inlined
def read_word(data: Ints, offset: int) -> np.uint32:
    """Four big-endian bytes. Unsigned indexes let the compiler make one load of them."""
    at = np.uint64(offset)
    return np.uint32(
        np.uint32(data[at]) << np.uint32(24)
        | np.uint32(data[at + np.uint64(1)]) << np.uint32(16)
        | np.uint32(data[at + np.uint64(2)]) << np.uint32(8)
        | np.uint32(data[at + np.uint64(3)])
    )


@compiled
def _walk(
    data: Ints, start: int, end: int, sizes: Ints, frames: Ints, items: Ints, platforms: Ints
) -> tuple[int, int, int, bool, int, int]:
    rows, item_count, moves, ended, first = 0, 0, 0, False, FIRST_FRAME
    at = whole = start
    current, row, newest, owed, cleared = -1, np.uint64(0), -1, 0, 0
    pre_size, post_size, has_bookends = sizes[PRE_FRAME], sizes[POST_FRAME], sizes[BOOKEND] > 0
    while at < end:
        event = data[np.uint64(at)]
        size = sizes[event]
        prefetch(data, at + 2048)
        if size == 0 or at + size > end:
            break
        if not PRE_FRAME <= event <= BOOKEND or event == GAME_END:
            ended |= event == GAME_END
            if (event == FOUNTAIN) | (event == STADIUM):
                platforms[moves] = at
                moves += 1
            at += size
            continue
        stamp = int(np.int64(read_word(data, at + 1)))
        if stamp != current or event == FRAME_START:
            number = int(np.int32(stamp)) - first
            if current < 0 and _LONGEST_GAP <= number < _HIGHEST_START:  # as in Slo-Mo Melee
                first, number = first + number, 0
            row = np.uint64(number)
            if not 0 <= number < min(frames.shape[1], rows + _LONGEST_GAP):
                break
            while cleared <= number:  # far fewer rows are used than there is room for
                more = min(cleared + _CLEARED_AT_ONCE, frames.shape[1])
                for slot in range(_SLOTS):
                    for each in range(np.uint64(cleared), np.uint64(more)):
                        frames[slot, each] = 0
                cleared = more
            # Rollback plays a frame again, and its first copy must leave nothing behind.
            if event == FRAME_START and number <= newest:
                for slot in range(ITEMS_START):
                    frames[slot, row] = 0
            frames[ITEMS_START, row] = frames[ITEMS_END, row] = item_count
            current, newest, owed = stamp, max(newest, number), 0
        # A size that is known from the branch lets the processor run on before the byte arrives.
        if event <= POST_FRAME:
            port, is_follower = data[np.uint64(at + 5)], data[np.uint64(at + 6)]
            if port >= PORTS:
                break
            if event == PRE_FRAME:
                if not is_follower:
                    frames[PRE_SLOT + port, row] = at
                owed += 1
                at += pre_size
                continue
            frames[(PARTNER_SLOT if is_follower else POST_SLOT) + port, row] = at
            owed -= 1
            rows = max(rows, int(np.int64(row)) + 1)
            at += post_size
            # Before bookends, a frame ends when each pre-frame event has its answer.
            if owed <= 0 and not has_bookends:
                whole = at
            continue
        if event == ITEM:
            items[np.uint64(item_count)] = at
            item_count += 1
            frames[ITEMS_END, row] = item_count
        at += size
        if event == BOOKEND:
            whole = at
    return rows, at, whole, ended, first, moves
