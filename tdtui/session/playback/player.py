"""The stepping loop. All work on the session is done off the event loop, in short bursts, so that
a key never waits for learning and learning never waits for the screen."""

import asyncio
import math
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Event, Lock
from time import monotonic
from typing import Literal, NamedTuple, Protocol

from tdtui.background import in_background
from tdtui.errors import BadInput
from tdtui.session.history.timeline import PATIENCE
from tdtui.session.lessons.playing import play
from tdtui.session.playback.snapshot import Snapshot, take_snapshot
from tdtui.session.saving.autosave import Autosave, NotSaved
from tdtui.session.saving.named_code import NamedCode
from tdtui.session.session import Session
from tdtui.session.sources.source import Job

Command = Callable[[Session], Job | Session | None]  # may give long work, or another session

FRAME = 1 / 30
BUSY_FRAME = 1 / 15
COURTESY = 0.025  # seconds for which learning leaves the processor to the answer to a key
TYPED_AHEAD = 0.5  # seconds into a job until which a command is meant to follow it
INTERPRETED_SPEED = 2000  # steps a second that need no compiler


class Audience(Protocol):
    def show(self, snapshot: Snapshot) -> None: ...
    def tell(self, message: str) -> None: ...
    def keeping_up(self) -> bool: ...
    def ask(self, go_on: Callable[[], None]) -> None: ...
    def extent(self) -> tuple[int, int]: ...


class Request(NamedTuple):
    command: Command
    during_a_job: Literal["waits", "slips in", "replaces it", "only stops it"]


class Player:
    def __init__(
        self, session: Session, playing: bool = False, code: NamedCode | None = None
    ) -> None:
        self.code = code or NamedCode()
        self.playing = playing
        self.autosave = Autosave(session, self.announce)
        self.idle = asyncio.Event()  # every request is done, and the screen shows the result
        self._requests: deque[Request] = deque()
        self._job: Job | None = None
        self._job_began = 0.0
        self._messages: deque[str] = deque()
        self._lock = Lock()  # on the session
        self._wake = Event()  # the worker
        self._news = asyncio.Event()  # the loop
        self._frames: deque[tuple[Snapshot, int | None]] = deque(maxlen=1)  # with requests answered
        self._asked = self._taken = 0  # requests
        self._loop: asyncio.AbstractEventLoop | None = None
        self._closed = False
        self._stale = True  # the screen is behind
        self._urgent = True  # and someone is waiting for it
        self._shown = self._paced = monotonic()
        self._owed = 0.0  # steps that the speed calls for and that have not been taken
        self._refused: deque[Command] = deque(maxlen=1)  # as it would lose work
        self._adopt(session)

    # From the screen

    @property
    def busy(self) -> bool:
        """Is a long job under way?"""
        return self._job is not None and monotonic() - self._job_began > PATIENCE

    def do(self, command: Command) -> None:
        dragging_on = self._job is not None and monotonic() - self._job_began > TYPED_AHEAD
        self._request(Request(command, "replaces it" if dragging_on else "waits"))

    def pause_and(self, command: Command) -> None:
        def paused(session: Session) -> Job | Session | None:
            self.playing = False
            return command(session)

        self.do(paused)

    def look(self, change: Callable[[Session], None] = lambda _: None) -> None:
        """Change only how the run is shown, and show it again."""
        self._request(Request(change, "slips in"))

    def toggle(self) -> None:
        def toggle(_: Session) -> None:
            self.playing = not self.playing
            self._paced, self._owed = monotonic(), 1.0

        self.stop_job_or(toggle)

    def stop_job_or(self, command: Command) -> None:
        self._request(Request(command, "only stops it"))

    def _request_anyway(self, command: Command) -> None:
        def with_consent(session: Session) -> None:
            with self.autosave.with_consent():
                self._begin(command(session))

        self.do(with_consent)

    def _request(self, request: Request) -> None:
        self._requests.append(request)
        self._asked += 1
        self.idle.clear()
        self._wake.set()

    async def caught_up(self) -> None:
        """Wait a moment for the screen to reflect the keys pressed so far."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self.idle.wait(), 0.01 if self.busy else TYPED_AHEAD)

    # From any thread

    def announce(self, message: str) -> None:
        self._messages.append(message)
        self._on_the_loop(self.look)

    def _refresh(self) -> None:
        """In play, news takes its turn: only the answer to a key may queue on a slow link."""
        if self.playing:
            self._stale = True
            self._wake.set()
        else:
            self._on_the_loop(self.look)

    def _on_the_loop(self, call: Callable[[], None]) -> None:
        if self._loop:
            with suppress(RuntimeError):  # the loop has closed
                self._loop.call_soon_threadsafe(call)

    def close(self) -> None:
        """Stop and save."""
        self._closed = True
        self._wake.set()
        if self._lock.acquire(timeout=0.7):  # unless a user's own code is stuck in a step
            try:
                deadline = monotonic() + PATIENCE  # for keys that were typed just before quitting
                while (self._requests or self._job) and not self.busy and monotonic() < deadline:
                    with suppress(BadInput):
                        self._one_thing()
            finally:
                with suppress(NotSaved):
                    self.autosave.save_now()
                self._lock.release()

    # The loop

    async def run(self, audience: Audience) -> None:
        """Hand each frame to the screen, while the steps go on."""
        self._loop = asyncio.get_running_loop()
        working = asyncio.wrap_future(in_background(lambda: self._work(audience)))
        working.add_done_callback(lambda _: self._news.set())
        while not working.done():
            await self._news.wait()
            self._news.clear()
            while self._messages:
                audience.tell(self._messages.popleft())
            if self._refused:
                audience.ask(partial(self._request_anyway, self._refused.pop()))
            if self._frames:
                snapshot, answered = self._frames.pop()
                audience.show(snapshot)
                if answered == self._asked:
                    self.idle.set()
        working.result()

    def _work(self, audience: Audience) -> None:
        while True:
            self._wake.clear()
            with self._lock:
                if self._closed:
                    return
                try:
                    rest = self._one_thing()
                except BadInput as error:
                    self.playing, self._job, rest = False, None, 0.0
                    self._stale = self._urgent = True
                    self._messages.append(str(error))
                self._messages += self.session.notices
                self.session.notices.clear()
                self.autosave.save_if_due()
                urgent = self._urgent
                rest = min(rest, self._offer_frame(audience, FRAME if rest else BUSY_FRAME))
                rest = min(rest, self.autosave.wait)
            if urgent and not self._urgent:
                rest = max(rest, COURTESY)
            self._wake.wait(None if rest == math.inf else rest)

    def _offer_frame(self, audience: Audience, period: float) -> float:
        """Returns how long it is until it is worth trying again."""
        if not self._stale or (self._job and not self.busy):  # a quick job shows only its end
            return math.inf
        due = self._shown + period - monotonic()
        overdue = due <= (-period if self._requests else 0)  # a request's own frame is coming
        in_turn = overdue and not self._frames and audience.keeping_up()
        if not (in_turn or (self._urgent and not self._requests)):
            return max(due, 0.01)
        answered = None if self._job else self._taken
        self._stale, self._urgent, self._shown = False, False, monotonic()
        self._frames.append((take_snapshot(self.session, audience.extent()), answered))
        self._on_the_loop(self._news.set)
        return math.inf

    def _one_thing(self) -> float:
        """Do the next small piece of work. Returns how long it is until there will be more."""
        if request := self._next_request():
            self._stale = self._urgent = True
            try:
                self._begin(request.command(self.session))
            except NotSaved as error:
                self._messages.append(f"Saving failed: {error}.")
                self._refused.append(request.command)
        elif self._job:
            self._stale = True
            if self.busy:
                self.session.source.hurry()
            if next(self._job, self) is self:
                self._job, self._urgent = None, True
        elif self.playing:
            return self._play()
        return 0.0 if self._requests or self._job or self.playing else math.inf

    def _next_request(self) -> Request | None:
        if self._job is None:
            return self._take(self._requests[0]) if self._requests else None
        requests = list(self._requests.copy()) if self.busy else []
        request = next((request for request in requests if request.during_a_job != "waits"), None)
        if request is None or request.during_a_job == "slips in":
            return request and self._take(request)
        self._job = None
        for earlier in requests[: requests.index(request) + 1]:  # they were meant to follow the job
            self._take(earlier)
        return (
            request if request.during_a_job == "replaces it" else Request(lambda _: None, "waits")
        )

    def _take(self, request: Request) -> Request:
        self._requests.remove(request)
        self._taken += 1
        return request

    def _begin(self, result: Job | Session | None) -> None:
        if isinstance(result, Session):
            self.autosave.replace(result)
            self.session.oracle.cancel_others()
            self._adopt(result)
        elif result is not None:
            self._job_began, self._job = monotonic(), result

    def _adopt(self, session: Session) -> None:
        self.session, session.oracle.on_news = session, self._refresh
        if session.source.timeline:
            self.code.note(session.source.timeline)
        self._begin(session.opening)

    def _play(self) -> float:
        session, speed, now = self.session, self.session.view.speed, monotonic()
        if speed is None:
            self._owed = 2.0**40
        else:  # a backlog is forgiven, so that slowing down takes effect at once
            self._owed = min(self._owed + (now - self._paced) * speed, 1 + speed / 4)
        self._paced = now
        if self._owed >= 1:
            if speed is None or speed > INTERPRETED_SPEED:
                session.source.hurry()
            before, self._stale = session.step, True
            self.playing = play(session, int(self._owed))
            self._owed -= session.step - before
        if speed is None or self._owed >= 1:
            return 0.0
        return max((1 - self._owed) / speed, FRAME)
