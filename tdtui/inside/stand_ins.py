"""Stand-ins for packages that are missing, or that would only draw or show progress."""

from __future__ import annotations

import builtins
import sys
from typing import Any, Iterable, Iterator

from . import old_gym

FOR_SHOW = {"matplotlib", "pylab", "mpl_toolkits", "seaborn", "plotly", "IPython", "ipywidgets"}
FOR_SHOW |= {"tqdm", "tkinter", "turtle", "wandb", "tensorboardX", "imageio", "pyvirtualdisplay"}
REPLACED = FOR_SHOW | {"numba"}  # which could not compile the rewritten code
LOOP_WRAPPERS = {"tqdm", "tqdm_notebook", "track", "progressbar"}


class StandIn:
    """Takes any call, attribute or arithmetic, and gives another stand-in."""

    __all__: list[str] = []

    def __init__(self, name: str = "", *_: Any, **__: Any) -> None:
        vars(self)["_name"] = name if isinstance(name, str) else ""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return StandIn(name)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        name = vars(self).get("_name")
        if name in ("trange", "tnrange", "prange"):
            return Bar(range(*arguments))
        if name in LOOP_WRAPPERS:
            return Bar(arguments[0] if arguments else options.get("iterable") or ())
        is_decorating = len(arguments) == 1 and type(arguments[0]).__name__ in ("function", "type")
        return arguments[0] if is_decorating else StandIn()

    def __mro_entries__(self, _bases: Any) -> tuple[type]:
        return (StandIn,)

    def __iter__(self) -> Iterator[Any]:
        return iter([StandIn(), StandIn()])

    def __exit__(self, *_: Any) -> None:
        pass

    def __format__(self, _form: str) -> str:
        return ""

    def _another(self, *_: Any) -> Any:
        return self

    __enter__ = __getitem__ = __setitem__ = __neg__ = __add__ = __radd__ = __sub__ = _another
    __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = __floordiv__ = __or__ = _another


class Bar(StandIn):
    """A progress bar."""

    def __init__(self, things: Any) -> None:
        self._things: Iterable[Any] = things

    def __iter__(self) -> Iterator[Any]:
        return iter(self._things)


def unpack(value: Any, shape: Any) -> Any:
    """A stand-in has as many parts as are wanted of it."""
    if type(value) is StandIn and shape is not None:
        return [unpack(value, inner) for inner in shape]
    return value


class Importer:
    """The `__import__` of the learner's own files. Libraries keep the real one."""

    def __init__(self) -> None:
        self.missing: list[str] = []

    def __call__(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        package = name.partition(".")[0]
        if package in REPLACED and not level:
            return StandIn(name.rpartition(".")[2] if fromlist else package)
        try:
            if package in ("gym", "gymnasium") and not level:
                name = old_gym.installed(package) + name[len(package) :]
            module = builtins.__import__(name, globals, locals, fromlist, level)
        except ImportError as error:
            self.missing.append(getattr(error, "name", None) or name or package)
            return StandIn(package)
        if "numpy" in sys.modules:
            old_gym.bring_back_numpy_names(sys.modules["numpy"])
        return module
