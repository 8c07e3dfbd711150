"""Signals that end the program: each saves the run and restores the terminal."""

import asyncio
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

ENDING = ("SIGHUP", "SIGTERM", "SIGINT", "SIGQUIT")
BORROWED = (*ENDING, "SIGALRM", "SIGTSTP", "SIGCONT", "SIGWINCH")  # the last three by Textual
SAVING = 30  # seconds for a disk that hangs
GRACE = 2  # seconds for a tidy exit, which a terminal that takes no output would block for ever


@contextmanager
def ending_on_signals(save: Callable[[], object], leave: Callable[[], None]) -> Iterator[list[int]]:
    """Gives the list of the signals that have come."""
    received: list[int] = []
    before = {name: signal.getsignal(getattr(signal, name)) for name in _known(BORROWED)}
    arrivals = count()
    restore_modes = _terminal_modes()

    def give_up(*_: Any) -> None:
        restore_modes()
        os._exit(128 + received[0])

    def end(number: int, _: Any) -> None:
        received.append(number)
        if next(arrivals):  # one step, because a second signal can interrupt this very handler
            return
        _alarm(SAVING, give_up)
        try:
            save()
        finally:
            _alarm(GRACE, give_up)
        try:
            asyncio.get_running_loop().call_soon_threadsafe(leave)
        except RuntimeError:  # the app has not begun, or is over
            give_up()

    for name in _known(ENDING):
        signal.signal(getattr(signal, name), end)
    try:
        yield received
    finally:
        if received:
            _alarm(0, give_up)
        for name, handler in before.items():
            signal.signal(getattr(signal, name), handler or signal.SIG_DFL)


def _alarm(seconds: int, then: Callable[..., None]) -> None:
    if hasattr(signal, "alarm"):
        signal.signal(signal.SIGALRM, then)
        signal.alarm(seconds)


def _known(names: tuple[str, ...]) -> list[str]:
    return [name for name in names if hasattr(signal, name)]


def _terminal_modes() -> Callable[[], None]:
    """Returns a function that puts them back as they are now."""
    if os.name == "nt":
        return lambda: None
    import termios

    modes = termios.tcgetattr(0)

    def restore() -> None:
        with suppress(termios.error):
            termios.tcsetattr(0, termios.TCSANOW, modes)

    return restore
