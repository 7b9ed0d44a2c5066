"""One pass of work over many files, in which the index answers for those that it has seen."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from sparring.support.codec import Codec, digest
from sparring.support.index import Index, packed
from sparring.support.workers import Workers

Item = TypeVar("Item")
_Keys = tuple[bytes | None, bytes | None]
"""A subject's key for any context, and for this one."""


class Outcome(NamedTuple):
    value: Any
    is_lasting: bool = True
    """Whether the same work would always give it, so that it may be stored."""
    extra: Any = None
    """Given along with a value that was worked out just now, and never stored."""
    needs_context: bool = True
    """False if it would be the same in any context."""


class Memo:
    """`purpose` and `context` are all that the work depends on, besides each subject.

    A subject of None is always worked out. `classes` are those in the values, as for `Codec`.
    Values that every run reads are best not to `compress`: unpacking would be most of their cost.
    """

    def __init__(
        self,
        purpose: object,
        context: object,
        subjects: Sequence[str | None],
        classes: Iterable[type],
        compress: bool = False,
    ) -> None:
        self._codec, self._index, self._compress = Codec(classes), Index(), compress
        self._keys: list[_Keys] = [(None, None)] * len(subjects)
        if self._index.is_on and any(subjects):
            wide = digest(purpose)
            both = (self._index.keys(scope, subjects) for scope in (wide, wide + digest(context)))
            self._keys = list(zip(*both, strict=True))
        with closing(self._index):
            held = self._index.holding(list(chain.from_iterable(self._keys)))
        self._held = [next((key for key in keys if key in held), None) for keys in self._keys]
        self.missing = [number for number, key in enumerate(self._held) if key is None]

    def map(
        self, workers: Workers, function: Callable[[Item], Outcome], item: Callable[[int], Item]
    ) -> Iterator[Outcome]:
        """In the subjects' order. `item` makes the argument for the subject at a position."""
        work = partial(_work, function, self._codec, self._compress)
        fresh = workers.map(work, ((item(n), self._keys[n]) for n in self.missing))
        values = self._index.values([key for key in self._held if key is not None])
        with closing(self._index):
            for number, held in enumerate(self._held):
                if held is None:
                    outcome, key, row = next(fresh)
                elif (stored := next(values)) is not None:
                    outcome, key, row = Outcome(self._codec.decode(stored)), None, None
                else:  # the row is damaged, or another run has just dropped it
                    outcome, key, row = work((item(number), self._keys[number]))
                if key and row:
                    self._index.put(key, row)
                yield outcome


def _work(
    function: Callable[[Item], Outcome], codec: Codec, compress: bool, task: tuple[Item, _Keys]
) -> tuple[Outcome, bytes | None, bytes | None]:
    item, keys = task
    outcome = function(item)
    key = keys[outcome.needs_context] if outcome.is_lasting else None
    return outcome, key, key and packed(key, codec.encode(outcome.value), compress)
