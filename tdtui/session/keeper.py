"""Saves the session as it changes, without making anything wait for the disk."""

import math
from collections.abc import Callable
from concurrent.futures import Future
from time import monotonic

from tdtui.background import in_background
from tdtui.errors import BadInput
from tdtui.session.save_format import Packed, pack
from tdtui.session.session import Session
from tdtui.session.store import Autosave

INTERVAL = 3.0  # seconds


class Keeper:
    def __init__(self, session: Session, complain: Callable[[str], None]) -> None:
        self.complain = complain
        self.failure = ""  # why the last save failed, if it did
        self._complained = False
        self._writing: list[Future[None]] = []
        self._edition = 0
        self._adopt(session)

    def _adopt(self, session: Session) -> None:
        self.session, self._file = session, Autosave()
        self._first = self._fingerprint()
        self._saved = self._first
        self._due = monotonic() + INTERVAL
        self._amended = False

    def replace(self, session: Session) -> None:
        """Put the old session safely away, and go on with a new one."""
        self.save()
        self._adopt(session)

    def _fingerprint(self) -> object:
        timeline = self.session.timeline
        history = timeline.step, timeline.furthest, timeline.log
        return history, self.session.step, repr(self.session.view), type(self.session.sweeps)

    @property
    def wait(self) -> float:
        """Seconds until the next save."""
        if self.session.touched and self._fingerprint() != self._saved:
            return max(0.0, self._due - monotonic())
        return math.inf

    def save_if_due(self) -> None:
        if self.wait == 0:
            self._due = monotonic() + INTERVAL
            if all(write.done() for write in self._writing):
                self.save()

    def save(self) -> None:
        self._saved = self._fingerprint()
        self._amended |= self._saved != self._first
        if self.session.touched and self._amended:
            self._edition += 1
            arguments = self._file, pack(self.session), self._edition
            self._writing = [write for write in self._writing if not write.done()]
            self._writing.append(in_background(lambda: self._write(*arguments)))

    def finish(self) -> bool:
        """Wait for the disk. Returns whether there is a save to resume."""
        for write in self._writing:
            write.result()
        return bool(self._edition) and not self.failure

    def _write(self, file: Autosave, packed: Packed, edition: int) -> None:
        try:
            file.write(packed, edition)
            self.failure = ""
        except BadInput as error:
            self.failure = str(error)
            if not self._complained:
                self._complained = True
                self.complain(f"The run goes on, but is not being saved: {error}")
