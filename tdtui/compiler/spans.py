"""Inside compiled code, a flat array is only an address and a length.

Numba's own arrays count references and allow negative indices, which together cost more than a
step of learning. A span offers just `span[i]`, `span[i] = x`, `span[i:j]` and `len(span)`.
"""

import operator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, models, register_model


class Span(types.Type):
    def __init__(self, dtype: Any, checked: bool) -> None:
        self.dtype, self.checked = dtype, checked
        self.item = types.int64 if isinstance(dtype, types.Integer) else dtype
        super().__init__(f"Span({dtype}, {checked})")


@register_model(Span)
class SpanModel(models.StructModel):
    def __init__(self, manager: Any, span: Span) -> None:
        members = [("data", types.CPointer(span.dtype)), ("length", types.int64)]
        super().__init__(manager, span, members)


@infer_global(len)
class Length(AbstractTemplate):
    def generic(self, args: Any, _keywords: Any) -> Any:
        return signature(types.int64, *args) if isinstance(args[0], Span) else None


@infer_global(operator.getitem)
class GetItem(AbstractTemplate):
    def generic(self, args: Any, _keywords: Any) -> Any:
        span, index = args
        if not isinstance(span, Span):
            return None
        if isinstance(index, types.SliceType):
            return signature(span, span, index)
        return signature(span.item, span, types.int64)


@infer_global(operator.setitem)
class SetItem(AbstractTemplate):
    def generic(self, args: Any, _keywords: Any) -> Any:
        span = args[0]
        if not isinstance(span, Span):
            return None
        return signature(types.none, span, types.int64, span.item)


def _address(context: Any, builder: Any, kind: Span, span: Any, index: Any, end: str = "<") -> Any:
    if kind.checked:
        inside = builder.icmp_unsigned(end, index, builder.extract_value(span, 1))
        with cgutils.if_unlikely(builder, builder.not_(inside)):
            context.call_conv.return_user_exc(builder, IndexError, ("outside a table",))
    return builder.gep(builder.extract_value(span, 0), [index], inbounds=True)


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
    _address(context, builder, signature.args[0], args[0], cut.stop, "<=")
    start = _address(context, builder, signature.args[0], args[0], cut.start, "<=")
    return cgutils.make_anonymous_struct(builder, [start, builder.sub(cut.stop, cut.start)])
