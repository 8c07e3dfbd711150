"""The two kinds of value that compiled code has besides numbers."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import models, register_model


class Span(types.Type):
    """A flat array, as only an address and a length.

    Numba's own arrays count references, which costs more than a step of learning.
    """

    def __init__(self, dtype: Any, from_files: bool) -> None:
        self.dtype, self.from_files = dtype, from_files
        self.item = types.int64 if isinstance(dtype, types.Integer) else dtype
        super().__init__(f"Span({dtype}, {from_files})")


@register_model(Span)
class SpanModel(models.StructModel):
    def __init__(self, manager: Any, span: Span) -> None:
        members = [("data", types.CPointer(span.dtype)), ("length", types.int64)]
        super().__init__(manager, span, members)


class Object(types.Type):
    """A `Compilable`, as a struct on the stack.

    With every method inlined, LLVM then keeps its fields in registers.
    """

    def __init__(self, cls: Any, members: dict[str, Any], constants: dict[str, Any]) -> None:
        self.cls, self.members, self.constants = cls, members, constants
        self.struct = types.Tuple(list(members.values()))
        super().__init__(f"{cls.__module__}.{cls.__qualname__}{members}{constants}")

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
