"""Picks the subcommand, and turns every ending into an exit status."""

import gc
import io
import os
import signal
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from importlib import import_module
from typing import NoReturn

from tdtui.cli import output
from tdtui.cli.arguments import COMMANDS
from tdtui.errors import BadInput
from tdtui.text import printable


def main(argv: Sequence[str]) -> int:
    try:
        return _dispatch(list(argv))
    except BadInput as error:
        print(f"tdtui: {output.terminal().spell(printable(str(error)))}", file=sys.stderr)
        return 2
    except MemoryError:
        print("tdtui: this machine has too little memory for that", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("tdtui: interrupted", file=sys.stderr)
        return 130


def _dispatch(argv: list[str]) -> int:
    output.choose_characters(None)
    first = argv[0] if argv else ""
    if first in COMMANDS:
        name, argv = first, argv[1:]
    elif (near := get_close_matches(first, COMMANDS, cutoff=0.72)) and not os.path.exists(first):
        raise BadInput(f"unknown command {first!r}; did you mean {near[0]!r}?")
    else:
        name = "watch"
    command = import_module(f"tdtui.cli.{name}")
    args = command.parser().parse(argv)
    output.choose_characters(args.ascii)
    return command.run(args) or 0


def _spare_the_libraries() -> None:
    """Searching Numba's objects for garbage would stall the screen for a tenth of a second."""
    modules = 0

    def freeze_after_imports(*_: object) -> None:
        nonlocal modules
        if len(sys.modules) > modules:
            modules = len(sys.modules)
            gc.freeze()

    gc.callbacks.append(freeze_after_imports)


def run() -> NoReturn:
    """The installed command."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, and we have no use
    _spare_the_libraries()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that drafts are cleared away
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os._exit(0)
    if threading.active_count() > 1 or "numba" in sys.modules:
        with suppress(OSError):
            sys.stderr.flush()
        os._exit(status)  # the compiler cannot be stopped, and is slow to unload
    sys.exit(status)
