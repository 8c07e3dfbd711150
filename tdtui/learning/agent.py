"""What all the algorithms share. Each file in `algorithms/` adds only its own idea."""

from typing import ClassVar, Final, NamedTuple

import numpy as np

from tdtui.arrays import Bools, Floats, per_row
from tdtui.compiler.fields import Compilable
from tdtui.learning.chance import Random
from tdtui.learning.environment import NONE, Transition
from tdtui.learning.policy import FIXED_POLICY, GREEDY, chances, epsilon_greedy, largest
from tdtui.learning.table import Table
from tdtui.settings import Settings
from tdtui.worlds.world import World


class Update(NamedTuple):
    """One estimate moved toward a target."""

    entry: int  # its place in `estimates()`, or NONE if the step updated nothing
    old: float
    target: float
    new: float
    next_value: float  # the estimate that the target leans on

    @property
    def error(self) -> float:
        """δ, the TD error."""
        return self.target - self.old


class Agent(Compilable):
    name: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str]
    target_formula: ClassVar[str]
    update_formula: ClassVar[str] = "{0} ← {0} + α·[target − {0}]"
    predicts: ClassVar[bool] = False
    one_step: ClassVar[bool] = True  # each step makes exactly one update, of the pair just taken
    picks_ahead: ClassVar[bool] = False  # A′ is chosen before the update
    on_policy: ClassVar[bool] = False  # it learns the values of the ε-greedy policy itself
    merges: ClassVar[bool] = False  # switching away merges its tables for good
    can_diverge: ClassVar[bool] = False  # an update can overshoot its target
    compiles: ClassVar[bool] = True
    uses: ClassVar[tuple[str, ...]] = ()  # settings that only this family reads

    Q: Table
    V: Floats
    policy: Table  # π(a | s), frozen, for prediction
    live: Final[Bools]
    random: Random
    alpha: float
    gamma: float
    epsilon: float
    epsilon_decay: float
    epsilon_min: float
    q0: float
    random_q0: bool
    next_action: int  # chosen and not yet taken, or NONE
    next_reason: int

    def __init__(self, world: World, settings: Settings) -> None:
        self.world = world
        self.Q = Table(world)
        self.V = np.zeros(world.states)
        self.policy = Table(world)
        self.live = world.live
        self.random = Random()
        self.epsilon = settings.epsilon
        self.next_action = NONE
        self.next_reason = GREEDY
        self.tune(settings)

    def tune(self, settings: Settings) -> None:
        """Take up new settings, apart from ε, which may have decayed."""
        self.alpha = settings.alpha
        self.gamma = settings.gamma
        self.epsilon_decay = settings.epsilon_decay
        self.epsilon_min = settings.epsilon_min
        self.random_q0 = settings.q0 == "random"
        self.q0 = 0.0 if settings.q0 == "random" else settings.q0

    # Learning

    def learn(self, t: Transition) -> Update:
        """The one-step TD update. A terminal state is worth 0, whatever its row holds."""
        next_value = 0.0 if t.terminated else self.next_value(t.next_state)
        target = t.reward + self.gamma * next_value
        return self.move_toward(self.entry(t.state, t.action), target, next_value)

    def next_value(self, state: int) -> float:
        """What S′ is taken to be worth. This is where the one-step rules differ."""
        raise NotImplementedError

    def move_toward(self, entry: int, target: float, next_value: float) -> Update:
        estimates = self.estimates()
        old = estimates[entry]
        new = old + self.alpha * (target - old)
        estimates[entry] = new
        return Update(entry, old, target, new, next_value)

    def estimates(self) -> Floats:
        """The flat array that an update goes into."""
        return self.learned()

    def learned(self) -> Floats:
        """What the algorithm is for: Q, or V when predicting."""
        return self.Q.values

    def entry(self, state: int, action: int) -> int:
        return self.Q.pair(state, action)

    def value(self, state: int) -> float:
        return largest(self.Q[state])

    # Acting

    def choose(self, state: int) -> tuple[int, int]:
        """An action, and the reason for it."""
        return epsilon_greedy(self.Q[state], self.epsilon, self.random)

    def commit(self, state: int) -> int:
        """The action that will be taken next, chosen now if it has not been."""
        if self.next_action == NONE:
            self.next_action, self.next_reason = self.choose(state)
        return self.next_action

    def act(self, state: int) -> int:
        action = self.commit(state)
        self.next_action = NONE
        return action

    # Beginnings and ends

    def first_value(self, state: int) -> float:
        if not self.live[state]:
            return 0.0
        return self.random.uniform() if self.random_q0 else self.q0

    def fill(self, table: Table) -> None:
        for state in range(len(self.live)):
            row = table[state]
            for action in range(len(row)):
                row[action] = self.first_value(state)

    def begin_run(self) -> None:
        """Forget everything."""
        self.fill(self.Q)

    def end_episode(self) -> None:
        self.next_action = NONE
        if self.epsilon_decay < 1 or self.epsilon < self.epsilon_min:
            self.epsilon = max(self.epsilon_min, self.epsilon * self.epsilon_decay)

    def step_cost(self, max_steps: int) -> int:
        """At worst, as a multiple of a one-step rule's."""
        return 1

    def make_room(self, steps: int) -> None:
        """Prepare for this many more steps of one episode: compiled code cannot allocate."""

    def trim(self) -> None:
        """Give back the room that is not in use."""

    # Switching algorithm

    def settle(self, state: int) -> None:
        """Make any pending updates, as if the episode were cut short in `state`."""

    def take_over(self, other: "Agent") -> None:
        """Carry on from what another algorithm has learned."""
        self.Q, self.V, self.policy, self.random = other.Q, other.V, other.policy, other.random
        self.epsilon = other.epsilon
        self.next_action, self.next_reason = other.next_action, other.next_reason

    # For the screen

    def state_of(self, entry: int) -> int:
        return int(self.world.state_of_pair[entry])

    def tables(self) -> dict[str, Floats]:
        """The action values, by the names that the book gives them."""
        return {"Q": self.Q.values}

    def terms(self) -> tuple[int, float]:
        """Of the last update: how many rewards its target held, and the trace that scaled it."""
        return 1, 1.0

    def reach(self) -> dict[int, float]:
        """States that learning touches beyond the last one, each with a weight up to 1."""
        return {}

    def remark(self) -> str:
        """What the last step did that the formula does not show."""
        return ""


class Predictor(Agent):
    """Learns V for a fixed policy, and leaves Q as it is."""

    predicts = True

    def __init__(self, world: World, settings: Settings) -> None:
        super().__init__(world, settings)
        self.policy.values = chances(self.Q.values, world.first, epsilon=1.0)

    def learned(self) -> Floats:
        return self.V

    def entry(self, state: int, action: int) -> int:
        return state

    def value(self, state: int) -> float:
        return float(self.V[state])

    def choose(self, state: int) -> tuple[int, int]:
        pi = self.policy[state]
        action = 0
        if len(pi) > 1:
            u = self.random.uniform()
            for a in range(len(pi) - 1):  # count the actions whose chances u reaches past
                u -= pi[a]
                action += int(u >= 0)
        return action, FIXED_POLICY

    def begin_run(self) -> None:
        self.fill(self.Q)
        for state in range(len(self.V)):
            self.V[state] = self.first_value(state)

    def take_over(self, other: Agent) -> None:
        super().take_over(other)
        if other.predicts:
            return
        frozen = chances(self.Q.values, self.world.first, self.epsilon)
        if not np.array_equal(frozen, self.policy.values):
            self.policy.values = frozen
            self.V = per_row(np.add, frozen * self.Q.values, self.world.first)

    def state_of(self, entry: int) -> int:
        return entry

    def tables(self) -> dict[str, Floats]:
        return {}
