"""The algorithms. Menus, help and tests all find them in `ALGORITHMS`."""

from tdtui.errors import unknown
from tdtui.learning.agent import Agent
from tdtui.learning.algorithms.double_q import DoubleQ
from tdtui.learning.algorithms.dyna_q import DynaQ
from tdtui.learning.algorithms.expected_sarsa import ExpectedSarsa
from tdtui.learning.algorithms.monte_carlo import MonteCarloControl, MonteCarloPrediction
from tdtui.learning.algorithms.n_step import NStepSarsa, NStepTD
from tdtui.learning.algorithms.own_rule import load_rule
from tdtui.learning.algorithms.q_learning import QLearning
from tdtui.learning.algorithms.sarsa import Sarsa
from tdtui.learning.algorithms.td0 import TD0
from tdtui.learning.algorithms.traces import QLambda, SarsaLambda, TDLambda
from tdtui.user_code import names_a_file

ALGORITHMS: dict[str, type[Agent]] = {
    algorithm.name: algorithm
    for algorithm in (
        Sarsa,
        QLearning,
        ExpectedSarsa,
        DoubleQ,
        TD0,
        MonteCarloPrediction,
        NStepSarsa,
        SarsaLambda,
        DynaQ,
        QLambda,
        MonteCarloControl,
        NStepTD,
        TDLambda,
    )
}


def find_algorithm(name: str) -> type[Agent]:
    """The algorithm for a name as users type it, or for the path of their own rule."""
    if names_a_file(name):
        return load_rule(name)
    usual = name.lower().replace("_", "-")
    usual = QLearning.name if usual == "q" else usual
    if usual not in ALGORITHMS:
        raise unknown("algorithm", name, ALGORITHMS)
    return ALGORITHMS[usual]
