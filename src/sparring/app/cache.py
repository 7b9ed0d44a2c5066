"""What the app has worked out, kept in the index so that the next start has it at once."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from typing import Any

from sparring.support.codec import Codec, digest
from sparring.support.index import Index, packed


class Cache:
    """`purpose` is all that the values depend on, besides their subjects."""

    def __init__(self, purpose: object, classes: Iterable[type] = ()) -> None:
        self._purpose, self._codec = digest(("app", purpose)), Codec(classes)

    def recall(self, subjects: Sequence[str]) -> dict[str, Any]:
        with closing(Index()) as index:
            keys = index.keys(self._purpose, subjects)
            held = index.holding(keys)
            known = {s: key for s, key in zip(subjects, keys, strict=True) if key and key in held}
            rows = zip(known, index.values(list(known.values())), strict=True)
            return {subject: self._codec.decode(row) for subject, row in rows if row is not None}

    def keep(self, values: Mapping[str, Any]) -> None:
        with closing(Index()) as index:
            keys = index.keys(self._purpose, list(values))
            for key, value in zip(keys, values.values(), strict=True):
                if key and (row := packed(key, self._codec.encode(value))):
                    index.put(key, row)
