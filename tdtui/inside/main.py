"""The process that a check or a debugging session starts.

It reads a request from its input, and writes events to its output, one JSON value a line. When
nobody reads them the pipe fills, and the program waits: that is how a debugging session pauses.
"""

from __future__ import annotations

import io
import json
import os
import signal
import sys
import tempfile
import threading
import time
import types
from typing import Any

from . import sandbox
from .cells import plain
from .events import Event
from .program import Neighbours, OutOfTime, Program, uses_the_old_api
from .spy import Spy


class Channel:
    def __init__(self) -> None:
        self.requests = os.fdopen(os.dup(0), encoding="utf-8")
        self.events = os.fdopen(os.dup(1), "w", encoding="utf-8")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for number in (0, 1, 2):
            os.dup2(nowhere, number)
        self.request = json.loads(self.requests.readline())
        self.events.reconfigure(line_buffering=self.request["manner"] == "live")
        threading.Thread(target=self._end_with_tdtui, daemon=True).start()

    def _end_with_tdtui(self) -> None:
        os.read(self.requests.fileno(), 1)
        os._exit(0)

    def send(self, event: Event) -> None:
        self.events.write(json.dumps(event, default=plain) + "\n")


class Output(io.TextIOBase):
    def __init__(self, channel: Channel) -> None:
        self.channel = channel

    def write(self, text: str) -> int:
        self.channel.send(("output", text[-2000:]))
        return len(text)


def _time_is_up(*_: Any) -> None:
    raise OutOfTime


def main() -> None:
    channel = Channel()
    request = channel.request
    is_live, folder = request["manner"] == "live", os.path.dirname(request["path"])
    if is_live:
        sys.stdout = sys.stderr = Output(channel)
    elif hasattr(signal, "setitimer"):  # it gives the line; the parent's time-out is the backstop
        signal.signal(signal.SIGALRM, _time_is_up)
        signal.setitimer(signal.ITIMER_REAL, request["seconds"], 1)

    sandbox.fix_the_luck(request["seed"])
    copy = sandbox.move_in(folder, request["scratch"])
    tempfile.tempdir = os.environ["HOME"] = request["scratch"]
    time.sleep = lambda _seconds: None
    filename = os.path.join(copy, os.path.basename(request["path"]))
    source = "\n".join(text for _, text in request["cells"])
    spy = Spy(channel.send, request["manner"], uses_the_old_api(source))
    spy.stores.shown_sites, spy.worlds.shows_models = set(request.get("sites", ())), is_live
    program = Program(spy, {filename}, source)

    # Courses often keep their worlds in the folder above.
    folders = [copy, folder, os.path.dirname(folder)]
    sys.path[:] = [copy, *filter(None, sys.path), *folders[1:]]
    sys.meta_path.insert(2, Neighbours(program, folders))
    sys.argv = [filename, *request["arguments"]]
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = filename

    wanted = request["function"]
    spy.pace.is_silent = bool(wanted)
    program.run(request["cells"], filename, vars(module))
    spy.pace.is_silent = False
    program.call_what_was_not_run(vars(module), wanted, request["calls"])
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_REAL, 0)
    program.end()
    channel.events.flush()
    os._exit(0)  # whatever threads the learner's code has left
