"""α from a formula, such as 1/n, which makes each estimate the mean of its targets."""

from tdtui.learning.parts.schedule import Schedule
from tdtui.learning.parts.step_sizes import StepSize
from tdtui.settings import Settings


class Scheduled(StepSize):
    counts = True

    schedule: Schedule
    k: float = 1.0

    @staticmethod
    def is_wanted(settings: Settings) -> bool:
        return "alpha" in settings.formulas()

    def tune(self, settings: Settings) -> None:
        self.schedule = Schedule("alpha", str(settings.alpha))

    def begin_episode(self, k: int) -> None:
        self.k = float(k)

    def alpha(self, n: float) -> float:
        return self.schedule.at(n, self.k)

    def check(self) -> None:
        self.schedule.check()
