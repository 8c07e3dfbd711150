"""Makes a plain Python function callable from compiled code, to be inlined there.

Numba would optimise each function by itself, before the number of actions is known, and its
loops would then stay loops. Left alone until they are inlined, they unroll, and compile faster.
"""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Flags, compile_extra
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

Function = Callable[..., Any]


class Unoptimised(JITCodeLibrary):
    """Code that is only ever linked into a kernel."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@cache
def compiled(function: Function, args: tuple[Any, ...]) -> Any:
    for name in function.__code__.co_names:
        helper = function.__globals__.get(name)
        if inspect.isfunction(helper) and helper.__module__.startswith("tdtui."):
            allow(helper)
    flags = Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.forceinline = True
    flags.no_rewrites = True
    flags.error_model = "numpy"
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = Unoptimised(target.codegen(), function.__name__)
    return compile_extra(typing, target, function, args, None, flags, {}, library)


def signature_of(function: Function, args: tuple[Any, ...]) -> Any:
    signature = compiled(function, tuple(map(types.unliteral, args))).signature
    return signature.replace(pysig=inspect.signature(function))


def call(function: Function, context: Any, builder: Any, signature: Any, args: Any) -> Any:
    result = compiled(function, signature.args)
    context.add_linking_libs([result.library])
    return context.call_internal(builder, result.fndesc, result.signature, args)


@cache
def allow(function: Function) -> None:
    """Let compiled code call `function`."""

    class Call(AbstractTemplate):
        key = function

        def generic(self, args: Any, _keywords: Any) -> Any:
            return signature_of(function, args)

    infer_global(function, types.Function(Call))
    lower_builtin(function, types.VarArg(types.Any))(lambda *args: call(function, *args))
