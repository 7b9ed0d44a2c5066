"""A kernel as other kernels call it. It becomes machine code only as a part of its callers.

Numba would optimise and assemble it alone, and then again within each caller up the chain.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import ir
from numba.core import cgutils, compiler, types
from numba.core.registry import cpu_target

from sparring.support.lean_compiler import LeanCompiler, Library
from sparring.support.lean_lowering import built_in


class _Part(Library):
    def finalize(self) -> None:
        """The kernel that Python calls links in all its parts, each once."""
        self._finalized = True


class _InlinedPart(_Part):
    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration:
                function.attributes.add("alwaysinline")
        super().add_ir_module(module)


def callee(function: Callable[..., Any], inline: bool) -> Any:
    """The function's type, for Numba."""

    @cache
    def compiled_for(arguments: tuple[Any, ...]) -> Any:
        flags, target = compiler.Flags(), cpu_target.target_context
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.nrt, flags.error_model = False, "numpy"
        part = (_InlinedPart if inline else _Part)(target.codegen(), function.__qualname__)
        return compiler.compile_extra(
            None, None, function, arguments, None, flags, {}, part, LeanCompiler
        )

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = compiled_for(signature.args)
        context.add_linking_libs([result.library, *result.library._linking_libraries])
        return context.call_internal(builder, result.fndesc, signature, values)

    return built_in(lambda *kinds: compiled_for(tuple(map(_widened, kinds))).signature, emit)


def _widened(kind: Any) -> Any:
    """So that one version serves every constant, and every width of whole number."""
    is_whole = kind in types.signed_domain or isinstance(kind, types.IntEnumMember)
    return types.int64 if is_whole else kind


def prefetch_instruction() -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        start = context.make_array(signature.args[0])(context, builder, values[0]).data
        address = builder.bitcast(builder.gep(start, [values[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])  # read, keep, data

    return built_in(lambda array, _: types.void(array, types.int64), emit)
