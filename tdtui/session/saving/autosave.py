"""Saves the session as it changes, and before anything replaces it or a part of it."""

import math
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

from tdtui.background import in_background
from tdtui.errors import BadInput
from tdtui.session.history.history import History
from tdtui.session.saving import store
from tdtui.session.saving.archive import Packed
from tdtui.session.saving.packing import pack, pack_history
from tdtui.session.session import Session

INTERVAL = 3.0  # seconds


class NotSaved(BadInput):
    """What was about to be replaced could not be saved first, so nothing was changed."""


class Autosave:
    def __init__(self, session: Session, tell: Callable[[str], None]) -> None:
        self.tell = tell
        self.failure = ""  # why the last save failed, if it did
        self.deleted = 0  # runs, to keep within the budget
        self._writing: Future[None] | None = None
        self._may_lose = False
        self._adopt(session)

    def _adopt(self, session: Session) -> None:
        self.session, self._path = session, store.new_automatic_path()
        self.saved_in: Path | None = None
        self._saved = self._fingerprint()
        self._due = time.monotonic() + INTERVAL
        if session.source.timeline:
            session.source.timeline.keep_future = self._keep_future

    def _fingerprint(self) -> object:
        source, timeline = self.session.source, self.session.source.timeline
        history = timeline and (timeline.step, timeline.furthest, timeline.log)
        return history, source.step, source.title, repr(self.session.view)

    @property
    def unsaved(self) -> bool:
        if self.session.source.timeline is None or not self.session.touched:
            return False
        return self._fingerprint() != self._saved

    # As the run goes on

    @property
    def wait(self) -> float:
        """Seconds until the next save."""
        return max(0.0, self._due - time.monotonic()) if self.unsaved else math.inf

    def save_if_due(self) -> None:
        """In the background, so that nothing waits for the disk."""
        if self.wait > 0:
            return
        self._due = time.monotonic() + INTERVAL
        if self._writing is None or self._writing.done():
            packed, fingerprint = pack(self.session), self._fingerprint()

            def write() -> None:
                with suppress(NotSaved):
                    self._write(self._path, packed)
                    self._saved, self.saved_in = fingerprint, self._path

            self._writing = in_background(write)

    # Before something would be lost

    def save_now(self) -> None:
        self._finish_writing()
        if self.unsaved or self.saved_in:
            timeline = self.session.source.timeline
            assert timeline
            has_new_checkpoint = timeline.make_rewinding_quick()
            vanished = self.saved_in and not os.path.exists(self.saved_in)
            if self.unsaved or vanished or (has_new_checkpoint and self.saved_in == self._path):
                self._write(self._path, pack(self.session))
                self._saved, self.saved_in = self._fingerprint(), self._path

    def save_as(self, path: Path) -> None:
        self._finish_writing()
        if timeline := self.session.source.timeline:
            timeline.make_rewinding_quick()
        store.save(path, pack(self.session))
        if self.failure:
            self.failure, self._saved, self.saved_in = "", self._fingerprint(), path

    def replace(self, session: Session) -> None:
        """Put the old session safely away, and go on with a new one."""
        with self._unless_it_may_be_lost():
            self.save_now()
        self._adopt(session)

    def _keep_future(self, future: History) -> None:
        self._finish_writing()
        if self.saved_in not in (None, self._path) and self._saved == self._fingerprint():
            return  # the user has just saved it elsewhere, future and all
        packed = pack_history(future, self.session.view)
        packed.label.title += f" · left at {self.session.step:,}"
        with self._unless_it_may_be_lost():
            self._write(store.new_automatic_path(), packed)
            self.tell(
                f"From here the run goes another way. The old way, up to step {future.step:,}, is "
                "saved as a run of its own: press {key:open} to open it."
            )
        self._due = 0.0  # so that the latest save is soon the run that goes on

    @contextmanager
    def with_consent(self) -> Iterator[None]:
        """The user has agreed to lose what cannot be saved."""
        self._may_lose = True
        try:
            yield
        finally:
            self._may_lose = False

    def _unless_it_may_be_lost(self) -> AbstractContextManager[None]:
        return suppress(NotSaved) if self._may_lose else nullcontext()

    def _finish_writing(self) -> None:
        if self._writing:
            self._writing.result()

    def _write(self, path: Path, packed: Packed) -> None:
        failed_before = bool(self.failure)
        try:
            store.save(path, packed)
        except BadInput as error:
            self.failure = str(error)
            if not failed_before:
                self.tell(f"Saving failed: {error}. Press {{key:save}} to save elsewhere.")
            raise NotSaved(self.failure) from None
        self.failure = ""
        if failed_before:
            self.tell("The run is being saved again.")
        if deleted := store.keep_within_budget(spared=path):
            self.deleted += len(deleted)
            more = f", and {len(deleted) - 1:,} more" if deleted[1:] else ""
            self.tell(
                f"Saves have filled their {store.BUDGET // 10**6} MB, so the run with the least "
                f"work was deleted: {deleted[-1].title}{more}."
            )
