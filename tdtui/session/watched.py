"""A run that remembers what the screen shows, and that the user can step into."""

import math
from typing import Any

import numpy as np

from tdtui.arrays import Floats, Ints
from tdtui.compiler.fields import capture, restore
from tdtui.learning.agent import Agent, Update
from tdtui.learning.environment import NONE, Transition
from tdtui.learning.policy import DRIVEN
from tdtui.learning.run import Run
from tdtui.session.records import RECENT, Move, Nudge, PerEpisode
from tdtui.session.stops import Stop
from tdtui.settings import Settings
from tdtui.worlds.world import World


class Watched(Run):
    checks_indices = True

    last: Move
    nudge: Nudge
    held: Move  # a driven move, whose update waits for the user's next action
    visits: Ints
    trail: Ints  # rings, by step
    outcomes: Ints
    errors: Floats
    returns: PerEpisode
    lengths: PerEpisode
    rewarded: bool  # has any reward not been 0?
    broken: bool  # the episode cannot go on, and the next step begins another
    stop: Stop

    def __init__(self, world: World, settings: Settings, algorithm: type[Agent]) -> None:
        super().__init__(world, settings, algorithm)
        self.last, self.nudge, self.held = Move(), Nudge(), Move()
        self.visits = np.zeros(world.states, np.int64)
        self.trail = np.zeros(RECENT, np.int64)
        self.outcomes = np.full(RECENT, NONE)
        self.errors = np.zeros(RECENT)
        self.returns, self.lengths = PerEpisode(), PerEpisode()
        self.rewarded = self.broken = False
        self.stop = Stop(world)

    def advance(self, steps: int) -> None:
        for _ in range(steps):
            self.step()
            if self.stop.armed and self.stop.reached(
                self.last, self.nudge, self.agent, self.state, self.episodes
            ):
                break

    def saw_move(self, t: Transition) -> None:
        self.visits[t.state] += 1
        self.trail[(self.steps - 1) & (RECENT - 1)] = t.state
        self.outcomes[(self.steps - 1) & (RECENT - 1)] = t.outcome
        self.rewarded |= t.reward != 0
        self.last.reason = self.agent.next_reason

    def saw_update(self, t: Transition, update: Update) -> None:
        self.last.keep(t)
        self.nudge.keep(update, self.agent.next_action, self.agent.epsilon)
        error = math.nan if update.entry == NONE else update.target - update.old
        self.errors[(self.steps - 1) & (RECENT - 1)] = error

    def saw_episode(self, t: Transition) -> None:
        self.returns.add(self.episodes - 1, self.total_reward)
        self.lengths.add(self.episodes - 1, float(self.length))
        self.begin_episode()

    def drive(self, action: int) -> None:
        """Take the user's action. It is also the A′ that the previous update was waiting for."""
        self.agent.make_room(2)
        self.agent.next_action, self.agent.next_reason = action, DRIVEN
        self.prepare()
        self.agent.next_action, self.agent.next_reason = action, DRIVEN
        reason = self.last.reason
        t = self.move()
        if self.agent.picks_ahead and not (t.terminated or t.truncated):
            self.held.keep(t)
            self.held.reason, self.last.reason = DRIVEN, reason
            self.errors[(self.steps - 1) % RECENT] = math.nan
        else:
            self.learn(t)

    def prepare(self) -> None:
        """Finish what the last step left open."""
        if t := self.held.transition():
            self.held, self.last.reason = Move(), DRIVEN
            self.agent.make_room(1)
            self.learn(t)
        if self.broken:
            self.restart_episode()
            self.broken = False

    def restart_episode(self) -> None:
        self.held = Move()
        self.agent.settle(self.state)
        self.agent.next_action = NONE
        self.begin_episode()

    @property
    def last_length(self) -> int:
        return int(self.lengths.recent[(self.episodes - 1) % RECENT])

    def choice(self) -> int:
        """The action that the next step will take. Looking changes nothing."""
        agent = self.agent
        if agent.next_action != NONE:
            return agent.next_action
        state = agent.random.state
        action, _ = agent.choose(self.state)
        agent.random.state = state
        return action

    def retune(self, changes: dict[str, Any], algorithm: type[Agent]) -> None:
        self.settings = self.settings.changed(changes)
        self.max_steps = self.settings.max_steps
        if algorithm is not type(self.agent):
            self.prepare()
            previous, self.agent = self.agent, algorithm(self.world, self.settings)
            previous.settle(self.state)
            self.agent.take_over(previous)
        self.agent.tune(self.settings)
        if "epsilon" in changes:
            self.agent.epsilon = self.settings.epsilon

    def captured(self) -> dict[str, Any]:
        self.agent.trim()
        return capture(self)

    def copy(self) -> "Watched":
        copy = Watched(self.world, self.settings, type(self.agent))
        restore(copy, self.captured())
        return copy
