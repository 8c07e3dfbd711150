"""n-step TD and n-step Sarsa, sections 7.1 and 7.2. The visit made n steps ago moves toward

    G = R₁ + γ R₂ + … + γⁿ⁻¹ Rₙ + γⁿ V(Sₙ)        (for Sarsa, γⁿ Q(Sₙ,Aₙ))

When the episode ends, the last n visits are updated as Monte Carlo would.
"""

from tdtui.learning.agent import Update
from tdtui.learning.algorithms.monte_carlo import MonteCarlo
from tdtui.learning.algorithms.sarsa import Sarsa
from tdtui.learning.algorithms.td0 import TD0
from tdtui.learning.environment import NONE, Transition
from tdtui.settings import Settings


class NStep(MonteCarlo):
    uses = ("n",)

    n: int

    def tune(self, settings: Settings) -> None:
        super().tune(settings)
        self.n = settings.n

    def on_the_way(self, t: Transition) -> Update:
        next_value = self.next_value(t.next_state)
        update = Update(NONE, 0.0, 0.0, 0.0, 0.0)
        while self.length - self.done >= self.n:  # once, unless n has just been lowered
            G = next_value
            for i in range(self.length - 1, self.done - 1, -1):
                G = self.rewards[i] + self.gamma * G
            update = self.move_toward(self.visited[self.done], G, next_value)
            self.done += 1
        return update

    def step_cost(self, max_steps: int) -> int:
        return self.n if self.n < max_steps else 1

    def terms(self) -> tuple[int, float]:
        return self.settled or self.n, 1.0

    def remark(self) -> str:
        if self.settled:
            return super().remark()
        if self.done:
            return f"The update is for the visit made {self.n:,} steps ago."
        return f"The first update needs {self.n:,} rewards; {self.length:,} so far."


class NStepTD(NStep, TD0):
    name = "n-step-td"
    title = "n-step TD"
    about = "predicts from n rewards, then an estimate"
    target_formula = "R₁ + γ·R₂ + … + γⁿ·V(Sₙ)"


class NStepSarsa(NStep, Sarsa):
    name = "n-step-sarsa"
    title = "n-step Sarsa"
    about = "learns from n rewards, then its next action"
    target_formula = "R₁ + γ·R₂ + … + γⁿ·Q(Sₙ,Aₙ)"
