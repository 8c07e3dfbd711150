"""What every algorithm builds on. An agent gets each part that its class names in an annotation."""

from typing import ClassVar

from tdtui.arrays import Floats
from tdtui.compiler.fields import Compilable, fields, fields_of, tell_parts
from tdtui.learning.parts.exploration import Exploration
from tdtui.learning.parts.fixed_policy import FixedPolicy
from tdtui.learning.parts.part import Part
from tdtui.learning.parts.policies import Policy
from tdtui.learning.parts.random import Random
from tdtui.learning.parts.reasons import GREEDY
from tdtui.learning.parts.step_sizes import StepSize
from tdtui.learning.parts.tables import ActionValues, StateValues, Table
from tdtui.learning.update import Update
from tdtui.settings import Settings
from tdtui.worlds.world import NONE, World


class Agent(Compilable):
    picks_ahead: ClassVar[bool] = False  # it chooses A′ before the update, and not after
    table_count: ClassVar[int] = 1

    # Every agent holds these, used or not, so that switching algorithm loses none of them.
    Q: ActionValues
    V: StateValues
    step_size: StepSize
    policy: Policy
    exploration: Exploration
    fixed_policy: FixedPolicy
    random: Random
    gamma: float
    next_action: int  # chosen and not yet taken, or NONE
    reason: int  # for the latest choice

    def __init__(self, world: World, settings: Settings) -> None:
        self.world, self.random = world, Random()
        self.next_action, self.reason = NONE, GREEDY
        self.tune(settings)

    # Each file in `algorithms/` writes this one.

    def learn(
        self, s: int, a: int, r: float, s_next: int, terminated: bool, truncated: bool
    ) -> Update:
        """Learn from one step. After `terminated` there is nothing more to be had. After
        `truncated` the episode is only cut short, so S′ keeps its worth."""
        raise NotImplementedError

    # Control and prediction, in `kinds.py`, differ in these.

    def draw_action(self, s: int) -> tuple[int, int]:
        """An action, and the reason for it."""
        raise NotImplementedError

    def note_choice(self, s: int) -> None:
        pass

    def best_action(self, s: int, random: Random) -> int:
        """What it does when it is no longer learning."""
        raise NotImplementedError

    def fill_tables(self) -> None:
        raise NotImplementedError

    def value(self, s: int) -> float:
        raise NotImplementedError

    def value_ahead(self, s: int) -> float:
        """The estimate that stands for all the rewards from s on: Q(s, A′), or V(s)."""
        raise NotImplementedError

    def learned(self) -> Floats:
        """What the algorithm is for: Q, or V when predicting."""
        raise NotImplementedError

    def table(self, number: int) -> ActionValues:
        return self.Q

    # Acting

    def choose_next(self, s_next: int) -> int:
        """Choose A′ now. The next step will take it."""
        if self.next_action == NONE:
            self.next_action, self.reason = self.draw_action(s_next)
            self.note_choice(s_next)
        return self.next_action

    def choose(self, s: int) -> int:
        """The action to take now: the A′ of the last step, if it chose one."""
        action = self.choose_next(s)
        self.next_action = NONE
        return action

    # Beginnings and ends

    def begin_run(self) -> None:
        tell_parts(self, "reset")
        self.fill_tables()

    def begin_episode(self, k: int) -> None:
        self.step_size.begin_episode(k)
        self.exploration.begin_episode(k)

    def end_episode(self) -> None:
        self.next_action = NONE
        tell_parts(self, "end_episode")

    def cut_short(self, s: int) -> None:
        """Make any updates that are waiting, as if the episode were truncated in state s."""
        for part in self.parts:
            part.cut_short()

    # Switching algorithm

    def hand_over(self) -> None:
        """Leave all that was learned in the parts that every agent holds."""

    def take_over(self, other: "Agent") -> None:
        other.hand_over()
        for field in fields(Agent):
            setattr(self, field.name, getattr(other, field.name))

    @property
    def parts(self) -> list[Part]:
        return [part for part in vars(self).values() if isinstance(part, Part)]

    def tune(self, settings: Settings) -> None:
        """Take up these settings, with the kind of each part that they ask for."""
        self.settings, self.gamma = settings, settings.gamma
        for field in fields_of(self):
            if field.is_part and issubclass(field.kind, Part):
                kind = field.kind.kind_for(settings)
                if type(getattr(self, field.name, None)) is not kind:
                    setattr(self, field.name, kind(self.world, settings))
        for part in self.parts:
            part.tune(settings)
            if isinstance(part, Table):
                part.count_updates(self.step_size.counts)
