"""What compiled code can do with a flat array, all as in Python.

`row[i]`, `row[i] = x`, `row[i:j]`, `row[i:j] = x`, and the `len`, `max`, `min` and `sum` of a row.
"""

import operator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.cpython.slicing import fix_slice
from numba.extending import lower_builtin

from tdtui.compiler.fields import check_index, window
from tdtui.compiler.inlining import stand_in
from tdtui.compiler.subset import own_functions
from tdtui.compiler.types import Span


def _is_slice(index: Any) -> bool:
    return isinstance(index, types.SliceType) and not index.has_step


def _is_number(value: Any) -> bool:
    return isinstance(value, types.Boolean | types.Integer | types.Float)


@infer_global(len)
class Length(AbstractTemplate):
    def generic(self, args: Any, _keywords: Any) -> Any:
        return signature(types.int64, *args) if isinstance(args[0], Span) else None


@infer_global(operator.getitem)
class GetItem(AbstractTemplate):
    def generic(self, args: Any, _keywords: Any) -> Any:
        span, index = args
        if isinstance(span, Span) and isinstance(index, types.Integer):
            return signature(span.item, span, types.int64)
        return signature(span, span, index) if isinstance(span, Span) and _is_slice(index) else None


@infer_global(operator.setitem)
class SetItem(AbstractTemplate):
    def generic(self, args: Any, _keywords: Any) -> Any:
        span, index, value = args
        if not (isinstance(span, Span) and isinstance(index, types.Integer)):
            return None
        return signature(types.none, span, types.int64, span.item) if _is_number(value) else None


@infer_global(window)
class Window(AbstractTemplate):
    def generic(self, args: Any, _keywords: Any) -> Any:
        whole = all(isinstance(number, types.Integer) for number in args[1:])
        return signature(args[0], args[0], types.int64, types.int64) if whole else None


@infer_global(check_index)
class CheckIndex(AbstractTemplate):
    def generic(self, args: Any, _keywords: Any) -> Any:
        whole = all(isinstance(number, types.Integer) for number in args)
        return signature(types.none, types.int64, types.int64) if whole else None


def _refuse_unless(context: Any, builder: Any, inside: Any) -> None:
    with cgutils.if_unlikely(builder, builder.not_(inside)):
        context.call_conv.return_user_exc(builder, IndexError, ("outside a table",))


def _address(context: Any, builder: Any, kind: Span, span: Any, index: Any) -> Any:
    if not (kind.from_files or context.enable_boundscheck):
        return builder.gep(builder.extract_value(span, 0), [index], inbounds=True)
    length, usual = builder.extract_value(span, 1), builder.block
    # One unsigned comparison finds both a negative index and one that is too large.
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
        from_the_end = builder.add(index, length)
        _refuse_unless(context, builder, builder.icmp_unsigned("<", from_the_end, length))
        unusual = builder.block
    place = builder.phi(index.type)
    place.add_incoming(index, usual)
    place.add_incoming(from_the_end, unusual)
    return builder.gep(builder.extract_value(span, 0), [place], inbounds=True)


def _part_of(builder: Any, span: Any, start: Any, length: Any) -> Any:
    address = builder.gep(builder.extract_value(span, 0), [start], inbounds=True)
    return cgutils.make_anonymous_struct(builder, [address, length])


@lower_builtin(len, Span)
def _length(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    return builder.extract_value(args[0], 1)


@lower_builtin(operator.getitem, Span, types.Integer)
def _get(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    span = signature.args[0]
    value = context.unpack_value(builder, span.dtype, _address(context, builder, span, *args))
    return context.cast(builder, value, span.dtype, span.item)


@lower_builtin(operator.setitem, Span, types.Integer, types.Any)
def _set(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    span = signature.args[0]
    value = context.cast(builder, args[2], span.item, span.dtype)
    context.pack_value(builder, span.dtype, value, _address(context, builder, span, *args[:2]))
    return context.get_dummy_value()


@lower_builtin(operator.getitem, Span, types.SliceType)
def _slice(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cut = context.make_helper(builder, signature.args[1], args[1])
    fix_slice(builder, cut, builder.extract_value(args[0], 1))
    stop = builder.select(builder.icmp_signed("<", cut.stop, cut.start), cut.start, cut.stop)
    return _part_of(builder, args[0], cut.start, builder.sub(stop, cut.start))


@lower_builtin(check_index, types.Integer, types.Integer)
def _check_index(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    _refuse_unless(context, builder, builder.icmp_unsigned("<", *args))
    return context.get_dummy_value()


@lower_builtin(window, Span, types.Integer, types.Integer)
def _window(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    span, start, length = args
    if signature.args[0].from_files or context.enable_boundscheck:
        whole = builder.extract_value(span, 1)
        _refuse_unless(context, builder, builder.icmp_unsigned("<=", length, whole))
        last_start = builder.sub(whole, length)
        _refuse_unless(context, builder, builder.icmp_unsigned("<=", start, last_start))
    return _part_of(builder, span, start, length)


def _max(row: Any) -> Any:
    top = row[0]
    for i in range(1, len(row)):
        top = row[i] if row[i] > top else top
    return top


def _min(row: Any) -> Any:
    least = row[0]
    for i in range(1, len(row)):
        least = row[i] if row[i] < least else least
    return least


def _sum(row: Any) -> Any:
    total = 0
    for i in range(len(row)):
        total += row[i]
    return total


def _fill(row: Any, cut: slice, value: Any) -> None:
    part = row[cut]
    for i in range(len(part)):
        part[i] = value


own_functions.update([check_index, window])
stand_in(max, Span, lambda *_: _max)
stand_in(min, Span, lambda *_: _min)
stand_in(sum, Span, lambda *_: _sum)
stand_in(operator.setitem, Span, lambda _, i, x: _fill if _is_slice(i) and _is_number(x) else None)
