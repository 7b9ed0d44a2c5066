"""Two ways to use Numba: a quick one that needs its private names, and the ordinary one."""

import logging
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeVar

import numba

Kept = TypeVar("Kept")
_PRIVATE_NAMES = (
    "caching:FunctionCache._load_overload",
    "caching:IndexDataCacheFile",
    "cgutils:get_or_insert_function",
    "codegen:JITCodeLibrary._finalize_final_module",
    "codegen:JITCodeLibrary._optimize_final_module",
    "codegen:JITCodeLibrary._optimize_functions",
    "codegen:create_pass_builder",
    "compiler:Flags.no_cfunc_wrapper",
    "compiler:compile_extra",
    "cpu:CPUTargetOptions._nrt",
    "lowering:Lower._find_singly_assigned_variable",
    "registry:cpu_target",
)


def has_private_names() -> bool:
    try:
        for name in _PRIVATE_NAMES:
            resolve_name(f"numba.core.{name}")
    except (ImportError, AttributeError):
        return False
    return True


class Ordinary:
    def __init__(self) -> None:
        self._callees: list[Any] = []  # a type holds its function only weakly

    def dispatcher_of(self, function: Callable[..., Any]) -> Any:
        def jit(cache: bool) -> Any:
            return numba.njit(function, nogil=True, error_model="numpy", cache=cache)

        return _on_disk(lambda: jit(True)) or jit(False)

    def callee_of(self, function: Callable[..., Any], inline: bool) -> Any:
        self._callees.append(numba.njit(function, error_model="numpy"))
        return numba.typeof(self._callees[-1])

    def prefetch_type(self) -> Any:
        return self.callee_of(lambda array, index: None, inline=True)


class Quick:
    """It compiles and loads several times faster."""

    def dispatcher_of(self, function: Callable[..., Any]) -> Any:
        """With no reference counts (`_nrt`), which are most of the code for a tuple of arrays."""
        from sparring.support.code_cache import CodeCache
        from sparring.support.lean_compiler import LeanCompiler

        dispatcher = numba.njit(
            function,
            nogil=True,
            error_model="numpy",
            no_cfunc_wrapper=True,
            _nrt=False,
            pipeline_class=LeanCompiler,
        )
        if kept := _on_disk(lambda: CodeCache(function)):
            dispatcher._cache = kept
        return dispatcher

    def callee_of(self, function: Callable[..., Any], inline: bool) -> Any:
        from sparring.support.callees import callee

        return callee(function, inline)

    def prefetch_type(self) -> Any:
        from sparring.support.callees import prefetch_instruction

        return prefetch_instruction()


def _on_disk(open_cache: Callable[[], Kept]) -> Kept | None:
    """Numba raises if it can write neither beside the code nor in the user's cache folder."""
    with suppress(RuntimeError):
        return open_cache()
    with suppress(RuntimeError, OSError):
        numba.config.CACHE_DIR = str(_own_temporary_folder())
        return open_cache()
    _say_that_nothing_is_kept()
    return None


def _own_temporary_folder() -> Path:
    """What is in it gets run, so it must be one that no other user can have filled."""
    user = os.getuid() if hasattr(os, "getuid") else 0  # Windows has a folder for each user
    folder = Path(tempfile.gettempdir(), f"sparring-code-{user}")
    folder.mkdir(0o700, exist_ok=True)
    facts = folder.lstat()
    if facts.st_uid != user or (os.name == "posix" and facts.st_mode & 0o077):
        raise PermissionError(folder)
    return folder


@cache
def _say_that_nothing_is_kept() -> None:
    logging.getLogger("sparring").warning(
        "No folder for compiled code can be written, so every run compiles it again. "
        "Set NUMBA_CACHE_DIR to a folder that you can write."
    )
