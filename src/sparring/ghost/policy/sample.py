"""A bounded sample of someone's play, frame by frame, that does not depend on the games' order.

Play is cut into clips. Each draws a lot from its game and its place, and the lowest lots are kept.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from sparring.support.compiled import Flags, Ints

CLIP = 256
"""A clip has the usable frames among this many rows of a recording."""
CLIP_COLUMNS = ("GAME", "PORT", "BLOCK", "LENGTH")
GAME, PORT, BLOCK, LENGTH = range(len(CLIP_COLUMNS))


class Sample(NamedTuple):
    clips: Ints
    """A row of GAME, PORT, BLOCK and LENGTH for each, in that order of sorting."""
    rows: Ints
    """For each frame, the embedding row of each input."""
    labels: Ints
    """For each frame and head: twice the class that came next, plus 1 if it was as before."""

    @classmethod
    def empty(cls, inputs: int, heads: int) -> Self:
        frames = (np.zeros((0, width), np.int16) for width in (inputs, heads))
        return cls(np.zeros((0, 4), np.int64), *frames)

    @classmethod
    def of_game(cls, fingerprint: str, port: int, rows: Ints, labels: Ints, usable: Flags) -> Self:
        blocks, lengths = np.unique(np.flatnonzero(usable) // CLIP, return_counts=True)
        game = np.array(int(fingerprint, 16), np.uint64).view(np.int64)
        clips = np.column_stack(np.broadcast_arrays(game, port, blocks, lengths))
        return cls(clips.astype(np.int64), *(a[usable].astype(np.int16) for a in (rows, labels)))

    @classmethod
    def total(cls, samples: Sequence["Sample"], most_clips: int) -> Self:
        """Of two copies of a clip, as when a game was first learned cut off, the longer counts."""
        clips, rows, labels = (np.concatenate(parts) for parts in zip(*samples, strict=True))
        order = np.lexsort((-clips[:, LENGTH], clips[:, BLOCK], clips[:, PORT], clips[:, GAME]))
        is_first = np.ones(len(order), bool)
        is_first[1:] = (clips[order[1:], :LENGTH] != clips[order[:-1], :LENGTH]).any(axis=1)
        order = order[is_first]
        kept = order[np.sort(np.argsort(lots_of(clips[order]), kind="stable")[:most_clips])]
        lengths = clips[kept, LENGTH]
        starts = (np.cumsum(clips[:, LENGTH]) - clips[:, LENGTH])[kept]
        frames = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
        frames += np.arange(len(frames))
        return cls(clips[kept], rows[frames], labels[frames])

    def check(self, inputs: int, row_count: int, sizes: Sequence[int], most_clips: int) -> None:
        clips, rows, labels = self
        if clips.ndim != 2 or clips.shape[1] != 4 or len(clips) > most_clips:
            raise ValueError("its sample has too many clips, or the wrong shape")
        if ((clips[:, LENGTH] < 1) | (clips[:, LENGTH] > CLIP)).any():
            raise ValueError("a clip of its sample is too short or too long")
        frames = clips[:, LENGTH].sum()
        if rows.shape != (frames, inputs) or labels.shape != (frames, len(sizes)):
            raise ValueError("its sample's clips do not add up to its frames")
        if (
            not 0 <= rows.min(initial=0) <= rows.max(initial=0) < row_count
            or ((labels < 0) | (labels >= 2 * np.array(sizes))).any()
        ):
            raise ValueError("its sample points outside its policy")


def lots_of(clips: Ints) -> Ints:
    game, port, block = clips[:, :LENGTH].astype(np.uint64).T
    bits = game ^ (block << np.uint64(8)) + port
    for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        bits = (bits ^ bits >> np.uint64(29)) * np.uint64(multiplier)
    return np.asarray((bits >> np.uint64(33)).astype(np.int64))
