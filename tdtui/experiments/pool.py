"""Carries out trainings on all cores, a block at a time."""

import os
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import nullcontext
from itertools import chain, zip_longest
from threading import Event
from time import perf_counter

from tdtui.accepting import Range
from tdtui.experiments.block import Block
from tdtui.experiments.training import Training
from tdtui.learning.engine import Engine, check_run, runs_others_code

JOBS = Range(1, 1024, whole=True)
TICK = 0.05  # seconds between reports of progress, and between looks for an interruption
WORTH_COMPILING = 0.3  # seconds: work that takes longer than this interpreted is compiled
LONG_JOB = 2  # seconds still to go
SMALL_JOB = 400_000  # episodes × pairs, up to which a job begins interpreted

Task = tuple[Training, Block]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def carry_out(
    trainings: Sequence[Training], jobs: int | None = None, preview: bool = False
) -> Generator[float, None, None]:
    """Yields the share of the work done, often. To cancel, close the generator.

    The trainings take turns. With `preview`, each has its first run before any is compiled.
    """
    return _Pool(trainings, JOBS.read("jobs", cores() if jobs is None else jobs)).work(preview)


class _Pool:
    def __init__(self, trainings: Sequence[Training], jobs: int) -> None:
        self.trainings = trainings
        self.engines = {training: Engine(training.block(range(0)), TICK) for training in trainings}
        self.episodes = sum(training.runs * training.episodes_a_run for training in trainings)
        largest = max(64 * (training.episodes + training.world.pairs) for training in trainings)
        self.jobs = min(jobs, max(2, 2**31 // largest))  # blocks in hand stay within a few GB
        self.stopped = Event()
        self.busy = dict.fromkeys(trainings, 0.0)
        self.seconds = 0.0
        self.spare: Task | None = None  # the last to finish

    def work(self, preview: bool) -> Generator[float, None, None]:
        tasks = self.tasks()
        largest = max(training.world.pairs for training in self.trainings)
        if preview or self.episodes * max(largest, 200) <= SMALL_JOB:
            tasks = yield from self.interpret(tasks)
        if self.progress([]) < 1:
            for training, engine in self.engines.items():
                if not runs_others_code(block := training.block(range(0))):
                    kernel = engine.compile(block)
                    while not wait([kernel], TICK).done:
                        yield self.progress([])
            yield from self.spread(tasks)
        for training, busy in self.busy.items():
            training.seconds = self.seconds * busy / sum(self.busy.values())

    def tasks(self) -> Iterator[Task]:
        for turn in zip_longest(*(training.shares() for training in self.trainings)):
            for training, runs in zip(self.trainings, turn, strict=True):
                if runs is None:
                    continue
                if self.spare and self.spare[0] is training:
                    task, self.spare = self.spare, None
                    task[1].assign(training.tallies(), runs)
                    yield task
                else:
                    yield training, training.block(runs)

    def interpret(self, tasks: Iterator[Task]) -> Generator[float, None, Iterator[Task]]:
        """Begin without the compiler, which small jobs never need. Returns what is left."""
        for training, block in tasks:
            while not block.finished:
                if self.seconds > WORTH_COMPILING:
                    return chain([(training, block)], tasks)
                self.seconds += self.burst(training, block)
                yield self.progress([block])
            training.absorb(block)
        return iter(())

    def spread(self, tasks: Iterator[Task]) -> Iterator[float]:
        started = perf_counter()
        in_hand: deque[tuple[Training, Block, Future[None] | None]] = deque()
        with ThreadPoolExecutor(self.jobs) as threads:
            try:
                while True:
                    while len(in_hand) < 4 * self.jobs and (task := next(tasks, None)):
                        is_ours = not runs_others_code(task[1])
                        future = threads.submit(self.finish, *task) if is_ours else None
                        in_hand.append((*task, future))
                    if not in_hand:
                        break
                    training, block, future = in_hand[0]
                    if future is None:  # other people's code runs here, where Ctrl+C reaches it
                        self.burst(training, block)
                        self.compile_if_long(training, block, perf_counter() - started)
                    elif wait([future], TICK).done:
                        future.result()
                    if block.finished and (future is None or future.done()):
                        training.absorb(in_hand.popleft()[1])
                        self.spare = training, block
                    yield self.progress([block for _, block, _ in in_hand])
            finally:
                self.stopped.set()
        self.seconds += perf_counter() - started

    def compile_if_long(self, training: Training, block: Block, seconds: float) -> None:
        """With other people's code in the loop the gain is smaller, so nothing waits for it."""
        share = self.progress([block])
        if seconds > WORTH_COMPILING and seconds * (1 - share) > LONG_JOB * share:
            self.engines[training].compile(block)

    def finish(self, training: Training, block: Block) -> None:
        while not (block.finished or self.stopped.is_set()):
            self.burst(training, block)

    def burst(self, training: Training, block: Block) -> float:
        started = perf_counter()
        with block.generators if runs_others_code(block) else nullcontext():
            self.engines[training].advance(block, block.recorder.most_steps)
        block.recorder.flush(block)
        check_run(block)  # lost values make endless episodes, so do not wait for the end
        seconds = perf_counter() - started
        self.busy[training] += seconds
        return seconds

    def progress(self, in_hand: list[Block]) -> float:
        done = sum(training.total.runs * training.episodes_a_run for training in self.trainings)
        done += sum(block.episodes_done for block in in_hand)
        return min(1.0, done / self.episodes)
