"""The line on standard error that shows long work going on."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from threading import Event, Thread
from time import monotonic

BAR = 24


@contextmanager
def working() -> Iterator[Callable[[float | str], None]]:
    """Gives a function to tell the share that is done, or else what is being done.

    Anything that a user's own code prints meanwhile goes to standard error too.
    """
    started, done, live = monotonic(), Event(), sys.stderr.isatty()
    latest: float | str = "reading"

    def report(progress: float | str) -> None:
        nonlocal latest
        latest = progress

    def show() -> None:
        if done.wait(1 if live else 2):
            return
        while True:
            line = _line(latest, monotonic() - started)
            print(f"\r{line:79}" if live else line, end="" if live else "\n", file=sys.stderr)
            if done.wait(0.2 if live else 5):
                break
        if live:
            print(f"\r{'':79}\r", end="", file=sys.stderr)

    thread = Thread(target=show, daemon=True)
    thread.start()
    try:
        with redirect_stdout(sys.stderr):
            yield report
    finally:
        done.set()
        thread.join()


def _line(progress: float | str, seconds: float) -> str:
    if isinstance(progress, str):
        return f"{_clock(seconds)} so far, {progress}"
    left = f"about {_clock(seconds * (1 - progress) / progress)} left" if progress else "starting"
    bar = ("#" * int(progress * BAR)).ljust(BAR, "-")
    return f"[{bar}] {progress:4.0%}  {_clock(seconds)} so far, {left}"


def _clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes}:{seconds:02}"
