"""Episodes after a run, with no exploring and no learning. They have their own random numbers."""

from typing import ClassVar

from tdtui.compiler.fields import Compilable
from tdtui.experiments.tallies import ExamResults
from tdtui.learning.agent import Agent
from tdtui.learning.environment import Environment, environment_for
from tdtui.learning.parts.random import Random, scramble
from tdtui.settings import Settings
from tdtui.worlds.world import World

LONGEST = 10_000  # steps of an episode, where nothing else limits them


class NoExam(Compilable):
    is_set: ClassVar[bool] = False

    episodes_left: int = 0

    def begin(self, seeds: Random) -> None:
        pass

    def step(self, agent: Agent, results: ExamResults) -> None:
        pass


class Exam(NoExam):
    is_set = True

    env: Environment
    random: Random
    episodes: int
    max_steps: int
    state: int
    length: int
    total_reward: float

    def __init__(self, world: World, settings: Settings, episodes: int) -> None:
        self.env, self.random = environment_for(world), Random()
        self.episodes = episodes
        self.max_steps = LONGEST if settings.max_steps == Settings.max_steps else settings.max_steps
        self.state, self.length, self.total_reward = 0, 0, 0.0

    def begin(self, seeds: Random) -> None:
        """It draws nothing from `seeds`, so the runs that follow are as they would have been."""
        self.random.state = scramble(seeds.state)  # type: ignore[assignment]
        self.random.branch_from(self.random)
        self.env.seed(self.random)
        self.episodes_left = self.episodes

    def step(self, agent: Agent, results: ExamResults) -> None:
        if self.length == 0:
            self.state = self.env.reset()
        self.length += 1
        action = agent.best_action(self.state, self.random)
        t = self.env.step(self.state, action, self.length >= self.max_steps)
        self.state = t.next_state
        self.total_reward += t.reward
        if t.terminated or t.truncated:
            results.add(self.total_reward, self.length, t.truncated)
            self.length, self.total_reward = 0, 0.0
            self.episodes_left -= 1
