"""The one way that hot loops are compiled, and the array types that they pass around.

Numba takes longer to import than many commands take to run, so it waits for a kernel's first call.
"""

import os
from collections.abc import Callable
from functools import cache, cached_property, partial, update_wrapper
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.floating[Any]]
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

_IS_INTERPRETED = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")


class _Kernel:
    """A function that Python and compiled code can both call, each in its own way."""

    def __init__(self, function: Callable[..., Any], inline: bool) -> None:
        update_wrapper(self, function)
        self._function, self._inline = function, inline

    def __call__(self, *arguments: object, **named: object) -> Any:
        return self.for_python(*arguments, **named)

    def __reduce__(self) -> str:
        return self._function.__qualname__

    @cached_property
    def for_python(self) -> Any:
        return _compiler().dispatcher_of(self._function)

    @cached_property
    def type_for_numba(self) -> Any:
        return _compiler().callee_of(self._function, self._inline)


def compiled(function: Function) -> Function:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile.

    Compiled code checks no index: whatever comes from a file is checked before it gets here.
    It makes and returns no array: its caller passes the room for its work and its results.
    """
    return function if _IS_INTERPRETED else cast(Function, _Kernel(function, inline=False))


def inlined(function: Function) -> Function:
    """Compile a step of a per-frame loop into its caller, however long it is."""
    return function if _IS_INTERPRETED else cast(Function, _Kernel(function, inline=True))


def bound(
    function: Callable[..., Result], *leading: object, numbers: int = 0
) -> Callable[..., Result]:
    """A compiled function with its first arguments fixed, and then some whole numbers.

    Numba works out the arguments' types at every call, which takes longer than a frame's work.
    """
    if not isinstance(function, _Kernel):
        return partial(function, *leading)
    import numba

    types = (*map(numba.typeof, leading), *[numba.int64] * numbers)
    return partial(function.for_python.compile(types), *leading)


class _Prefetch:
    """In compiled code, ask for an element to be brought into the cache. Any index is harmless."""

    def __call__(self, array: Ints, index: int) -> None:
        pass

    @cached_property
    def type_for_numba(self) -> Any:
        return _compiler().prefetch_type()


prefetch = _Prefetch()


@cache
def _compiler() -> Any:
    from numba.extending import typeof_impl

    from sparring.support import compilers

    for kind in (_Kernel, _Prefetch):  # as Numba meets them in a kernel
        typeof_impl.register(kind)(lambda value, _: value.type_for_numba)
    return compilers.Quick() if compilers.has_private_names() else compilers.Ordinary()
