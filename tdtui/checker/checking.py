"""Checks files: each is run in a process of its own, so that it can be stopped."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec

from tdtui.checker.evidence import KINDS, TIME_LIMIT, Evidence, Fault
from tdtui.checker.judge import judge
from tdtui.errors import BadInput
from tdtui.learning.choosing import find_method
from tdtui.user_code import names_a_file

GRACE = 3  # seconds beyond the limit, for Python to start


def checkable(name: str) -> str:
    algo = "" if names_a_file(name) else find_method(name).name
    if algo not in KINDS:
        raise BadInput(f"check knows {', '.join(KINDS)}, and not {name}")
    return algo


def check_files(files: Sequence[str], algo: str, jobs: int = 1) -> Iterator[list[Fault]]:
    """The faults of each. Among several, one that cannot be read is a crash, and the rest go on."""
    waiting = list(files)
    while waiting:
        group, waiting = waiting[:jobs], waiting[jobs:]
        for file, evidence in zip(group, _observe(group, algo), strict=True):
            if evidence.timed_out and group[1:]:  # it may only have been starved by the others
                [evidence] = _observe([file], algo)
                if not evidence.timed_out:
                    jobs = 1
            if evidence.bad_input and len(files) == 1:
                raise BadInput(evidence.bad_input)
            yield (
                [Fault("crash", evidence.bad_input)]
                if evidence.bad_input
                else judge(evidence, algo)
            )


def _observe(files: Sequence[str], algo: str) -> list[Evidence]:
    with ExitStack() as stack:
        waits = [stack.enter_context(_observing(file, algo)) for file in files]
        return [wait() for wait in waits]


@contextmanager
def _observing(file: str, algo: str) -> Iterator[Callable[[], Evidence]]:
    """Starts the worker, and gives a function that waits for its evidence."""
    deadline = time.monotonic() + TIME_LIMIT + GRACE
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "evidence.json"
        worker = subprocess.Popen(
            [sys.executable, "-P", "-B", "-m", "tdtui.checker.worker", file, algo, report],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"MPLBACKEND": "Agg"},  # or plt.show() would wait for a click
            start_new_session=True,
        )

        def wait() -> Evidence:
            try:
                status = worker.wait(max(0, deadline - time.monotonic()))
            except subprocess.TimeoutExpired:
                message = f"{file} was stopped after {TIME_LIMIT} seconds; does it ever finish?"
                return Evidence(fault=Fault("crash", message), timed_out=True)
            if not report.exists():
                return Evidence(fault=Fault("crash", f"{file} ended Python, with status {status}"))
            return msgspec.json.decode(report.read_bytes(), type=Evidence)

        try:
            yield wait
        finally:
            with suppress(OSError):
                os.killpg(worker.pid, signal.SIGKILL) if hasattr(os, "killpg") else worker.kill()
            worker.wait()
