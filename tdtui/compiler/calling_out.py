"""The compiled form of `call_out`, and the way back into Python that it uses."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin

from tdtui.compiler.outside import Outside, call_out
from tdtui.compiler.subset import own_functions
from tdtui.compiler.types import Object

CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int64)
DONE = 0x7D70  # no value that a broken-off call could leave behind


@contextmanager
def reachable(outsides: Sequence[Outside]) -> Iterator[None]:
    """Lets a kernel call their `work`, and then raises whatever that did."""
    raised: list[BaseException] = []

    def guarded(work: Callable[[], None]) -> Callable[[], int]:
        def call() -> int:
            try:
                work()
                return DONE
            except BaseException as error:
                raised.append(error)
                return 0

        return call

    callbacks = [CALLBACK(guarded(outside.work)) for outside in outsides]
    for outside, callback in zip(outsides, callbacks, strict=True):
        outside.address = ctypes.cast(callback, ctypes.c_void_p).value or 0
    try:
        yield
    finally:
        if raised:
            raise raised[0]


own_functions.add(call_out)


@infer_global(call_out)
class CallOut(AbstractTemplate):
    def generic(self, args: Any, _keywords: Any) -> Any:
        return signature(types.none, *args)


@lower_builtin(call_out, Object)
def _call_out(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    whole = ir.IntType(64)

    def field(name: str) -> Any:
        return builder.load(signature.args[0].address(builder, args[0], name))

    def call(name: str, *arguments: Any) -> Any:
        kind = ir.FunctionType(whole, [each.type for each in arguments])
        return builder.call(builder.inttoptr(field(name), kind.as_pointer()), arguments)

    answer = cgutils.alloca_once_value(builder, whole(0))
    with builder.if_then(cgutils.is_not_null(builder, field("shortcut"))):
        builder.store(call("shortcut", builder.extract_value(field("slate"), 0)), answer)
    with builder.if_then(cgutils.is_null(builder, builder.load(answer))):
        has_failed = builder.icmp_signed("!=", call("address"), whole(DONE))
        with cgutils.if_unlikely(builder, has_failed):
            context.call_conv.return_user_exc(builder, RuntimeError, ("outside work failed",))
    return context.get_dummy_value()
