"""Slow work on a thread that never holds up the program's exit."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from threading import Event, Thread
from typing import TypeVar

T = TypeVar("T")
Report = Callable[[str], None]  # is told often what long work is doing, and may raise to stop it


def unheard(_doing: str) -> None:
    """The report of work that nobody watches."""


def in_background(work: Callable[[], T]) -> Future[T]:
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future


def interruptibly(work: Callable[[Report], T], report: Report = unheard) -> T:
    """Wait for `work` where Ctrl+C is heard: it cannot reach into a linear solver."""
    abandoned = Event()

    def report_or_stop(doing: str) -> None:
        if abandoned.is_set():
            raise CancelledError
        report(doing)

    future = in_background(lambda: work(report_or_stop))
    try:
        while not wait([future], 0.1).done:
            pass
    finally:
        abandoned.set()
    return future.result()
