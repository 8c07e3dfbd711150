"""One agent in one world: the loop that every algorithm shares."""

import numpy as np

from tdtui.compiler.fields import Compilable
from tdtui.errors import BadInput
from tdtui.learning.agent import Agent, Update
from tdtui.learning.algorithms import find_algorithm
from tdtui.learning.chance import Random
from tdtui.learning.environment import Environment, Sampler, Transition
from tdtui.learning.stepper import Stepper
from tdtui.settings import Settings, draw_seed
from tdtui.worlds.world import World


def settings_for(world: World, **given: object) -> Settings:
    """The usual settings, then the world's own, then the user's."""
    settings = Settings(seed=draw_seed()).changed(world.defaults).changed(given)
    return settings.changed({"algo": find_algorithm(settings.algo).name})


def environment_for(world: World) -> Environment:
    return Sampler(world, world.model) if world.model else Stepper(world)


class Run(Compilable):
    """A subclass keeps whatever records it needs, through the three `saw_` methods."""

    agent: Agent
    env: Environment
    seeds: Random  # each run takes two: one for the agent and one for the world
    first_epsilon: float
    max_steps: int
    state: int
    steps: int  # in all
    episodes: int  # finished
    length: int  # of this episode so far
    total_reward: float  # likewise

    def __init__(self, world: World, settings: Settings, algorithm: type[Agent]) -> None:
        self.world = world
        self.settings = settings
        self.agent = algorithm(world, settings)
        self.env = environment_for(world)
        self.seeds = Random(Random(settings.seed).bits())
        self.first_epsilon = settings.epsilon
        self.max_steps = settings.max_steps
        self.state = self.steps = self.episodes = self.length = 0
        self.total_reward = 0.0

    def begin_run(self) -> None:
        self.agent.random.branch_from(self.seeds)
        self.env.seed(self.seeds)
        self.agent.epsilon = self.first_epsilon
        self.agent.begin_run()
        self.episodes = 0
        self.begin_episode()

    def begin_episode(self) -> None:
        self.state = self.env.reset()
        self.length = 0
        self.total_reward = 0.0

    def step(self) -> None:
        self.learn(self.move())

    def move(self) -> Transition:
        """Take A, and observe R and S′."""
        action = self.agent.act(self.state)
        t = self.env.step(self.state, action, self.length + 1 >= self.max_steps)
        self.state = t.next_state
        self.steps += 1
        self.length += 1
        self.total_reward += t.reward
        self.saw_move(t)
        return t

    def learn(self, t: Transition) -> None:
        self.saw_update(t, self.agent.learn(t))
        if t.terminated or t.truncated:
            self.agent.end_episode()
            self.episodes += 1
            self.saw_episode(t)

    def saw_move(self, t: Transition) -> None:
        pass

    def saw_update(self, t: Transition, update: Update) -> None:
        pass

    def saw_episode(self, t: Transition) -> None:
        """Note how the episode went, and begin the next."""
        self.begin_episode()

    def advance(self, steps: int) -> None:
        """Take up to this many steps. This is the method that gets compiled."""
        raise NotImplementedError

    @property
    def compiles(self) -> bool:
        return self.agent.compiles and isinstance(self.env, Sampler)

    def check_finite(self) -> None:
        if self.agent.can_diverge and not np.isfinite(self.agent.estimates()).all():
            raise BadInput(
                f"the values of {self.agent.title} have grown without bound; "
                "lower α or λ, or use replacing traces"
            )
