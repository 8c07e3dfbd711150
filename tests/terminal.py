"""A program on a pseudo-terminal, with pyte as the screen at the far end of a link."""

import fcntl
import os
import pty
import re
import select
import signal
import struct
import subprocess
import sys
import termios
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

import pyte

TDTUI = str(Path(sys.executable).with_name("tdtui"))
PROBE = b"\x1b[6n"
UNKNOWN_TO_PYTE = re.compile(rb"\x1b\[([<>]\d*u|\?\d+\$p)")
CONTROLLING = (
    "import fcntl, os, sys, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0); "
    "os.execvp(sys.argv[1], sys.argv[1:])"
)


class Terminal:
    """`rate` is in bytes a second, and `delay` is that of the round trip."""

    def __init__(self, *command, size=(80, 24), env=(), rate=None, delay=0, replies=True):
        self.rate, self.delay, self.replies = rate, delay, replies
        self.screen = pyte.Screen(*size)
        self.stream = pyte.ByteStream(self.screen)
        self.output = b""
        self.unshown = b""  # read, and not yet given to pyte, which is slow
        self.arriving, self.link_free = deque(), 0.0
        self.master, self.slave = pty.openpty()
        self.resize(*size)
        self.modes = termios.tcgetattr(self.slave)
        environment = os.environ | {"TERM": "xterm-256color"} | dict(env)
        self.process = subprocess.Popen(
            [sys.executable, "-ISc", CONTROLLING, *command],
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.slave),
            env={name: value for name, value in environment.items() if value is not None},
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.hang_up()
        os.close(self.slave)

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
        self.master = None

    def resize(self, width, height):
        self.screen.resize(height, width)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", height, width, 0, 0))

    def send(self, keys):
        os.write(self.master, keys if isinstance(keys, bytes) else keys.encode())

    def pump(self, seconds):
        """Like SSH, it takes all output at once and queues it for the link."""
        end = time.monotonic() + seconds
        while (now := time.monotonic()) < end:
            if select.select([self.master], [], [], min(0.002, end - now))[0]:
                data = os.read(self.master, 2**16)
                self.link_free = max(self.link_free, now) + len(data) / (self.rate or 1e18)
                self.arriving.append((self.link_free + self.delay, data))
            while self.arriving and self.arriving[0][0] <= time.monotonic():
                data = self.arriving.popleft()[1]
                self.output += data
                self.unshown += data
                if self.replies:
                    self.send(b"\x1b[1;1R" * self.output[-len(data) - 3 :].count(PROBE))

    @property
    def text(self):
        self.stream.feed(UNKNOWN_TO_PYTE.sub(b"", self.unshown))
        self.unshown = b""
        return "\n".join(self.screen.display)

    @property
    def step(self):
        found = re.search(r"step ([\d,]+)", self.text)
        assert found, self.text
        return int(found[1].replace(",", ""))

    def until(self, condition, timeout=30):
        holds = condition if callable(condition) else lambda: condition in self.text
        deadline = time.monotonic() + timeout
        while not holds():
            assert time.monotonic() < deadline, f"waited for {condition}, and saw\n{self.text}"
            self.pump(0.002)

    def status(self):
        self.until(lambda: self.process.poll() is not None)
        self.pump(0.05 + self.delay)
        return self.process.returncode
