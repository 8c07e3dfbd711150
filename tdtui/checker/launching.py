"""Starts the learner's program in a process of its own, so that it can be stopped."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Timer
from typing import Any

from tdtui import inside
from tdtui.checker.record import Record, record_of
from tdtui.checker.source import Source
from tdtui.checker.targets import CALLS
from tdtui.errors import BadInput

TIME_LIMIT = 10  # seconds for all of the learner's code
GRACE = 3  # seconds beyond it, for Python to start

# It loads `inside` as a package of its own, so that the learner's Python sees no more of ours.
START = """import importlib.util, sys
spec = importlib.util.spec_from_file_location("tdtui_inside", sys.argv[1])
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
sys.path[:] = [place for place in sys.path if place]
importlib.import_module("tdtui_inside.main").main()"""
INSIDE = Path(inside.__file__)
QUIET = {"MPLBACKEND": "Agg", "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
QUIET |= {"QT_QPA_PLATFORM": "offscreen", "DISPLAY": "", "WAYLAND_DISPLAY": ""}
QUIET |= {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "PYTHONWARNINGS": "ignore"}


@contextmanager
def launched(
    source: Source, python: str | None, **request: Any
) -> Iterator[subprocess.Popen[bytes]]:
    """Its output is its events. Leaving the block ends it, and all that it has started."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try:
            process = subprocess.Popen(
                [_interpreter(python), "-B", "-c", START, INSIDE],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=scratch,
                env=os.environ | QUIET,
                start_new_session=True,
            )
        except OSError as error:
            raise BadInput(f"cannot run {python}: {error.strerror}") from None
        request |= {"path": str(source.path), "cells": source.cells, "function": source.function}
        request |= {"scratch": scratch, "seconds": TIME_LIMIT, "arguments": source.arguments}
        request["calls"] = [call._asdict() for call in CALLS]
        assert process.stdin and process.stdout
        try:
            with suppress(OSError):  # it is no Python, and has gone
                process.stdin.write(json.dumps(request).encode() + b"\n")
                process.stdin.flush()
            yield process
        finally:
            _end(process)
            process.wait()
            process.stdout.close()
            with suppress(OSError):
                process.stdin.close()


def _interpreter(python: str | None) -> str:
    if python is None:
        return sys.executable
    python = os.path.expanduser(python)
    return os.path.abspath(python) if os.path.dirname(python) else python


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()


def watch(source: Source, python: str | None, manner: str) -> Record:
    with launched(source, python, manner=manner, seed=0) as process:
        assert process.stdout
        timer = Timer(TIME_LIMIT + GRACE, _end, [process])
        timer.daemon = True
        timer.start()
        try:
            record = record_of(events_in(process.stdout))
            record.out_of_time |= timer.finished.is_set() or not timer.is_alive()
        finally:
            timer.cancel()
    return record


def events_in(lines: Iterable[bytes]) -> Iterator[list[Any]]:
    for line in lines:
        if line.startswith(b'["') and line.endswith(b"]\n"):
            event = json.loads(line)
            yield event
            if event[0] == "end":  # a process that it started may hold the pipe open
                return
