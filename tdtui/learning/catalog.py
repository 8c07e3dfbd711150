"""The algorithms by name, with what menus and help say of each."""

from dataclasses import dataclass
from functools import cached_property

from tdtui.compiler.fields import fields
from tdtui.learning.agent import Agent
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
from tdtui.learning.parts.returns import Visits
from tdtui.learning.parts.traces import Traces
from tdtui.settings import SETTINGS, Settings
from tdtui.worlds.world import World


@dataclass(frozen=True, eq=False)
class Method:
    name: str
    algorithm: type[Agent]
    title: str
    about: str
    target_formula: str
    on_policy: bool = False  # it learns the values of the ε-greedy policy itself

    def agent(self, world: World, settings: Settings) -> Agent:
        return self.algorithm(world, settings)

    @property
    def is_own(self) -> bool:
        """Is it a user's own code? That is not compiled, and cannot be replayed."""
        return False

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
        return [name for name in SETTINGS if name in self.own_settings or name not in others]


TD_TARGET = "R + γ·V(S′)"
SARSA_TARGET = "R + γ·Q(S′,A′)"
MAX_TARGET = "R + γ·max Q(S′,a)"
RETURN = "G = R₁ + γ·R₂ + γ²·R₃ + …"

METHODS = {
    method.name: method
    for method in (  # the number keys follow this order
        Method(
            "sarsa",
            Sarsa,
            "Sarsa",
            "learns from the action it really takes next",
            SARSA_TARGET,
            on_policy=True,
        ),
        Method(
            "q-learning",
            QLearning,
            "Q-learning",
            "learns from the best next action, taken or not",
            MAX_TARGET,
        ),
        Method(
            "expected-sarsa",
            ExpectedSarsa,
            "Expected Sarsa",
            "learns from all next actions, by their chances",
            "R + γ·Σ π(a|S′)·Q(S′,a)",
            on_policy=True,
        ),
        Method(
            "double-q",
            DoubleQ,
            "Double Q-learning",
            "picks with one table, and values with the other",
            "R + γ·Q₂(S′, argmax Q₁(S′,a))",
        ),
        Method("td0", TD0, "TD(0)", "predicts a policy's values from the next state's", TD_TARGET),
        Method(
            "mc", MonteCarlo, "Monte Carlo", "predicts a policy's values from whole returns", RETURN
        ),
        Method(
            "n-step-sarsa",
            NStepSarsa,
            "n-step Sarsa",
            "learns from n rewards, then its next action",
            "R₁ + γ·R₂ + … + γⁿ·Q(Sₙ,Aₙ)",
            on_policy=True,
        ),
        Method(
            "sarsa-lambda",
            SarsaLambda,
            "Sarsa(λ)",
            "passes Sarsa's error back along a fading trace",
            SARSA_TARGET,
            on_policy=True,
        ),
        Method(
            "dyna-q", DynaQ, "Dyna-Q", "learns from real steps and from remembered ones", MAX_TARGET
        ),
        Method(
            "q-lambda",
            QLambda,
            "Watkins's Q(λ)",
            "keeps a trace for as long as it acts greedily",
            MAX_TARGET,
        ),
        Method(
            "mc-control",
            MonteCarloControl,
            "Monte Carlo control",
            "learns action values from whole returns",
            RETURN,
            on_policy=True,
        ),
        Method(
            "n-step-td",
            NStepTD,
            "n-step TD",
            "predicts from n rewards, then an estimate",
            "R₁ + γ·R₂ + … + γⁿ·V(Sₙ)",
        ),
        Method(
            "td-lambda",
            TDLambda,
            "TD(λ)",
            "passes TD(0)'s error back along a fading trace",
            TD_TARGET,
        ),
    )
}
