"""Compiles a feature's expression to program steps. Python's parser reads it; nothing runs it."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeAlias

from sparring.game.program import LARGEST, MAX_STEPS, MISSING, Op, Program
from sparring.profiles.profile import Unit
from sparring.support.text import excerpt, suggestion

_YES_OR_NO = ("no", "yes")
_FUNCTIONS = {
    **dict.fromkeys(("abs", "sign", "change", "age", "total"), 1),
    **dict.fromkeys(("min", "max", "before", "latest", "when", "either"), 2),
}


@dataclass(frozen=True)
class Value:
    slot: int
    unit: Unit
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class LookUp:
    """A name that costs a step only if some feature uses it."""

    key: Value
    table: Sequence[float | None]
    unit: Unit
    labels: tuple[str, ...] = ()


_Term: TypeAlias = Value | float | str
"""A bare number takes the unit of what it meets, and a string is one of its labels."""


class Compiler:
    """Builds one program for all features, so that a step that several need is made once."""

    def __init__(
        self, names: Mapping[str, Value | LookUp], first_register: int, resolution: int
    ) -> None:
        self.names = dict(names)
        self._first_register = first_register
        self._resolution = resolution
        self._steps: dict[tuple[Op, int, int], int] = {}
        self._tables: dict[tuple[int, ...], int] = {}

    def program(self) -> Program:
        return Program(
            first_register=self._first_register,
            steps=tuple(self._steps),
            tables=tuple(self._tables),
        )

    def compile(self, text: str, labels: Sequence[str] = ()) -> Value:
        """Raises ValueError, with words for the profile's author."""
        try:
            value = self._value(self._term(ast.parse(" ".join(text.split()), mode="eval").body))
        except SyntaxError as error:
            raise ValueError(f"{excerpt(text)} is not an expression: {error.msg}") from error
        except (RecursionError, MemoryError) as error:
            raise ValueError("it is nested too deeply") from error
        if labels and value.unit == "amount":
            raise ValueError("an amount cannot have labels; put it in bands with band()")
        if labels and value.labels and len(labels) != len(value.labels):
            raise ValueError(f"it needs {len(value.labels)} labels, not {len(labels)}")
        return replace(value, labels=tuple(labels)) if labels else value

    def _term(self, node: ast.expr) -> _Term:
        match node:
            case ast.Constant(int() | float() | str() as literal):
                return literal
            case ast.Name() | ast.Attribute():
                return self._named(ast.unparse(node))
            case ast.UnaryOp(ast.USub(), operand):
                term = self._term(operand)
                return -term if isinstance(term, int | float) else self._same(Op.SUBTRACT, 0, term)
            case ast.BinOp(left, ast.Add() | ast.Sub() as operator, right):
                op = Op.ADD if isinstance(operator, ast.Add) else Op.SUBTRACT
                return self._same(op, self._term(left), self._term(right))
            case ast.BinOp(left, ast.Mult(), right):
                return self._product(self._value(self._term(left)), self._value(self._term(right)))
            case ast.Compare(left, [ast.Lt() | ast.Gt() | ast.Eq() as operator], [right]):
                return self._comparison(operator, self._term(left), self._term(right))
            case ast.Call(ast.Name("band"), [subject, *edges], []) if edges:
                return self._band(self._value(self._term(subject)), [*map(self._term, edges)])
            case ast.Call(ast.Name("first"), conditions, []) if conditions:
                return self._first([self._value(self._term(node)) for node in conditions])
            case ast.Call(ast.Name(name), arguments, []) if _FUNCTIONS.get(name) == len(arguments):
                return self._call(name, [*map(self._term, arguments)])
        raise ValueError(
            f"{excerpt(ast.unparse(node))} is not allowed; use + - * < > ==, abs(a), sign(a), "
            "change(a), age(a), total(a), min(a, b), max(a, b), before(a, b), latest(a, b), "
            "when(a, b), either(a, b), band(a, edge, ...) and first(a, ...)"
        )

    def _named(self, name: str) -> Value:
        if name not in self.names:
            raise ValueError(f"{name!r} is not defined above{suggestion(name, self.names)}")
        found = self.names[name]
        if isinstance(found, Value):
            return found
        table = [MISSING if n is None else self._scaled(n, found.unit) for n in found.table]
        slot = self._step(Op.LOOK_UP, found.key.slot, self._table(table))
        return Value(slot, found.unit, found.labels)

    def _call(self, name: str, arguments: Sequence[_Term]) -> Value:
        if name in ("min", "max", "either"):
            return self._same(Op[name.upper()], *arguments)
        subject, trigger = self._value(arguments[0]), self._value(arguments[-1])
        slot = self._step(
            Op.ABSOLUTE if name == "abs" else Op[name.upper()], subject.slot, trigger.slot
        )
        if name in ("before", "latest", "when"):
            return replace(subject, slot=slot)
        return Value(slot, "count" if name in ("sign", "age") else subject.unit)

    def _same(self, op: Op, left: _Term, right: _Term) -> Value:
        """A step whose operands are in one unit."""
        a = self._value(left, like=right)
        b = self._value(right, like=a)
        if (a.unit == "amount") != (b.unit == "amount"):
            raise ValueError("an amount can be added to or compared with only another amount")
        return Value(self._step(op, a.slot, b.slot), a.unit)

    def _product(self, a: Value, b: Value) -> Value:
        if a.unit == b.unit == "amount":
            raise ValueError("two amounts cannot be multiplied")
        unit = b.unit if a.unit == "count" else a.unit
        return Value(self._step(Op.MULTIPLY, a.slot, b.slot), unit)

    def _comparison(self, operator: ast.cmpop, left: _Term, right: _Term) -> Value:
        if isinstance(operator, ast.Eq):
            gap = self._call("abs", [self._same(Op.SUBTRACT, left, right)])
            slot = self._step(Op.LESS, gap.slot, self._step(Op.CONSTANT, 1, 0))
        else:
            operands = (left, right) if isinstance(operator, ast.Lt) else (right, left)
            slot = self._same(Op.LESS, *operands).slot
        return Value(slot, "count", _YES_OR_NO)

    def _band(self, subject: Value, terms: Sequence[_Term]) -> Value:
        edges = [term for term in terms if isinstance(term, int | float)]
        if len(edges) < len(terms) or any(low >= high for low, high in pairwise(edges)):
            raise ValueError("a band's edges must be numbers that rise")
        table = self._table([self._scaled(edge, subject.unit) for edge in edges])
        between = (f"{low:g} to under {high:g}" for low, high in pairwise(edges))
        labels = (f"under {edges[0]:g}", *between, f"{edges[-1]:g} or more")
        return Value(self._step(Op.BAND, subject.slot, table), "count", labels)

    def _first(self, conditions: Sequence[Value]) -> Value:
        """Counts the conditions before the first that holds. A missing one is missing."""
        total = none_yet = None
        for condition in conditions:
            fails = self._comparison(ast.Eq(), condition, 0)
            none_yet = fails if none_yet is None else self._same(Op.MIN, none_yet, fails)
            total = none_yet if total is None else self._same(Op.ADD, total, none_yet)
        assert total is not None
        return Value(total.slot, "code", tuple(map(str, range(len(conditions) + 1))))

    def _value(self, term: _Term, like: _Term = 0) -> Value:
        if isinstance(term, Value):
            return term
        unit, labels = (like.unit, like.labels) if isinstance(like, Value) else ("count", ())
        if isinstance(term, str) and term not in labels:
            raise ValueError(f"{term!r} is no label of what it meets{suggestion(term, labels)}")
        number = labels.index(term) if isinstance(term, str) else self._scaled(term, unit)
        return Value(self._step(Op.CONSTANT, number, 0), unit)

    def _scaled(self, number: float, unit: Unit) -> int:
        scaled = number * self._resolution if unit == "amount" else number
        if not abs(scaled) <= LARGEST:
            raise ValueError("a number is too large")
        if unit != "amount" and scaled != round(scaled):
            raise ValueError(f"{number:g} must be a whole number here")
        return round(scaled)

    def _table(self, entries: Sequence[int]) -> int:
        return self._tables.setdefault(tuple(entries), len(self._tables))

    def _step(self, op: Op, a: int, b: int) -> int:
        if len(self._steps) >= MAX_STEPS:
            raise ValueError(f"the features take over {MAX_STEPS} steps")
        return self._first_register + self._steps.setdefault((op, a, b), len(self._steps))
