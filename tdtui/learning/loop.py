"""One agent in one world: the loop that every algorithm shares."""

from tdtui.compiler.fields import Compilable
from tdtui.learning.agent import Agent
from tdtui.learning.catalog import Method
from tdtui.learning.environment import Environment, Transition, environment_for
from tdtui.learning.parts.random import Random
from tdtui.learning.update import Update
from tdtui.settings import Settings
from tdtui.worlds.world import World

FOR_EVER = 2**62


class Recorder(Compilable):
    """Takes notes for a chart, the screen or a trace. It never changes what is learned."""

    def note_move(self, run: "Run", t: Transition) -> None:
        pass

    def note_update(self, run: "Run", t: Transition, update: Update) -> None:
        pass

    def note_episode(self, run: "Run", t: Transition) -> None:
        pass


class Run(Compilable):
    agent: Agent
    env: Environment
    recorder: Recorder
    seeds: Random
    max_steps: int  # in an episode
    episodes_wanted: int
    state: int
    steps: int  # in all
    episodes: int  # finished
    length: int  # of this episode so far
    total_reward: float  # likewise

    def __init__(
        self, world: World, settings: Settings, method: Method, recorder: Recorder
    ) -> None:
        self.world, self.settings, self.method = world, settings, method
        self.agent = method.agent(world, settings)
        self.env = environment_for(world)
        self.recorder = recorder
        self.seeds = Random(Random(settings.seed).bits())
        self.max_steps, self.episodes_wanted = settings.max_steps, FOR_EVER
        self.state = self.steps = self.episodes = self.length = 0
        self.total_reward = 0.0

    def begin_run(self) -> None:
        """Forget everything. The agent and the world each get their own random numbers."""
        self.agent.random.branch_from(self.seeds)
        self.env.seed(self.seeds)
        self.agent.begin_run()
        self.episodes = 0
        self.begin_episode()

    def begin_episode(self) -> None:
        self.agent.begin_episode(self.episodes + 1)
        self.state = self.env.reset()
        self.length = 0
        self.total_reward = 0.0

    def advance(self, steps: int) -> None:
        """This is the method that gets compiled. Training and the screen add ways to stop early."""
        for _ in range(steps):
            self.step()

    def work_done(self) -> int:
        return self.steps

    def step(self) -> None:
        """One pass through the book's "loop for each step of episode"."""
        s = self.state
        a = self.agent.choose(s)  # Sarsa chose it on the last step, so for Sarsa this is A ← A′
        t = self.take(a)  # a transition: it holds R and S′
        update = self.agent.learn(s, a, t.reward, t.next_state, t.terminated, t.truncated)
        self.recorder.note_update(self, t, update)
        if t.terminated or t.truncated:  # S′ is terminal, or the episode has run out of steps
            self.end_episode(t)

    def take(self, action: int) -> Transition:
        out_of_time = self.length + 1 >= self.max_steps
        t = self.env.step(self.state, action, out_of_time)
        self.state = t.next_state  # S ← S′
        self.steps += 1
        self.length += 1
        self.total_reward += t.reward
        self.recorder.note_move(self, t)
        return t

    def end_episode(self, t: Transition) -> None:
        self.agent.end_episode()
        self.recorder.note_episode(self, t)
        self.episodes += 1
        if self.episodes < self.episodes_wanted:
            self.begin_episode()
