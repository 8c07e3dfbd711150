"""The stepping loop. All work on the session is done off the event loop, in short bursts, so that
a key never waits for learning and learning never waits for the screen."""

import asyncio
import math
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from threading import Lock
from time import monotonic
from typing import Literal, NamedTuple, Protocol

from tdtui.background import in_background
from tdtui.errors import BadInput
from tdtui.session import guide
from tdtui.session.keeper import Keeper
from tdtui.session.session import Job, Session
from tdtui.session.snapshot import Snapshot, take_snapshot

Command = Callable[[Session], Job | Session | None]  # may give long work, or another session

FRAME = 1 / 30
BUSY_FRAME = 1 / 15
PATIENCE = 0.15  # seconds after which a job is long: it is shown, and worth compiling for
TYPED_AHEAD = 0.5  # seconds into a job until which a command is meant to follow it
INTERPRETED_SPEED = 2000  # steps a second that need no compiler


class Audience(Protocol):
    def show(self, snapshot: Snapshot) -> None: ...
    def tell(self, message: str) -> None: ...
    def keeping_up(self) -> bool: ...
    def reach(self) -> tuple[int, int]: ...


class Order(NamedTuple):
    command: Command
    during_a_job: Literal["waits", "slips in", "replaces it", "only stops it"]


class Player:
    def __init__(self, session: Session, playing: bool = False) -> None:
        self.session = session
        self.playing = playing
        self.keeper = Keeper(session, self.announce)
        self.idle = asyncio.Event()  # every order is done, and the screen shows the result
        self._orders: deque[Order] = deque()
        self._job: Job | None = None
        self._job_began = 0.0
        self._messages: deque[str] = deque()
        self._lock = Lock()  # on the session
        self._wake = asyncio.Event()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._closed = False
        self._stale = True  # the screen is behind
        self._urgent = True  # and someone is waiting for it
        self._shown = self._paced = monotonic()
        self._owed = 0.0  # steps that the speed calls for and that have not been taken

    # From the screen

    @property
    def busy(self) -> bool:
        """Is a long job under way?"""
        return self._job is not None and monotonic() - self._job_began > PATIENCE

    def do(self, command: Command) -> None:
        dragging_on = self._job is not None and monotonic() - self._job_began > TYPED_AHEAD
        self._order(Order(command, "replaces it" if dragging_on else "waits"))

    def pause_and(self, command: Command) -> None:
        def paused(session: Session) -> Job | Session | None:
            self.playing = False
            return command(session)

        self.do(paused)

    def look(self, change: Callable[[Session], None] = lambda _: None) -> None:
        """Change only how the run is shown, and show it again."""
        self._order(Order(change, "slips in"))

    def toggle(self) -> None:
        def toggle(_: Session) -> None:
            self.playing = not self.playing
            self._paced, self._owed = monotonic(), 1.0

        self.stop_job_or(toggle)

    def stop_job_or(self, command: Command) -> None:
        self._order(Order(command, "only stops it"))

    def _order(self, order: Order) -> None:
        self._orders.append(order)
        self.idle.clear()
        self._wake.set()

    async def caught_up(self) -> None:
        """Wait a moment for the screen to reflect the keys pressed so far."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self.idle.wait(), 0.01 if self.busy else TYPED_AHEAD)

    # From any thread

    def announce(self, message: str) -> None:
        self._messages.append(message)
        self._nudge()

    def _nudge(self) -> None:
        if self._loop:
            with suppress(RuntimeError):  # the loop has closed
                self._loop.call_soon_threadsafe(self.look)

    def close(self) -> bool:
        """Stop and save. Returns whether there is a save to resume."""
        self._closed = True
        if self._lock.acquire(timeout=0.7):  # unless a user's own code is stuck in a step
            try:
                deadline = monotonic() + PATIENCE  # for keys that were typed just before quitting
                while (self._orders or self._job) and not self.busy and monotonic() < deadline:
                    with suppress(BadInput):
                        self._one_thing()
            finally:
                self.keeper.save()
                self._lock.release()
        return self.keeper.finish()

    # The loop

    async def run(self, audience: Audience) -> None:
        self._loop = asyncio.get_running_loop()
        self.session.oracle.on_news = self._nudge
        snapshot, rest = None, 0.0
        while not self._closed:
            answered = not (self._orders or self._job or self._urgent)
            resting = rest > 0 and not self._wake.is_set()
            if not resting:
                self._wake.clear()
                working = in_background(lambda: self._work(audience))
            while self._messages:
                audience.tell(self._messages.popleft())
            if snapshot:
                audience.show(snapshot)  # while the next steps are being taken
            if answered:
                self.idle.set()
            if resting:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._wake.wait(), None if rest == math.inf else rest)
                snapshot, rest = None, 0.0
            else:
                snapshot, rest = await asyncio.wrap_future(working)

    def _work(self, audience: Audience) -> tuple[Snapshot | None, float]:
        """Work until there is a frame or nothing to do. Returns the frame, and how long to rest."""
        while not self._closed:
            with self._lock:
                try:
                    rest = self._one_thing()
                except BadInput as error:
                    self.playing, self._job, rest = False, None, 0.0
                    self._stale = self._urgent = True
                    self._messages.append(str(error))
                self.keeper.save_if_due()
                due = self._shown + (FRAME if rest else BUSY_FRAME) - monotonic()
                quick_job = self._job is not None and not self.busy  # which shows only its end
                wanted = (due <= 0 and audience.keeping_up()) or (self._urgent and not self._orders)
                snapshot = None
                if self._stale and wanted and not quick_job:
                    self._stale, self._urgent, self._shown = False, False, monotonic()
                    snapshot = take_snapshot(self.session, audience.reach())
                if snapshot or rest > 0:
                    frame = max(due, 0.01) if self._stale else math.inf
                    return snapshot, min(rest, self.keeper.wait, frame)
        return None, 0.0

    def _one_thing(self) -> float:
        """Do the next small piece of work. Returns how long it is until there will be more."""
        if order := self._next_order():
            self._stale = self._urgent = True
            self._begin(order.command(self.session))
        elif self._job:
            self._stale = True
            if self.busy:
                self.session.hurry()
            if next(self._job, self) is self:
                self._job, self._urgent = None, True
        elif self.playing:
            return self._play()
        return 0.0 if self._orders or self._job or self.playing else math.inf

    def _next_order(self) -> Order | None:
        if self._job is None:
            return self._orders.popleft() if self._orders else None
        for order in self._orders.copy() if self.busy else ():
            if order.during_a_job != "waits":
                self._orders.remove(order)
                if order.during_a_job != "slips in":
                    self._job = None
                    while self._orders and self._orders[0].during_a_job == "waits":
                        self._orders.popleft()  # they were meant to follow the job
                stopped = order.during_a_job == "only stops it"
                return order._replace(command=lambda _: None) if stopped else order
        return None

    def _begin(self, result: Job | Session | None) -> None:
        if isinstance(result, Session):
            self.keeper.replace(result)
            self.session.oracle.cancel_others()
            self.session, result.oracle.on_news = result, self._nudge
        elif result is not None:
            self._job_began, self._job = monotonic(), result

    def _play(self) -> float:
        session, speed, now = self.session, self.session.view.speed, monotonic()
        if speed is None:
            self._owed = 2.0**40
        else:  # a backlog is forgiven, so that slowing down takes effect at once
            self._owed = min(self._owed + (now - self._paced) * speed, 1 + speed / 4)
        self._paced = now
        if self._owed >= 1:
            if speed is None or speed > INTERPRETED_SPEED:
                session.hurry()
            before, self._stale = session.step, True
            self.playing = guide.play(session, int(self._owed))
            self._owed -= session.step - before
        if speed is None or self._owed >= 1:
            return 0.0
        return max((1 - self._owed) / speed, FRAME)
