"""A kernel as other kernels call it. It becomes machine code only as a part of its callers.

Numba would optimise and assemble it alone, and then again within each caller up the chain.
"""

from collections.abc import Callable
from functools import cache
from inspect import Parameter, Signature, signature
from typing import Any

from llvmlite import ir
from numba.core import cgutils, compiler, types
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.types.misc import unliteral
from numba.extending import intrinsic

Emit = Callable[[Any, Any, Any, Any], Any]


class _Part(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _InlinedPart(_Part):
    def add_ir_module(self, module: Any) -> None:
        """With Numba's own flag for this, it would compile `min` and the like once more."""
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
            target.typing_context, target, function, arguments, None, flags, {}, part
        )

    def call(_: Any, *arguments: Any) -> tuple[Any, Emit]:
        result = compiled_for(tuple(map(_widened, arguments)))

        def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
            context.add_linking_libs([result.library])
            return context.call_internal(builder, result.fndesc, called, values)

        return result.signature, emit

    names = "typing_context", *signature(function).parameters
    parameters = [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in names]
    call.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return _type_of(call)


def _widened(kind: Any) -> Any:
    """So that one version serves every constant, and every width of whole number."""
    is_whole = kind in types.signed_domain or isinstance(kind, types.IntEnumMember)
    return types.int64 if is_whole else unliteral(kind)


def _type_of(definition: Callable[..., tuple[Any, Emit]]) -> Any:
    declared = intrinsic(definition)
    cpu_target.typing_context.refresh()
    return cpu_target.typing_context.resolve_value_type(declared)


def prefetch_instruction() -> Any:
    def prefetch(_: Any, array: Any, index: Any) -> tuple[Any, Emit]:
        def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
            start = context.make_array(array)(context, builder, values[0]).data
            address = builder.bitcast(builder.gep(start, [values[1]]), cgutils.voidptr_t)
            kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
            function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
            builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])  # read, keep, data

        return types.void(array, types.int64), emit

    return _type_of(prefetch)
