"""For kernels, in place of Numba's `max` and `searchsorted`, which are slow to compile and load."""

from sparring.support.compiled import Ints, inlined


@inlined
def largest(values: Ints) -> int:
    """There must be at least one."""
    top: int = values[0]
    for at in range(len(values)):
        top = values[at] if values[at] > top else top
    return top


@inlined
def rank(rising: Ints, value: int) -> int:
    """How many are below the value."""
    low, high = 0, len(rising)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if rising[middle] < value else (low, middle)
    return low
