"""TD(0), section 6.1:  V(S) ← V(S) + α [R + γ V(S′) − V(S)]"""

from tdtui.learning.agent import Predictor


class TD0(Predictor):
    name = "td0"
    title = "TD(0)"
    about = "predicts a policy's values from the next state's"
    target_formula = "R + γ·V(S′)"

    def next_value(self, state: int) -> float:
        return float(self.V[state])
