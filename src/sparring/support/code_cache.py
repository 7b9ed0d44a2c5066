"""A kernel's machine code, kept on disk for later runs."""

import logging
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"from (sparring[\w.]*) import ([\w, ]*)")


class CodeCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        """Numba watches only the function's own file, so it would run old code after an upgrade."""
        super().__init__(function)
        self._cache_file._source_stamp = _checksums(function.__module__)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba's own first imports the whole compiler, which finished code has no use for."""
        with suppress(Exception):  # a damaged file can raise anything, and is compiled again
            if (found := self._load_overload(signature, context)) is not None:
                return found
        _explain_the_wait()
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):  # a full disk is no reason to stop
            super().save_overload(signature, result)


def _checksums(module: str) -> dict[str, int]:
    """Of a module, and of all of Sparring's that it imports, however indirectly."""
    found, waiting = dict[str, int](), [module]
    while waiting:
        if (name := waiting.pop()) not in found:
            found[name], imported = _source_of(name)
            waiting += imported
    return found


@cache
def _source_of(module: str) -> tuple[int, list[str]]:
    """Its checksum, and the modules that it imports."""
    try:
        source = (_ROOT / f"{module.replace('.', '/')}.py").read_bytes()
    except OSError:  # a package, or an install with no sources
        return 0, []
    imported = []
    for origin, names in _IMPORT.findall(source):
        is_package = (_ROOT / origin.decode().replace(".", "/")).is_dir()
        modules = [b"%s.%s" % (origin, n.strip()) for n in names.split(b",")]
        imported += [name.decode() for name in (modules if is_package else [origin])]
    return zlib.crc32(source), imported


@cache
def _explain_the_wait() -> None:
    logging.getLogger("sparring").info(
        "Compiling for this machine, which takes some seconds. Later runs reuse the result."
    )
