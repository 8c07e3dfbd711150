"""Exact answers for the screen, worked out in the background."""

from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, Future
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from tdtui.background import in_background
from tdtui.errors import BadInput
from tdtui.learning.agent import Agent
from tdtui.worlds.world import World

if TYPE_CHECKING:
    from tdtui.learning.exact import Answer

KEPT = 12
QUICK_STATES = 20_000  # a larger world is solved only when the user asks


class Truth(NamedTuple):
    answer: "Answer | None" = None  # the optimum or, when predicting, the policy's own values
    aim: "Answer | None" = None  # the best ε-greedy policy, for an algorithm that aims at it
    aim_epsilon: float = 0.0
    excuse: str = ""  # why there is no answer


class Oracle:
    """Never waits: it gives what it has, and calls `on_news` when it has more."""

    def __init__(self) -> None:
        self.on_news: Callable[[], None] = lambda: None
        self._known: dict[Hashable, Future[Answer]] = {}
        self._asked: set[Hashable] = set()
        self._wanted: set[Hashable] = set()

    def truth(self, world: World, gamma: float, agent: Agent | None = None) -> Truth:
        epsilon = 0.0
        if agent and agent.on_policy:
            epsilon = float(f"{agent.epsilon:.2g}")  # a decaying ε must not ask anew each episode
        try:
            if agent and agent.predicts:
                answer = self._policy_values(agent)
            else:
                answer = self.optimum(world, gamma)
        except BadInput as error:
            return Truth(excuse=f"No exact answer: {error}.")
        if answer is None:
            return Truth(excuse="Working out the exact answer… Press t to cancel.")
        try:
            return Truth(answer, self.optimum(world, gamma, epsilon) if epsilon else None, epsilon)
        except BadInput:
            return Truth(answer)

    def optimum(self, world: World, gamma: float, epsilon: float = 0.0) -> "Answer | None":
        key = world, gamma, epsilon

        def solve() -> "Answer":
            from tdtui.learning import exact

            return exact.solve(world, gamma, epsilon, cancelled=lambda: key not in self._wanted)

        return self._ask(key, solve)

    def best_return(self, world: World) -> float | None:
        if world.model is None or world.states > QUICK_STATES:
            return None
        try:
            answer = self.optimum(world, 1.0)
        except BadInput:
            return None
        return answer.start_value if answer else None

    def cancel_others(self) -> None:
        """Give up the work that nobody has asked for since the last call."""
        self._wanted, self._asked = self._asked, set()

    def _policy_values(self, agent: Agent) -> "Answer | None":
        world, gamma, policy = agent.world, agent.gamma, agent.policy.values

        def evaluate() -> "Answer":
            from tdtui.learning import exact

            return exact.evaluate(world, policy, gamma)

        return self._ask((world, gamma, "policy", crc32(policy.data)), evaluate)

    def _ask(self, key: Hashable, work: Callable[[], "Answer"]) -> "Answer | None":
        self._asked.add(key)
        self._wanted.add(key)
        future = self._known.pop(key, None)
        if future is None:
            if not all(each.done() for each in self._known.values()):
                return None  # one at a time: the news of that one brings this question back
            future = in_background(work)
            future.add_done_callback(lambda _: self.on_news())
        if future.done() and isinstance(future.exception(), CancelledError):
            return self._ask(key, work)
        self._known = dict([*self._known.items(), (key, future)][-KEPT:])
        return future.result() if future.done() else None
