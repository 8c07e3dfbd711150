"""The algorithms by name, with what menus and help say of each."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from tdtui.accepting import NOT_GIVEN
from tdtui.compiler.fields import fields
from tdtui.learning.agent import Agent
from tdtui.learning.algorithms.double_expected_sarsa import DoubleExpectedSarsa
from tdtui.learning.algorithms.double_q import DoubleQ
from tdtui.learning.algorithms.dyna_q import DynaQ
from tdtui.learning.algorithms.expected_sarsa import ExpectedSarsa
from tdtui.learning.algorithms.monte_carlo import MonteCarlo
from tdtui.learning.algorithms.monte_carlo_control import MonteCarloControl
from tdtui.learning.algorithms.n_step_sarsa import NStepSarsa
from tdtui.learning.algorithms.n_step_td import NStepTD
from tdtui.learning.algorithms.q_lambda import QLambda
from tdtui.learning.algorithms.q_learning import QLearning
from tdtui.learning.algorithms.sarsa import Sarsa
from tdtui.learning.algorithms.sarsa_lambda import SarsaLambda
from tdtui.learning.algorithms.td0 import TD0
from tdtui.learning.algorithms.td_lambda import TDLambda
from tdtui.learning.kinds import Prediction
from tdtui.learning.parts.model import Model
from tdtui.learning.parts.part import Part
from tdtui.learning.parts.returns import LastVisits, Visits
from tdtui.learning.parts.traces import Traces
from tdtui.settings import SETTINGS, Settings
from tdtui.worlds.world import World

EXPLORING = {"epsilon", "epsilon_decay", "epsilon_min", "temperature"}  # settings


class NextValue(Enum):
    """What a target takes the future to be worth, in the book's symbols."""

    CHOSEN = "Q(S′,A′)"
    BEST = "max Q(S′,a)"
    EXPECTED = "Σ π(a|S′)·Q(S′,a)"
    JUDGED = "Q₂(S′, argmax Q₁(S′,a))"
    JUDGED_MEAN = "Σ π₁(a|S′)·Q₂(S′,a)"
    STATE = "V(S′)"
    UNKNOWN = "your function"

    @property
    def is_a_mean(self) -> bool:
        return self in (NextValue.EXPECTED, NextValue.JUDGED_MEAN)


@dataclass(frozen=True, eq=False)
class Method:
    name: str
    algorithm: type[Agent]
    title: str
    about: str
    leans_on: NextValue
    on_policy: bool = False  # it learns the values of the ε-greedy policy itself

    def agent(self, world: World, settings: Settings) -> Agent:
        return self.algorithm(world, settings)

    @property
    def is_own(self) -> bool:
        """Is it a user's own code? That cannot be replayed."""
        return False

    @property
    def is_plain(self) -> bool:
        """Is it known to do nothing but arithmetic, and so to be safe in any thread?"""
        return True

    @property
    def picks_ahead(self) -> bool:
        return self.algorithm.picks_ahead

    @property
    def predicts(self) -> bool:
        return issubclass(self.algorithm, Prediction)

    @cached_property
    def parts(self) -> list[type[Part]]:
        algorithm: type = self.algorithm
        kinds = (field.kind for field in fields(algorithm) if field.is_part)
        return [kind for kind in kinds if issubclass(kind, Part)]

    def has(self, part: type[Part]) -> bool:
        return any(issubclass(kind, part) for kind in self.parts)

    @cached_property
    def one_step(self) -> bool:
        """Does each step make exactly one update, of the estimate that it has just used?"""
        return not any(map(self.has, (Visits, Traces, Model)))

    @property
    def waits_for_the_end(self) -> bool:
        return self.has(Visits) and not self.has(LastVisits)

    @property
    def target_formula(self) -> str:
        next_value = self.leans_on.value
        if self.leans_on is NextValue.UNKNOWN:
            return next_value
        if self.waits_for_the_end:
            return "R₁ + γ·R₂ + γ²·R₃ + …"
        if self.has(LastVisits):
            return f"R₁ + γ·R₂ + … + γⁿ·{next_value}"
        return f"R + γ·{next_value}"

    @cached_property
    def can_diverge(self) -> bool:
        return self.is_own or self.has(Traces)

    @cached_property
    def own_settings(self) -> list[str]:
        """Those that not every method reads."""
        return [name for part in self.parts for name in part.settings]

    @property
    def settings(self) -> list[str]:
        """All that it reads."""
        others = {name for method in METHODS.values() for name in method.own_settings}
        others |= EXPLORING if self.predicts else {"policy"}
        others |= set() if self.corrects_for_behaviour else {"behaviour"}
        return [name for name in SETTINGS if name in self.own_settings or name not in others]

    def reads(self, settings: Settings) -> list[str]:
        """Those of its settings that have any effect, given the others."""
        idle = EXPLORING - {"temperature"} if settings.is_softmax else set()
        values = settings.as_dict()
        return [name for name in self.settings if name not in idle and values[name] != NOT_GIVEN]

    @property
    def corrects_for_behaviour(self) -> bool:
        return self.algorithm is TD0


METHODS = {
    method.name: method
    for method in (  # the number keys follow this order
        Method(
            "sarsa",
            Sarsa,
            "Sarsa",
            "learns from the action it really takes next",
            NextValue.CHOSEN,
            on_policy=True,
        ),
        Method(
            "q-learning",
            QLearning,
            "Q-learning",
            "learns from the best next action, taken or not",
            NextValue.BEST,
        ),
        Method(
            "expected-sarsa",
            ExpectedSarsa,
            "Expected Sarsa",
            "learns from all next actions, by their chances",
            NextValue.EXPECTED,
            on_policy=True,
        ),
        Method(
            "double-q",
            DoubleQ,
            "Double Q-learning",
            "picks with one table, and values with the other",
            NextValue.JUDGED,
        ),
        Method(
            "td0", TD0, "TD(0)", "predicts a policy's values from the next state's", NextValue.STATE
        ),
        Method(
            "mc",
            MonteCarlo,
            "Monte Carlo",
            "predicts a policy's values from whole returns",
            NextValue.STATE,
        ),
        Method(
            "n-step-sarsa",
            NStepSarsa,
            "n-step Sarsa",
            "learns from n rewards, then its next action",
            NextValue.CHOSEN,
            on_policy=True,
        ),
        Method(
            "sarsa-lambda",
            SarsaLambda,
            "Sarsa(λ)",
            "passes Sarsa's error back along a fading trace",
            NextValue.CHOSEN,
            on_policy=True,
        ),
        Method(
            "dyna-q",
            DynaQ,
            "Dyna-Q",
            "learns from real steps and from remembered ones",
            NextValue.BEST,
        ),
        Method(
            "q-lambda",
            QLambda,
            "Watkins's Q(λ)",
            "keeps a trace for as long as it acts greedily",
            NextValue.BEST,
        ),
        Method(
            "mc-control",
            MonteCarloControl,
            "Monte Carlo control",
            "learns action values from whole returns",
            NextValue.CHOSEN,
            on_policy=True,
        ),
        Method(
            "n-step-td",
            NStepTD,
            "n-step TD",
            "predicts from n rewards, then an estimate",
            NextValue.STATE,
        ),
        Method(
            "td-lambda",
            TDLambda,
            "TD(λ)",
            "passes TD(0)'s error back along a fading trace",
            NextValue.STATE,
        ),
        Method(
            "double-expected-sarsa",
            DoubleExpectedSarsa,
            "Double Expected Sarsa",
            "weighs one table's values by the other's chances",
            NextValue.JUDGED_MEAN,
            on_policy=True,
        ),
    )
}
