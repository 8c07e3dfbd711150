"""Makes a plain Python function callable from compiled code, to be inlined there.

Numba would optimise each function by itself, before the number of actions is known, and its
loops would then stay loops. Left alone until they are inlined, they unroll, and compile faster.
"""

import inspect
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from numba import typeof, types
from numba.core import errors
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Flags, compile_extra
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from tdtui.compiler.subset import Pipeline, Unsupported, own_functions

Function = Callable[..., Any]
# The second is new in Numba 0.61.
REFUSALS = errors.NumbaError, getattr(errors, "UnsupportedBytecodeError", errors.NumbaError)


class Unoptimised(JITCodeLibrary):
    """Code that is only ever linked into a kernel."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@cache
def compiled(function: Function, args: tuple[Any, ...]) -> Any:
    code = function.__code__
    for name in code.co_names:
        helper = function.__globals__.get(name)
        if inspect.isfunction(helper) and (
            helper.__module__.startswith("tdtui.") or helper.__module__ == function.__module__
        ):
            allow(helper)
    flags = Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.forceinline = True
    flags.no_rewrites = True
    flags.boundscheck = not getattr(function, "in_range", False)
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = Unoptimised(target.codegen(), function.__name__)
    try:
        return compile_extra(typing, target, function, args, None, flags, {}, library, Pipeline)
    except REFUSALS as error:
        place = getattr(error, "loc", None)
        line = place.line if place and place.filename == code.co_filename else code.co_firstlineno
        raise Unsupported(code.co_filename, line, "it is outside the compiler's subset") from error


def signature_of(function: Function, args: tuple[Any, ...], keywords: Mapping[str, Any]) -> Any:
    parameters = inspect.signature(function)
    try:
        given = parameters.bind(*args, **keywords).arguments
    except TypeError:
        return None
    kinds = tuple(
        types.unliteral(given[name]) if name in given else typeof(parameter.default)
        for name, parameter in parameters.parameters.items()
    )
    return compiled(function, kinds).signature.replace(pysig=parameters)


def call(function: Function, context: Any, builder: Any, kinds: Any, args: Any) -> Any:
    result = compiled(function, tuple(kinds))
    context.add_linking_libs([result.library])
    return context.call_internal(builder, result.fndesc, result.signature, args)


def allow(function: Function) -> None:
    """Let compiled code call `function`."""
    if function in own_functions:
        return
    own_functions.add(function)

    class Call(AbstractTemplate):
        key = function

        def generic(self, args: Any, keywords: Any) -> Any:
            return signature_of(function, args, keywords)

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return call(function, context, builder, signature.args, args)

    infer_global(function, types.Function(Call))
    lower_builtin(function, types.VarArg(types.Any))(lower)


def stand_in(builtin: Function, kind: type, find: Callable[..., Function | None]) -> None:
    """Compile `builtin(x, …)`, for an `x` of this kind, as the function that `find` gives."""

    class Call(AbstractTemplate):
        def generic(self, args: Any, keywords: Any) -> Any:
            function = find(*args) if args and isinstance(args[0], kind) else None
            return function and signature_of(function, args, keywords)

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        function = find(*signature.args)
        assert function
        return call(function, context, builder, signature.args, args)

    infer_global(builtin)(Call)
    lower_builtin(builtin, kind, types.VarArg(types.Any))(lower)
