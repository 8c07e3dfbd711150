"""A block of consecutive runs."""

from typing import Final

from tdtui.experiments.exam import NoExam
from tdtui.experiments.tallies import Tallies
from tdtui.generators import OwnGenerators
from tdtui.learning.catalog import Method
from tdtui.learning.loop import Run
from tdtui.settings import Settings
from tdtui.worlds.world import World


class Block(Run):
    recorder: Tallies
    exam: NoExam
    runs_wanted: int
    exam_steps: int
    takes_turns: Final[bool]  # so that an exam can have other global generators than learning

    def __init__(
        self,
        world: World,
        settings: Settings,
        method: Method,
        tallies: Tallies,
        exam: NoExam,
        runs: range,
    ) -> None:
        super().__init__(world, settings, method, tallies)
        self.first_seeds, self.exam = self.seeds.state, exam
        self.takes_turns = exam.is_set and world.model is None
        self.assign(tallies, runs)

    def assign(self, tallies: Tallies, runs: range) -> None:
        """Make ready for these runs. Each begins by forgetting, so a block can be used again."""
        self.recorder, self.runs_wanted = tallies, len(runs)
        self.steps = self.exam_steps = 0
        self.episodes = self.episodes_wanted = tallies.episodes  # so a run is to begin
        self.seeds.state = self.first_seeds
        self.seeds.skip(2 * runs.start)  # each run takes two
        self._generators = [OwnGenerators(self.settings.seed, n) for n in (runs.start, ~runs.start)]

    def advance(self, steps: int) -> None:
        """Both kinds of step count, so that an exam is as easy to interrupt as learning is."""
        stop = self.work_done() + steps
        while self.work_done() < stop:
            if self.exam.is_set and self.exam.episodes_left:
                self.sit_exam(stop - self.steps)
            elif self.recorder.runs < self.runs_wanted:
                self.learn_until(stop - self.exam_steps)
            else:
                return
            if self.takes_turns:
                return

    def learn_until(self, step: int) -> None:
        if self.episodes == self.episodes_wanted:
            self.begin_run()
        while self.episodes < self.episodes_wanted and self.steps < step:
            self.step()
        if self.episodes == self.episodes_wanted:
            self.recorder.note_run(self.agent)
            self.exam.begin(self.seeds)

    def sit_exam(self, until: int) -> None:
        while self.exam.episodes_left and self.exam_steps < until:
            self.exam.step(self.agent, self.recorder.exam)
            self.exam_steps += 1

    @property
    def generators(self) -> OwnGenerators:
        return self._generators[1 if self.exam.episodes_left else 0]

    def work_done(self) -> int:
        return self.steps + self.exam_steps

    @property
    def finished(self) -> bool:
        return self.recorder.runs == self.runs_wanted and not self.exam.episodes_left

    @property
    def episodes_done(self) -> int:
        learning = self.recorder.runs * self.episodes_wanted + self.episodes % self.episodes_wanted
        return learning + self.recorder.exam.episodes
