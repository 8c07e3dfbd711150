"""Sends frames no faster than the link carries them.

The kernel and SSH would buffer many seconds of output. So a frame ends by asking where the cursor
is, and the terminal's reply says that the frame has arrived. Frames that would have to queue are
merged into the next one.
"""

from collections import deque
from collections.abc import Callable
from time import monotonic, sleep

from tdtui.ui.terminal.frames import Frames

PROBE = "\x1b[6n"
ROUTINE = 3000  # bytes that may be under way when the next frame of an animation is sent
URGENT = 9000  # and when the answer to a key is
SILENT_RATE = 24_000  # bytes a second, taken on trust from a terminal that never replies
LOST = 3.0  # seconds after which a reply is given up


class Link:
    def __init__(self, frames: Frames, write: Callable[[str], None]) -> None:
        self.frames = frames
        self.open = True
        self._write = write
        self._under_way: deque[tuple[float, int]] = deque()  # when each frame was sent, its bytes
        self._replies = False
        self._asked = False
        self._clear_at = 0.0  # when a silent link should have caught up

    def replied(self) -> None:
        """From the input thread."""
        self._replies = True
        if self._under_way:
            self._under_way.popleft()

    def expects_a_reply(self) -> bool:
        return bool(self._under_way) and self._oldest() < (LOST if self._replies else 1)

    def keeping_up(self) -> bool:
        return self._backlog() <= ROUTINE and len(self._under_way) < 8

    def flush(self) -> bool:
        """Send what has changed. Returns False if it must wait, and be tried again."""
        if not self.open:
            return True
        if self._replies and self._under_way and self._oldest() > LOST:
            self._under_way = deque([(monotonic(), 2 * URGENT)])
            self._write(PROBE)
        if self._backlog() > URGENT or len(self._under_way) > 20:
            return False
        if data := self.frames.difference():
            size, now = len(data.encode()), monotonic()
            self._clear_at = max(self._clear_at, now) + size / SILENT_RATE
            if self._replies or not self._asked:
                self._asked = True
                self._under_way.append((now, size))
                data += PROBE
            self._write(data)
        return True

    def close(self) -> None:
        """Wait for the last replies, or they would land at the shell's prompt."""
        self.open = False
        deadline = monotonic() + 1.5
        while self._under_way and monotonic() < deadline and (self._replies or self._oldest() < 1):
            sleep(0.002)
        self._under_way.clear()

    def reopen(self) -> None:
        self.open = True
        self.frames.forget()

    def _oldest(self) -> float:
        return max((monotonic() - sent for sent, _ in self._under_way.copy()), default=0.0)

    def _backlog(self) -> float:
        if not self._replies:
            return (self._clear_at - monotonic()) * SILENT_RATE
        return sum(size for _, size in self._under_way.copy()) * (self._oldest() <= LOST)
