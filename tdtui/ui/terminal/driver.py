"""Textual's POSIX driver, mended for terminals that are old, slow or gone."""

import os
import select
import signal
import sys
from codecs import getincrementaldecoder
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

from tdtui.ui.terminal.replies import Replies


class Output:
    """Standard output, where Textual would use standard error. It outlives the terminal."""

    def write(self, text: str) -> None:
        assert sys.__stdout__
        with suppress(OSError):
            data = text.encode()
            while data:
                data = data[os.write(sys.__stdout__.fileno(), data) :]

    def flush(self) -> None:
        pass


class PatientDriver(LinuxDriver):
    def __init__(self, app: Any, **options: Any) -> None:
        super().__init__(app, **options)
        self._file: Any = Output()
        self._link = app.link
        self._flush: Callable[[], object] = lambda: app.call_later(app.flush_link)
        self._active = False

    def start_application_mode(self) -> None:
        if not self._active:  # SIGCONT can come with no stop before it
            super().start_application_mode()  # type: ignore[no-untyped-call]
            self._active = bool(self._key_thread and self._key_thread.is_alive())
            if self._active and not self._link.open:
                self._link.reopen()
                self._flush()

    def stop_application_mode(self) -> None:
        if self._active:
            super().stop_application_mode()
        self._active = False

    def disable_input(self) -> None:
        self._link.close()
        super().disable_input()

    def run_input_thread(self) -> None:
        parser, replies = XTermParser(), Replies()
        decode = getincrementaldecoder("utf-8")(errors="ignore").decode
        while not self.exit_event.is_set():
            messages, data = list(parser.tick()), b""
            if select.select([self.fileno], [], [], 0.05)[0]:
                with suppress(OSError):
                    data = os.read(self.fileno, 4096)
                if not data:
                    os.kill(os.getpid(), signal.SIGHUP)
                    return
            data, count = replies.sift(data, self._link.expects_a_reply())
            for _ in range(count):
                self._link.replied()
            if text := decode(data):
                messages += parser.feed(text)
            for message in messages:
                self.process_message(message)

    def _get_terminal_size(self) -> tuple[int, int]:
        """Of the terminal itself: $COLUMNS and $LINES do not follow a resize."""
        with suppress(OSError):
            width, height = os.get_terminal_size(self.fileno)
            if width and height:
                return width, height
        return 80, 24

    def _enable_mouse_support(self) -> None:
        self.write("\x1b[?1000h\x1b[?1002h\x1b[?1006h")  # clicks and drags, not every movement

    def _disable_mouse_support(self) -> None:
        self.write("\x1b[?1000l\x1b[?1002l\x1b[?1006l\x1b[?1016l")
