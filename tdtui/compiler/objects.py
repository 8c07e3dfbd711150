"""Inside compiled code, a `Compilable` is a struct on the stack.

With every method inlined, LLVM then keeps its fields in registers and folds its constants.
"""

import operator
from functools import cache
from typing import Any

import numpy as np
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_getattr,
    infer_global,
)
from numba.extending import (
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

from tdtui.compiler.fields import Bits, Compilable, fields
from tdtui.compiler.inlining import Function, allow, call, signature_of
from tdtui.compiler.spans import Span

SCALAR_TYPES = {bool: types.boolean, int: types.int64, float: types.float64, Bits: types.uint64}


class Object(types.Type):
    def __init__(self, cls: Any, members: dict[str, Any]) -> None:
        self.cls = cls
        self.members = members
        self.struct = types.Tuple(list(members.values()))
        super().__init__(f"{cls.__module__}.{cls.__qualname__}{members}")

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return self.cls.__name__, ()

    def address(self, builder: Any, pointer: Any, name: str) -> Any:
        return cgutils.gep_inbounds(builder, pointer, 0, list(self.members).index(name))


@register_model(Object)
class ObjectModel(models.PrimitiveModel):
    def __init__(self, manager: Any, object_type: Object) -> None:
        struct = manager.lookup(object_type.struct).get_value_type()
        super().__init__(manager, object_type, struct.as_pointer())


@infer_getattr
class Attributes(AttributeTemplate):
    key = Object

    def generic_resolve(self, object_type: Object, name: str) -> Any:
        if name in object_type.members:
            return object_type.members[name]
        return types.BoundFunction(_method(getattr(object_type.cls, name)), object_type)


@lower_getattr_generic(Object)
def _get(_context: Any, builder: Any, object_type: Object, pointer: Any, name: str) -> Any:
    if name not in object_type.members:
        return pointer  # a bound method is its object
    return builder.load(object_type.address(builder, pointer, name))


@lower_setattr_generic(Object)
def _set(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    object_type, value_type = signature.args
    value = context.cast(builder, args[1], value_type, object_type.members[name])
    builder.store(value, object_type.address(builder, args[0], name))


@infer_global(operator.getitem)
class GetItem(AbstractTemplate):
    def generic(self, args: Any, _keywords: Any) -> Any:
        return signature_of(args[0].cls.__getitem__, args) if isinstance(args[0], Object) else None


@lower_builtin(operator.getitem, Object, types.Any)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return call(signature.args[0].cls.__getitem__, context, builder, signature, args)


def type_of(owner: Compilable, checked: bool) -> Object:
    members = {}
    for name, kind, _ in fields(owner):
        if kind is Compilable:
            members[name] = type_of(getattr(owner, name), checked)
        elif kind is np.ndarray:
            members[name] = Span(from_dtype(getattr(owner, name).dtype), checked)
        else:
            members[name] = SCALAR_TYPES[kind]
    return Object(type(owner), members)


@cache
def _method(function: Function) -> type:
    allow(function)

    class Method(AbstractTemplate):
        key = function

        def generic(self, args: Any, _keywords: Any) -> Any:
            return signature_of(function, (self.this, *args)).as_method()

    return Method
