"""What compiled code can do with a `Compilable`: use its fields, constants and methods."""

import inspect
import operator
from functools import cache
from typing import Any

import numpy as np
from numba import from_dtype, typeof, types
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_getattr,
    infer_global,
    signature,
)
from numba.extending import lower_builtin, lower_getattr_generic, lower_setattr_generic

from tdtui.compiler.fields import Bits, Compilable, fields, fields_of, tell_parts
from tdtui.compiler.inlining import Function, allow, call, signature_of, stand_in
from tdtui.compiler.subset import own_functions
from tdtui.compiler.types import Object, Span

SCALAR_TYPES = {bool: types.boolean, int: types.int64, float: types.float64, Bits: types.uint64}


def type_of(owner: Compilable, from_files: bool) -> Object:
    members = {}
    for field in fields_of(owner):
        if field.is_part:
            members[field.name] = type_of(getattr(owner, field.name), from_files)
        elif field.kind is np.ndarray:
            members[field.name] = Span(from_dtype(getattr(owner, field.name).dtype), from_files)
        elif field.is_tuple:
            items = [SCALAR_TYPES[item.kind] for item in fields(field.kind)]
            members[field.name] = types.BaseTuple.from_types(items, field.kind)
        else:
            members[field.name] = SCALAR_TYPES[field.kind]
    finals = (field for field in fields_of(owner) if field.final and field.kind in SCALAR_TYPES)
    return Object(
        type(owner), members, {field.name: getattr(owner, field.name) for field in finals}
    )


@infer_getattr
class Attributes(AttributeTemplate):
    key = Object

    def generic_resolve(self, object_type: Object, name: str) -> Any:
        if name in object_type.members:
            return object_type.members[name]
        attribute = inspect.getattr_static(object_type.cls, name, None)
        if inspect.isfunction(attribute):
            return types.BoundFunction(_method(attribute), object_type)
        return typeof(attribute) if isinstance(attribute, int | float) else None


@lower_getattr_generic(Object)
def _get(context: Any, builder: Any, object_type: Object, pointer: Any, name: str) -> Any:
    if name in object_type.constants:
        return context.get_constant(object_type.members[name], object_type.constants[name])
    if name in object_type.members:
        return builder.load(object_type.address(builder, pointer, name))
    attribute = getattr(object_type.cls, name)
    if inspect.isfunction(attribute):
        return pointer  # a bound method is its object
    return context.get_constant(typeof(attribute), attribute)


@lower_setattr_generic(Object)
def _set(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    object_type, value_type = signature.args
    value = context.cast(builder, args[1], value_type, object_type.members[name])
    builder.store(value, object_type.address(builder, args[0], name))


@cache
def _method(function: Function) -> type:
    allow(function)

    class Method(AbstractTemplate):
        key = function

        def generic(self, args: Any, keywords: Any) -> Any:
            found = signature_of(function, (self.this, *args), keywords)
            return found and found.as_method()

    return Method


stand_in(operator.getitem, Object, lambda owner, *_: getattr(owner.cls, "__getitem__", None))
stand_in(operator.setitem, Object, lambda owner, *_: getattr(owner.cls, "__setitem__", None))
stand_in(len, Object, lambda owner: getattr(owner.cls, "__len__", None))
own_functions.add(tell_parts)


@infer_global(tell_parts)
class TellParts(AbstractTemplate):
    prefer_literal = True

    def generic(self, args: Any, _keywords: Any) -> Any:
        return signature(types.none, *args) if isinstance(args[1], types.StringLiteral) else None


@lower_builtin(tell_parts, Object, types.StringLiteral)
def _tell_parts(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    def tell(owner: Object, pointer: Any) -> None:
        for name, member in owner.members.items():
            if isinstance(member, Object):
                part = builder.load(owner.address(builder, pointer, name))
                if method := getattr(member.cls, signature.args[1].literal_value, None):
                    call(method, context, builder, [member], [part])
                tell(member, part)

    tell(signature.args[0], args[0])
    return context.get_dummy_value()
