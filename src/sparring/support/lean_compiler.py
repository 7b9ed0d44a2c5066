"""Numba's compiler, less what no kernel needs. It gives the same results in under half the time.

Numba's own imports all that it can compile, and SciPy. It runs passes for closures, objects and
reference counts, and optimises each function three times. Here, what Numba itself implements in
Python (its "overloads", such as array methods) is unknown, and a kernel that uses it is refused.
"""

from functools import cache
from importlib import import_module
from typing import Any

import llvmlite.binding as llvm
from numba.core import compiler, cpu, typed_passes, typing, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.typing import enumdecl, mathdecl, npydecl, templates

from sparring.support.lean_lowering import BUILT_INS, WRITTEN_OUT, LeanLowering, WholeArguments

_LOWERING = "builtins", "enumimpl", "iterators", "numbers", "rangeobj", "slicing", "tupleobj"


class Library(JITCodeLibrary):  # type: ignore[misc]
    """A kernel with all that it calls, which is optimised once, as a whole."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        tuning = llvm.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_vectorization, tuning.slp_vectorization = True, False
        tuning.loop_unrolling = False  # it makes far more code, and none of it quicker
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)


class _Typing(typing.Context):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self._calls: dict[object, Any] = {}
        import_module("numba.core.typing.arraydecl")
        self._install(templates.builtin_registry)
        for module in (enumdecl, mathdecl, npydecl):
            self._install(module.registry)

    def _install(self, stock: Any) -> None:
        """All but what is written in Python, for which Numba's whole compiler would be loaded."""
        lean = templates.Registry()
        lean.functions = [each for each in stock.functions if _is_direct(each)]
        lean.attributes = [each for each in stock.attributes if _is_direct(each)]
        lean.globals = [
            (value, kind)
            for value, kind in stock.globals
            if all(map(_is_direct, getattr(kind, "templates", ())))
        ]
        self.install_registry(lean)

    def refresh(self) -> None:
        """Nothing is added later."""

    def resolve_value_type(self, value: Any) -> Any:
        own = next((own for stock, own in BUILT_INS.items() if value is stock), None)
        return own or super().resolve_value_type(value)

    def resolve_function_type(self, function: Any, arguments: Any, named: Any) -> Any:
        key = function, *arguments, *dict(named).items()
        if key not in self._calls:
            self._calls[key] = super().resolve_function_type(function, arguments, named)
        return self._calls[key]


def _is_direct(template: Any) -> bool:
    return not hasattr(template, "_overload_func")


class _Target(cpu.CPUContext):  # type: ignore[misc]
    def load_additional_registries(self) -> None:
        for name in _LOWERING:
            import_module(f"numba.cpython.{name}")
        import_module("numba.np.arrayobj")
        for name in ("cpython.mathimpl", "np.npyimpl"):
            self.install_registry(import_module(f"numba.{name}").registry)

    def refresh(self) -> None:
        """Numba's own loads all again for each function, and whenever it lacks a special case."""
        if not self._registries:
            super().refresh()
        self.install_registry(WRITTEN_OUT)

    def post_lowering(self, module: Any, library: Any) -> None:
        """Numba's own links in its allocator."""

    def get_arg_packer(self, kinds: Any) -> WholeArguments:
        return WholeArguments(self, kinds)


@cache
def _target() -> Any:
    """Our own, as the program that calls Sparring may use Numba too."""
    return _Target(_Typing(), "cpu")


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name, lowering_class = "sparring_lowering", LeanLowering


class LeanCompiler(compiler.CompilerBase):  # type: ignore[misc]
    def __init__(self, _typing: Any, _stock: Any, library: Any, *rest: Any) -> None:
        super().__init__(_target().typing_context, _target(), library, *rest)

    def define_pipelines(self) -> list[Any]:
        if self.state.library is None:
            self.state.library = Library(_target().codegen(), self.state.func_id.func_qualname)
            self.state.library.enable_object_caching()
        passes = PassManager("lean")
        for step in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            _Lowering,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(step)
        passes.finalize()
        return [passes]
