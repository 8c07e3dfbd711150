"""What came of many runs of one algorithm with one set of settings."""

from dataclasses import dataclass
from typing import Any

from tdtui.arrays import Floats
from tdtui.experiments.learned import Learned, Named
from tdtui.learning.catalog import Method
from tdtui.planning.given_policy import chances_of
from tdtui.settings import Settings
from tdtui.worlds.world import World


@dataclass(frozen=True, eq=False)
class Result(Named):
    """What `tdtui.train` returns. Curves have one entry an episode, averaged over the runs."""

    world: World
    settings: Settings
    runs: int
    episodes: int
    steps: int
    seconds: float
    truncated: int
    mean: dict[str, Floats]
    ci95: dict[str, Floats | None]  # half-widths; None for a single run
    learned: Floats
    method: Method
    greedy: dict[str, float] | None  # how the episodes of `evaluate` went
    overall: dict[str, tuple[float, float]]  # each measure's mean over all episodes, and its ci95

    @property
    def q(self) -> Floats | None:
        """The final `q[state, action]`, averaged over the runs. None after prediction."""
        return None if self.method.predicts else self.world.matrix(self.learned)

    @property
    def v(self) -> Floats:
        """The final V after prediction, else the largest of each state's action values."""
        return self.learned if self.q is None else self.q.max(axis=1)

    def late_mean(self, measure: str) -> float:
        """Over the last tenth of the episodes."""
        return float(self.mean[measure][-self.late_episodes :].mean())

    @property
    def late_episodes(self) -> int:
        return max(1, self.episodes // 10)

    def table(self) -> Learned:
        """The final values, with the policy that they suggest or were learned for."""
        world, settings, title = self.world, self.settings, self.method.title
        if self.runs > 1:
            title += f", mean of {self.runs:,} runs"
        if self.method.predicts:
            likeliest = world.is_largest(chances_of(settings.policy, world, settings.gamma))
            return Learned(world, settings.algo, title, self.learned, None, likeliest)
        return Learned.from_q(world, settings.algo, title, self.learned)

    def as_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {
            "world": self.world.name,
            "algo": self.settings.algo,
            "settings": self.settings.as_shown() | dict(self.world.options),
            "runs": self.runs,
            "episodes": self.episodes,
            "steps": self.steps,
            "seconds": self.seconds,
            "truncated": self.truncated,
            "mean": self.mean,
            "ci95": self.ci95,
            **self.world.labels(),
        }
        if self.greedy:
            data["greedy"] = self.greedy
        if self.runs == 1 and self.method.predicts:
            data["v"] = self.learned
        elif self.runs == 1:
            data["q"] = self.world.split(self.learned)
        return data
