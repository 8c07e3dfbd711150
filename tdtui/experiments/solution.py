"""A world's exact values: those of the best policy, or of a given one."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple

from tdtui.accepting import NOT_GIVEN
from tdtui.arrays import Floats
from tdtui.background import Report
from tdtui.errors import BadInput
from tdtui.experiments.learned import Learned, Named
from tdtui.planning.given_policy import chances_of, evenly_random
from tdtui.settings import Settings
from tdtui.worlds.world import World

if TYPE_CHECKING:
    from tdtui.planning.bellman import Answer


class StepLimit(NamedTuple):
    """What the world's own limit on an episode's steps leaves of the start's value."""

    max_steps: int
    start_value: float


@dataclass(frozen=True, eq=False)
class Solution(Named):
    """What `tdtui.solve` returns."""

    world: World
    gamma: float
    epsilon: float
    max_steps: int | None
    answer: "Answer"
    step_limit: StepLimit | None  # where the world has one that changes the answer
    given: str | None  # the name of the policy that it is about, if not the best one

    @property
    def start_value(self) -> float:
        return self.answer.start_value

    @property
    def v(self) -> Floats:
        return self.answer.v

    @cached_property
    def q(self) -> Floats:
        """`q[state, action]`"""
        return self.world.matrix(self.answer.q)

    @cached_property
    def policy(self) -> list[list[int]]:
        """All the best actions of each state, or all that a given policy takes."""
        chosen = self.world.split(self.answer.earning if self.given else self.answer.best)
        return list(map(list, map(compress, self.world.split(self.world.columns), chosen)))

    @cached_property
    def best_action(self) -> list[int | None]:
        """One for each state, which together really earn `v`. None where the agent never acts."""
        actions = self.world.columns.take(self.answer.route, mode="clip").tolist()
        return [a if live else None for a, live in zip(actions, self.world.live, strict=True)]

    def table(self) -> Learned:
        title = f"the policy {self.given}" if self.given else "the optimum"
        if self.epsilon:
            title = title if self.given else "the best ε-greedy policy"
            title += f", ε {self.epsilon:g}"
        title += f", γ {self.gamma:g}"
        for name, value in self.world.options.items():
            title += f", {name.replace('_', ' ')} {value}"
        if self.max_steps:
            title += f", within {self.max_steps:,} steps"
        return Learned(self.world, "", title, self.v, self.answer.q, self.answer.earning)

    def as_json(self) -> dict[str, Any]:
        return {
            "world": self.world.name,
            "gamma": self.gamma,
            "epsilon": self.epsilon,
            "max_steps": self.max_steps,
            "given": self.given,
            **self.world.options,
            "start_value": self.start_value,
            "step_limit": self.step_limit and self.step_limit._asdict(),
            "v": self.v,
            "q": self.world.split(self.answer.q),
            "policy": self.policy,
            "best_action": self.best_action,
            **self.world.labels(),
        }


def solution_of(world: World, settings: Settings, limited: bool, report: Report) -> Solution:
    """If `limited`, it is about the first `settings.max_steps` steps alone."""
    from tdtui.planning import exact  # SciPy would slow `import tdtui`
    from tdtui.planning.bellman import Bellman
    from tdtui.planning.traps import Unbounded

    if isinstance(settings.epsilon, str):
        raise BadInput("exact values are for one ε, so it cannot be a formula here")
    gamma, epsilon, limit = settings.gamma, settings.epsilon, settings.max_steps
    pi, name = None, None
    if settings.policy != NOT_GIVEN:
        pi, name = chances_of(settings.policy, world, gamma), str(settings.policy)
        pi = (1 - epsilon) * pi + epsilon * evenly_random(world)

    def within_the_limit() -> "Answer":
        if pi is None:
            return exact.solve_within(world, limit, gamma, epsilon, report)
        return exact.values_within(Bellman(world, gamma, report=report), pi, limit)

    if limited:
        return Solution(world, gamma, epsilon, limit, within_the_limit(), None, name)
    try:
        if pi is None:
            answer = exact.solve(world, gamma, epsilon, report)
        else:
            answer = exact.evaluate(world, pi, gamma, report)
    except Unbounded as error:
        under = f"under the policy {name}, " if name else ""
        raise BadInput(f"{under}{error}, or limit the steps with --max-steps") from None
    step_limit = None
    if "max_steps" in world.defaults:
        if pi is None:
            within = exact.start_value_within(world, limit, gamma, epsilon, answer, report)
        else:
            within = within_the_limit().start_value
        if not math.isclose(within, answer.start_value, rel_tol=1e-7, abs_tol=1e-12):
            step_limit = StepLimit(limit, within)
    return Solution(world, gamma, epsilon, None, answer, step_limit, name)
