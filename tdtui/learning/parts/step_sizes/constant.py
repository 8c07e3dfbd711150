"""The same α for every update, as in chapter 6."""

from tdtui.learning.parts.step_sizes import StepSize
from tdtui.settings import Settings


class Constant(StepSize):
    usual = True

    size: float

    def tune(self, settings: Settings) -> None:
        self.size = float(settings.alpha)

    def alpha(self, n: float) -> float:
        return self.size
