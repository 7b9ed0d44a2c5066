"""The one way that hot loops are compiled, and the array types that they pass around."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, event
from numba.extending import intrinsic
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.floating[Any]]
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])


class _Notice(event.Listener):  # type: ignore[misc]
    """Says once why a first run is slow. Numba sends no event for what it finds on disk."""

    def __init__(self) -> None:
        self.dispatchers: set[object] = set()
        self._is_given = False

    def on_start(self, compiling: Any) -> None:
        if not self._is_given and compiling.data["dispatcher"] in self.dispatchers:
            self._is_given = True
            logging.getLogger("sparring").info(
                "Compiling for this machine, which can take a minute. Later runs reuse the result."
            )

    def on_end(self, compiling: Any) -> None:
        pass


_NOTICE = _Notice()
event.register("numba:compile", _NOTICE)


def compiled(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile.

    Compiled code checks no index: whatever comes from a file is checked before it gets here.
    """
    dispatcher = numba.njit(nogil=True, error_model="numpy")(function)
    if dispatcher is not function:  # NUMBA_DISABLE_JIT leaves it as it was
        with suppress(RuntimeError):  # no folder is writable, so each run compiles for itself
            dispatcher.enable_caching()
        _NOTICE.dispatchers.add(dispatcher)
    return cast(Function, dispatcher)


def inlined(function: Function) -> Function:
    """Compile a step of a per-frame loop into its caller, which saves counting references."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))


def bound(
    function: Callable[..., Result], *leading: object, numbers: int = 0
) -> Callable[..., Result]:
    """A compiled function with its first arguments fixed, and then some whole numbers.

    Numba works out the arguments' types at every call, which takes longer than a frame's work.
    """
    if numba.config.DISABLE_JIT:
        return partial(function, *leading)
    types = (*map(numba.typeof, leading), *[numba.int64] * numbers)
    return partial(cast(Any, function).compile(types), *leading)


def _prefetch_instruction(_: Any, array: Any, index: Any) -> tuple[Any, Callable[..., None]]:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        start = context.make_array(array)(context, builder, values[0]).data
        address = builder.bitcast(builder.gep(start, [values[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])  # read, keep, data

    return numba.void(array, numba.int64), emit


prefetch: Callable[[Ints, int], None] = (
    (lambda *_: None) if numba.config.DISABLE_JIT else intrinsic(_prefetch_instruction)
)
"""In compiled code, ask for an element to be brought into the cache. Any index is harmless."""
