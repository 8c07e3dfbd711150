"""The learner's program, with its real rewards, going only as far as it is asked to."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from threading import Semaphore, Thread
from typing import Any

from tdtui.checker.checking import examine
from tdtui.checker.examining import Examined
from tdtui.checker.launching import events_in, launched
from tdtui.checker.live.moments import Moment, Moments
from tdtui.checker.reading import Reading, followed
from tdtui.checker.record import Error, Gap, Record, Store
from tdtui.checker.situations import Layout
from tdtui.checker.source import Source
from tdtui.checker.verdict import Verdict
from tdtui.errors import BadInput

AHEAD = 500  # events that are read before they are needed
KEPT_LINES, LONGEST_LINE = 200, 500  # of its output
ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


class Running:
    def __init__(
        self, source: Source, verdict: Verdict, readings: list[Reading], lines: Iterable[bytes]
    ) -> None:
        self.source, self.verdict, self.readings = source, verdict, readings
        self.model: list[Any] | None = None  # its world's P, which may not be true
        self.ending = ""  # why there will be no more events
        self.error: Error | None = None  # the latest since its first step
        self.output = [""]  # as of the step that is shown
        self._record, self._moments = Record(), Moments(readings)
        self._shown = 0  # steps
        self._printed: deque[tuple[int, str]] = deque(maxlen=20 * KEPT_LINES)  # after which step
        self._events: SimpleQueue[list[Any] | None] = SimpleQueue()
        self._room = Semaphore(AHEAD)
        Thread(target=self._read, args=[lines], daemon=True).start()

    @property
    def is_over(self) -> bool:
        return bool(self.ending) and not self._moments.ready

    def peek(self, seconds: float) -> Moment | None:
        """Its next step, unless it keeps us waiting for so long."""
        with suppress(Empty):
            for _ in range(10 * AHEAD):  # it may print for ever
                if self._moments.ready or self.ending:
                    break
                self._hear(self._events.get(timeout=seconds))
                self._room.release()
        self.show_output_through(self._shown)
        return self._moments.ready[0] if self._moments.ready else None

    def take(self, seconds: float) -> Moment | None:
        return self._moments.ready.popleft() if self.peek(seconds) else None

    def _read(self, lines: Iterable[bytes]) -> None:
        with suppress(OSError, ValueError):  # we have ended it
            for event in events_in(lines):
                self._events.put(event)
                self._room.acquire()
        self._events.put(None)

    def _hear(self, sent: list[Any] | None) -> None:
        match sent:
            case ["output", text]:
                self._printed.append((self._moments.begun, text))
            case ["model", model]:
                self.model = model
            case ["table", table]:
                self._moments.sent_table = table
            case ["part", _]:
                self._moments.may_change_learner = True
            case ["error", facts]:
                self._note(Error(**facts))
            case ["end", _]:
                self._end("The program has ended.")
            case None:
                self._end("The program's process ended abruptly.")
            case _:
                event = self._record.add(sent)
                if event is not None and not isinstance(event, Gap):
                    self._moments.add(event)

    def _note(self, error: Error) -> None:
        """A broken cell is passed over, but not an error in the middle of learning."""
        if self._moments.begun and error.kind != "SystemExit":
            self.error = error
        if self.error and (error.was_learning or not self.readings[0].situations):
            self._end("")
        elif self._moments.begun or not error.called:  # or it is a first guess at how to call it
            self._printed.append((self._moments.begun, f"\n{self._spell(error)}\n"))

    def _end(self, words: str) -> None:
        self._moments.end()
        self.ending = f"The program raised {self._spell(self.error)}" if self.error else words

    def _spell(self, error: Error) -> str:
        place = self.source.place(error.file, error.line)
        where = f" at {place}" if place else ""
        return f"{error.kind}{where}: {error.message}".removesuffix(": ")

    def show_output_through(self, step: int) -> None:
        self._shown = step
        while self._printed and self._printed[0][0] <= step:
            text = ESCAPES.sub("", self.output.pop() + self._printed.popleft()[1])
            self.output += [_as_overwritten(line) for line in text.split("\n")]
            del self.output[:-KEPT_LINES]


def _as_overwritten(line: str) -> str:
    """After a carriage return, as a progress line has, only the latest text shows."""
    return line[line.rstrip("\r").rfind("\r") + 1 :][-LONGEST_LINE:]


@contextmanager
def running(source: Source, algo: str | None, python: str | None, seed: int) -> Iterator[Running]:
    """It is checked first, which shows how to read it. Leaving the block ends it."""
    examined = examine(source, algo, python)
    readings = _readings(examined, source)
    sites = [site for reading in readings for site in reading.layout.sites]
    with launched(source, python, manner="live", seed=seed, sites=sites) as process:
        assert process.stdout
        yield Running(source, examined.verdict, readings, process.stdout)


def _readings(examined: Examined, source: Source) -> list[Reading]:
    record, verdict = examined.record, examined.verdict
    if record.targets is not None:
        raise BadInput(
            f"{source.path.name} has a `target` function and no loop, so watch it with: "
            f"tdtui cliff --algo {source.path.name}"
        )
    if examined.readings:
        return examined.readings
    for part in record.parts:  # it stopped too soon for its updates to stand out
        stores = [each for each in part.events if isinstance(each, Store) and len(each.notes) > 3]
        layout = Layout(frozenset(each.site for each in stores[:1]))
        layout = layout._replace(predicts=any(not each.state for each in stores[:1]))
        reading = followed(record, part, source, layout)
        if reading.has_steps:
            return [reading]
    why = verdict.reason or verdict.findings[0].as_json()["message"]
    raise BadInput(f"there is no step of {source.path.name} to show. {why}")
