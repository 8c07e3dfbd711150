"""Exact answers for the screen, worked out in the background."""

from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, Future
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar
from zlib import crc32

from tdtui.arrays import Bools, Floats
from tdtui.background import Report, in_background
from tdtui.errors import BadInput
from tdtui.session.view.greedy import GreedyScores
from tdtui.settings import Settings
from tdtui.worlds.world import QUICK_STATES, World

if TYPE_CHECKING:
    from tdtui.planning.bellman import Answer

KEPT = 12  # answers

T = TypeVar("T")


class Truth(NamedTuple):
    answer: "Answer | None" = None  # the optimum or, when predicting, the policy's own values
    aim: "Answer | None" = None  # the best ε-greedy policy, for an algorithm that aims at it
    aim_epsilon: float = 0.0
    excuse: str = ""  # why there is no answer
    reached: Bools | None = None  # by the policy that acts; the other states are never learned


class Oracle:
    """Never waits: it gives what it has, and calls `on_news` when it has more."""

    def __init__(self) -> None:
        self.on_news: Callable[[], None] = lambda: None
        self.greedy = GreedyScores(lambda: self.on_news())
        self._known: dict[tuple[World, Hashable], Future[Any]] = {}
        self._asked: set[Hashable] = set()
        self._wanted: set[Hashable] = set()

    def truth(
        self, world: World, gamma: float, pi: Floats | None = None, aim_epsilon: float = 0.0
    ) -> Truth:
        """The values of the policy `pi` or, with none, the optimum."""
        epsilon = float(f"{aim_epsilon:.2g}")  # a decaying ε must not ask anew each episode
        try:
            answer = self.optimum(world, gamma) if pi is None else self.evaluate(world, gamma, pi)
        except BadInput as error:
            return Truth(excuse=f"No exact answer: {error}.")
        if answer is None:
            return Truth(excuse="Working out the exact answer… Press {key:truth} to cancel.")
        try:
            return Truth(answer, self.optimum(world, gamma, epsilon) if epsilon else None, epsilon)
        except BadInput:
            return Truth(answer)

    def optimum(self, world: World, gamma: float, epsilon: float = 0.0) -> "Answer | None":
        def solve(report: Report) -> "Answer":
            from tdtui.planning import exact

            return exact.solve(world, gamma, epsilon, report)

        return self._ask(world, ("optimum", gamma, epsilon), solve)

    def evaluate(self, world: World, gamma: float, pi: Floats) -> "Answer | None":
        def evaluate(report: Report) -> "Answer":
            from tdtui.planning import exact

            return exact.evaluate(world, pi, gamma, report)

        return self._ask(world, ("policy", gamma, crc32(pi.data)), evaluate)

    def reached(self, world: World, acting: Floats) -> Bools | None:
        if acting.all():
            return world.live
        question = "reached", crc32(acting.data)
        return self._ask(world, question, lambda _: world.reached_by(acting > 0))

    def best_return(self, world: World, max_steps: int) -> float | None:
        """The highest expected sum of rewards in an episode that is cut at `max_steps`."""

        def solve(report: Report) -> float:
            from tdtui.planning import exact

            answer = exact.solve(world, 1.0, report=report)
            if max_steps >= Settings.max_steps:
                return answer.start_value
            return exact.start_value_within(world, max_steps, 1.0, 0.0, answer, report)

        if world.model is None or world.states > QUICK_STATES:
            return None
        try:
            return self._ask(world, ("best return", max_steps), solve)
        except BadInput:
            return None

    def cancel_others(self) -> None:
        """Give up the work that nobody has asked for since the last call."""
        self._wanted, self._asked = self._asked, set()

    def _ask(self, world: World, question: Hashable, work: Callable[[Report], T]) -> T | None:
        key = world, question
        self._asked.add(key)
        self._wanted.add(key)

        def stop_unless_wanted(_doing: str) -> None:
            if key not in self._wanted:
                raise CancelledError

        future = self._known.pop(key, None)
        if future is None:
            if not all(each.done() for each in self._known.values()):
                return None  # one at a time: the news of that one brings this question back
            self._known = {
                k: known for k, known in self._known.items() if k[0].definition == world.definition
            }
            future = in_background(lambda: work(stop_unless_wanted))
            future.add_done_callback(lambda _: self.on_news())
        if future.done() and isinstance(future.exception(), CancelledError):
            return self._ask(world, question, work)
        self._known = dict([*self._known.items(), (key, future)][-KEPT:])
        result: T | None = future.result() if future.done() else None
        return result
