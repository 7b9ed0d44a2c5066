"""Short LLVM code for what kernels mostly do: arithmetic, indexing and calls.

Numba's own copies an array's whole description through memory for each element that is read. The
optimiser undoes that, but most of compiling went on writing it and undoing it.
"""

import operator
from collections import Counter
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from numba.core import cgutils, imputils, types
from numba.core.ir import Assign
from numba.core.lowering import Lower
from numba.core.registry import cpu_target
from numba.core.types.containers import BaseTuple, UniTuple
from numba.core.types.misc import VarArg, unliteral
from numba.core.typing.templates import AbstractTemplate

WRITTEN_OUT = imputils.Registry()


class LeanLowering(Lower):  # type: ignore[misc]
    def _find_singly_assigned_variable(self) -> None:
        """These need no place in memory. Those of the first block are known in all the others."""
        super()._find_singly_assigned_variable()
        targets = {
            label: [step.target.name for step in block.find_insts(Assign)]
            for label, block in self.blocks.items()
        }
        times = Counter(name for names in targets.values() for name in names)
        self._singly_assigned_vars |= {name for name in targets[self.firstblk] if times[name] == 1}

    def lower_block(self, block: Any) -> None:
        for step in block.body:
            self.loc = step.loc
            self.lower_inst(step)

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        signature = self.fndesc.calltypes[expression]
        if not all(isinstance(kind, types.Number) for kind in signature.args):
            return super().lower_binop(result, expression, operation)
        operands = list(map(self._as, (expression.lhs, expression.rhs), signature.args))
        value = self.context.get_function(operation, signature)(self.builder, operands)
        return self.context.cast(self.builder, value, signature.return_type, result)

    def lower_getitem(self, result: Any, expression: Any, array: Any, index: Any, call: Any) -> Any:
        if (address := self._element(array, index)) is None:
            return super().lower_getitem(result, expression, array, index, call)
        kind = self.typeof(array.name).dtype
        value = self.context.unpack_value(self.builder, kind, address)
        return self.context.cast(self.builder, value, kind, result)

    def lower_setitem(self, array: Any, index: Any, value: Any, call: Any) -> None:
        if (address := self._element(array, index)) is None:
            super().lower_setitem(array, index, value, call)
        else:
            kind = self.typeof(array.name).dtype
            self.context.pack_value(self.builder, kind, self._as(value, kind), address)

    def _as(self, variable: Any, kind: Any) -> Any:
        value = self.loadvar(variable.name)
        return self.context.cast(self.builder, value, self.typeof(variable.name), kind)

    def _element(self, array: Any, index: Any) -> Any:
        """Its address, or None unless the index is a whole number for each axis of a C array."""
        kind, index_kind = self.typeof(array.name), self.typeof(index.name)
        is_tuple = isinstance(index_kind, BaseTuple)
        axes = list(index_kind) if is_tuple else [index_kind]
        if not (
            isinstance(kind, types.Array)
            and (kind.layout, kind.aligned, kind.ndim) == ("C", True, len(axes))
            and all(isinstance(axis, types.Integer) for axis in axes)
        ):
            return None
        builder, field = self.builder, self.context.data_model_manager[kind].get_field_position
        whole, given = self.loadvar(array.name), self.loadvar(index.name)
        places, offset = cgutils.unpack_tuple(builder, given) if is_tuple else [given], None
        for number, (place, axis) in enumerate(zip(places, axes, strict=True)):
            size = builder.extract_value(whole, [field("shape"), number])
            at = self.context.cast(builder, place, axis, types.intp if axis.signed else types.uintp)
            if axis.signed:
                at = builder.select(
                    builder.icmp_signed("<", at, at.type(0)), builder.add(at, size), at
                )
            offset = at if offset is None else builder.add(builder.mul(offset, size), at)
        return builder.gep(builder.extract_value(whole, field("data")), [offset])


class WholeArguments:
    """Each argument is one value. Numba would pass each part of each array in a tuple singly."""

    def __init__(self, context: Any, kinds: Sequence[Any]) -> None:
        self.argument_types = tuple(map(context.get_value_type, kinds))

    def as_arguments(self, _: Any, values: Sequence[Any]) -> Sequence[Any]:
        return values

    from_arguments = as_arguments

    def assign_names(self, arguments: Any, names: Any) -> None:
        pass


def built_in(signature_of: Callable[..., Any], emit: Callable[..., Any]) -> Any:
    """The type of a function whose calls `emit` writes out in place."""

    class Template(AbstractTemplate):  # type: ignore[misc]
        key, metadata = emit, {}  # type: ignore[var-annotated]

        def generic(self, arguments: Any, named: Any) -> Any:
            return None if named else signature_of(*map(unliteral, arguments))

    WRITTEN_OUT.lower(emit, VarArg(types.Any))(emit)
    return types.Function(Template)


def _extreme(is_beyond: Callable[[Any, Any], bool]) -> Any:
    def signature_of(*kinds: Any) -> Any:
        kind = cpu_target.typing_context.unify_types(*kinds)
        return kind(*[kind] * len(kinds)) if isinstance(kind, types.Number) else None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        compare = context.get_function(is_beyond, types.boolean(*signature.args[:2]))
        return reduce(lambda a, b: builder.select(compare(builder, (b, a)), b, a), values)

    return built_in(signature_of, emit)


def _emit_contains(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    items = cgutils.unpack_tuple(builder, values[0])
    return reduce(builder.or_, (builder.icmp_signed("==", item, values[1]) for item in items))


def _emit_length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    (kind,) = signature.args
    if isinstance(kind, BaseTuple):
        return context.get_constant(types.intp, len(kind))
    shape = context.data_model_manager[kind].get_field_position("shape")
    return builder.extract_value(values[0], [shape, 0])


BUILT_INS = {
    len: built_in(lambda kind: types.intp(kind), _emit_length),
    operator.contains: built_in(
        lambda items, _: types.boolean(UniTuple(types.int64, len(items)), types.int64),
        _emit_contains,
    ),
    min: _extreme(operator.lt),
    max: _extreme(operator.gt),
    int: built_in(
        lambda kind: kind(kind) if isinstance(kind, types.Integer) else types.intp(types.intp),
        lambda context, builder, signature, values: values[0],
    ),
}
"""Numba's own take far more code, and most it compiles anew for each type."""
