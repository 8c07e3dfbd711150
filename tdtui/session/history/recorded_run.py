"""A run that remembers what the screen shows, and that the user can step into."""

import math
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from tdtui.compiler.fields import State, capture, restore
from tdtui.generators import OwnGenerators
from tdtui.learning.catalog import Method
from tdtui.learning.engine import runs_others_code
from tdtui.learning.environment import NO_TRANSITION, Transition
from tdtui.learning.loop import Run
from tdtui.learning.parts.exploration.steady import Steady
from tdtui.learning.parts.reasons import DRIVEN
from tdtui.learning.update import NO_UPDATE
from tdtui.session.history.records import RECENT, Records
from tdtui.session.history.stops import Stop
from tdtui.settings import Settings
from tdtui.worlds.world import NONE, World


class RecordedRun(Run):
    from_files = True

    recorder: Records
    held: Transition  # a driven move, whose update waits for the user's next action
    broken: bool  # the episode cannot go on, and the next step begins another
    stop: Stop

    def __init__(
        self, world: World, settings: Settings, method: Method, generators: OwnGenerators
    ) -> None:
        super().__init__(world, settings, method, Records(world))
        self.held, self.broken, self.stop = NO_TRANSITION, False, Stop(world)
        self.generators = generators

    def advance(self, steps: int) -> None:
        records, stop = self.recorder, self.stop
        for steps_left in range(steps, 0, -1):
            records.steps_to_come = 0 if stop.armed else steps_left - 1
            self.step()
            if stop.armed:
                error = records.update.target - records.update.old
                stop.check(self, records.move, records.reason, error)
                if stop.gap < math.inf and self.disagreement() >= stop.gap:
                    stop.hit = True
                if stop.hit:
                    break

    def disagreement(self) -> float:
        """How far Sarsa's target for the last step lies below Q-learning's."""
        records, agent = self.recorder, self.agent
        if records.move.terminated or records.move.truncated:
            return 0.0
        actions, (chosen, _) = len(agent.Q[self.state]), self.coming_choice()
        best = taken = -math.inf
        for a in range(actions):
            value = records.next_rows[a]
            if agent.table_count == 2:
                value = (value + records.next_rows[actions + a]) / 2
            best = max(best, value)
            if a == chosen:
                taken = value
        return float(agent.gamma * (best - taken))

    def own_generators(self) -> AbstractContextManager[None]:
        """Around anything that may call other people's code."""
        return self.generators if runs_others_code(self) else nullcontext()

    # Driving

    @property
    def is_holding(self) -> bool:
        return self.held.state != NONE

    def drive(self, action: int) -> None:
        """Take the user's action. It is also the A′ that a held move was waiting for."""
        self.agent.next_action, self.agent.reason = action, DRIVEN
        self.prepare()
        self.agent.next_action = NONE
        self.recorder.steps_to_come = 1  # the last update stays on show until this one is made
        self.held = t = self.take(action)
        self.recorder.errors[(self.steps - 1) % RECENT] = math.nan
        self.recorder.steps_to_come = 0
        if t.terminated or t.truncated or not self.method.picks_ahead:
            self.prepare()

    def prepare(self) -> None:
        """Finish what the last step left open."""
        self.recorder.steps_to_come = 0
        if self.is_holding:
            t, self.held = self.held, NO_TRANSITION
            for part in self.agent.parts:
                part.make_room(1)
            self.recorder.reason = DRIVEN
            self.recorder.note_next_rows(self.agent, t.next_state)
            update = self.agent.learn(*t[:6])
            self.recorder.note_update(self, t, update)
            if t.terminated or t.truncated:
                self.end_episode(t)
        if self.broken:
            self.restart_episode()
            self.broken = False

    def restart_episode(self) -> None:
        self.held, self.recorder.happened = NO_TRANSITION, 0
        self.agent.cut_short(self.state)
        self.agent.next_action = NONE
        self.begin_episode()

    # Looking

    @property
    def last_length(self) -> int:
        return int(self.recorder.lengths.recent[(self.episodes - 1) % RECENT])

    def coming_choice(self) -> tuple[int, int]:
        """The action that the next step will take, and why. Looking changes nothing."""
        agent = self.agent
        if agent.next_action != NONE:
            return agent.next_action, agent.reason
        state = agent.random.state
        choice = agent.draw_action(self.state)
        agent.random.state = state
        return choice

    # Changing and copying

    def retune(self, changes: dict[str, Any], method: Method) -> None:
        explored_by, self.settings = self.settings.explores_by, self.settings.changed(changes)
        self.max_steps = self.settings.max_steps
        if method is not self.method:
            with self.own_generators():
                self.prepare()
            previous = self.agent
            previous.cut_short(self.state)
            previous.tune(self.settings)
            self.method, self.agent = method, method.agent(self.world, self.settings)
            self.agent.take_over(previous)
        self.agent.tune(self.settings)
        self.agent.begin_episode(self.episodes + 1)
        is_new = self.settings.explores_by in changes or self.settings.explores_by != explored_by
        if is_new and isinstance(self.agent.exploration, Steady):
            self.agent.exploration.reset()  # any decay begins again
        # The last update must not be explained by a rule or a γ that did not make it.
        self.recorder.move, self.recorder.update = NO_TRANSITION, NO_UPDATE

    def captured(self) -> State:
        for part in self.agent.parts:
            part.trim()
        return capture(self)

    def copy(self) -> "RecordedRun":
        copy = RecordedRun(self.world, self.settings, self.method, self.generators)
        restore(copy, self.captured())
        return copy
