"""Refuses code that compiled would not mean what it means in Python."""

import math
import operator
from collections.abc import Iterator
from typing import Any

from numba import types
from numba.core import ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import AnalysisPass, register_pass
from numba.core.typed_passes import NopythonTypeInference

from tdtui.compiler.types import Object, Span

BUILT_IN = {abs, bool, float, int, len, max, min, range, slice, sum}
MATHS = {math.exp, math.isfinite, math.isnan, math.log, math.pow, math.sqrt}
VALUES = (
    types.Boolean,
    types.Integer,
    types.Float,
    types.BaseTuple,
    types.NoneType,
    types.StringLiteral,
    types.SliceType,
    types.RangeType,
    types.RangeIteratorType,
    types.Pair,  # of a loop: its next item, and whether there is one
    types.Module,
    types.Callable,
    Object,
    Span,
)

own_functions: set[Any] = set()  # those that are compiled with the rest


class Unsupported(Exception):
    def __init__(self, filename: str, line: int, why: str) -> None:
        super().__init__(f"{filename}, line {line}, cannot be compiled: {why}")


@register_pass(mutates_CFG=False, analysis_only=True)
class CheckSubset(AnalysisPass):
    _name = "tdtui_subset"

    def __init__(self) -> None:
        AnalysisPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for statement in block.body:
                for why in _objections(statement, state.typemap):
                    raise Unsupported(statement.loc.filename, statement.loc.line, why)
        return False


class Pipeline(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(CheckSubset, NopythonTypeInference)
        passes.finalize()
        return [passes]


def _objections(statement: Any, typemap: Any) -> Iterator[str]:
    if isinstance(statement, ir.SetAttr):
        owner, value = typemap[statement.target.name], typemap[statement.value.name]
        yield from _to_assignment(owner, statement.attr, types.unliteral(value))
    if not isinstance(statement, ir.Assign):
        return
    result, value = typemap[statement.target.name], statement.value
    if not isinstance(result, VALUES):
        yield f"only numbers, rows and parts can be used, and this is a {result}"
    if not isinstance(value, ir.Expr):
        return
    if value.op == "call" and isinstance(function := typemap[value.func.name], types.Function):
        if function.typing_key not in BUILT_IN | MATHS | own_functions:
            yield f"{getattr(function.typing_key, '__name__', function)} is not offered"
    elif value.op in ("binop", "inplace_binop"):
        operation = value.fn if value.op == "binop" else value.immutable_fn
        yield from _to_operation(
            operation, typemap[value.lhs.name], typemap[value.rhs.name], result
        )
    elif value.op == "unary" and value.fn is operator.invert:
        yield "~ means other things for a bool and an int; write `not`"
    elif value.op == "unary" and value.fn is operator.neg and result == types.boolean:
        yield "a bool cannot be negated; write int(…) first"


def _to_assignment(owner: Any, name: str, value: Any) -> Iterator[str]:
    member = owner.members.get(name)
    if member is None or name in owner.constants or isinstance(member, Span | Object):
        yield f"{name} cannot be replaced; only a field that holds numbers and is not Final can"
    elif isinstance(member, types.BaseTuple):
        if value != member:
            yield f"{name} holds a {member}, and this is a {value}"
    elif value != member and not (member == types.float64 or value == types.boolean):
        yield f"{name} holds {member}, which would change this {value}"


def _to_operation(operation: Any, left: Any, right: Any, result: Any) -> Iterator[str]:
    if isinstance(left, Span | Object) or isinstance(right, Span | Object):
        yield "arithmetic and comparisons work on single numbers, not on whole rows"
    elif isinstance(left, types.Integer) and isinstance(right, types.Integer):
        if operation is operator.pow and getattr(right, "literal_value", -1) < 0:
            yield "a whole number's power must be written out and positive; use math.pow"
        elif left.signed != right.signed and not isinstance(result, types.Integer):
            yield "mixing signed and unsigned integers would round them"
