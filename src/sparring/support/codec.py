"""Plain values as bytes and back, with their exact types. Unlike a pickle, the bytes name no code.

They are JSON, in which `{"tag": parts}` stands for what JSON lacks, and then the arrays' bytes.
"""

import hashlib
import io
import json
import pickle
from collections import Counter
from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from functools import cached_property
from typing import Any

_SCALARS = {type(None), bool, int, float, str}
_COLLECTIONS: dict[str, type] = {"(": tuple, "s": set, "f": frozenset}
_MAPPINGS: dict[str, type] = {"d": dict, "c": Counter}
_TAGS = {kind: tag for tag, kind in (_COLLECTIONS | _MAPPINGS).items()}
_NUMERIC_KINDS = "biuf"


class Codec:
    """For scalars, NumPy's numbers and arrays, lists, tuples, sets, dicts, Counters, and `classes`.

    Each of `classes` is a named tuple, or a dataclass that takes its fields in order. Anything else
    is a TypeError.
    """

    def __init__(self, classes: Iterable[type]) -> None:
        self._classes = {kind.__qualname__: kind for kind in classes}

    def encode(self, value: object) -> bytes:
        arrays = bytearray()
        text = json.dumps(self._plain(value, arrays), separators=(",", ":"))
        return b"%s\n%s" % (text.encode(), arrays)

    def decode(self, data: bytes) -> Any:
        text, _, arrays = data.partition(b"\n")

        def rebuild(node: dict[str, Any]) -> Any:
            ((tag, parts),) = node.items()
            if tag in self._classes:
                return self._classes[tag](*parts)
            if tag in _COLLECTIONS:
                return _COLLECTIONS[tag](parts)
            if tag in _MAPPINGS:
                return _MAPPINGS[tag](dict(zip(*parts, strict=True)))
            return _array(arrays, *parts)

        return json.loads(text, object_hook=rebuild)

    def _plain(self, value: Any, arrays: bytearray) -> Any:
        kind = type(value)
        if kind in _SCALARS:
            return value

        def each(parts: Iterable[Any]) -> list[Any]:
            return [p if type(p) in _SCALARS else self._plain(p, arrays) for p in parts]

        if kind is list:
            return each(value)
        if kind in _TAGS:
            is_mapping = isinstance(value, dict)
            return {_TAGS[kind]: [each(value), each(value.values())] if is_mapping else each(value)}
        if self._classes.get(kind.__qualname__) is kind:
            parts = (
                (getattr(value, f.name) for f in fields(value)) if is_dataclass(value) else value
            )
            return {kind.__qualname__: each(parts)}
        if kind.__module__ == "numpy" and value.dtype.kind in _NUMERIC_KINDS:
            start = len(arrays)
            arrays += value.tobytes()
            shape = value.shape if kind.__name__ == "ndarray" else None
            return {"#": [value.dtype.str, shape, start, value.size]}
        raise TypeError(f"{kind.__qualname__} is not among the classes to be stored")


def _array(arrays: bytes, dtype: str, shape: list[int] | None, start: int, count: int) -> Any:
    import numpy as np  # a survey has no arrays, and then starts without NumPy

    flat = np.frombuffer(arrays, dtype, count, start)
    return flat[0] if shape is None else flat.reshape(shape).copy()


class Digested:
    """A large value that never changes, and so is gone through only once."""

    def essence(self) -> object:
        """All that it is made from."""
        raise NotImplementedError

    @cached_property
    def digest(self) -> bytes:
        return digest((type(self), self.essence()))


class _CanonicalPickler(pickle.Pickler):
    def persistent_id(self, value: object) -> bytes | list[bytes] | None:
        """A set's order differs from run to run."""
        if isinstance(value, Digested):
            return value.digest
        return sorted(map(digest, value)) if isinstance(value, set | frozenset) else None


def digest(value: object) -> bytes:
    """Different for any two values that a worker could tell apart. The pickle is only hashed."""
    stream = io.BytesIO()
    pickler = _CanonicalPickler(stream, protocol=5)
    pickler.fast = True  # or the bytes would depend on which equal objects are one object
    pickler.dump(value)
    return hashlib.sha256(stream.getbuffer()).digest()
