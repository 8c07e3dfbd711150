"""TD(λ), section 12.2. TD(0)'s error δ moves every state that has a trace z:

δ = R + γ V(S′) − V(S)        z(S) ← z(S) + 1        V ← V + α δ z        z ← γλ z

A trace says how recently and often something was visited. A replacing trace stops at 1.
"""

from tdtui.learning.kinds import Prediction
from tdtui.learning.parts.traces import Traces
from tdtui.learning.update import Update


class TDLambda(Prediction):
    traces: Traces

    def learn(
        self, s: int, a: int, r: float, s_next: int, terminated: bool, truncated: bool
    ) -> Update:
        V, gamma, traces = self.V, self.gamma, self.traces
        alpha = self.step_size.for_update(V, s)

        v_next = 0.0 if terminated else V[s_next]
        target = r + gamma * v_next
        old = V[s]
        error = target - old

        z = traces.mark(s)
        decay = gamma * traces.lambda_
        traces.update(V, self.step_size, error, decay)  # V ← V + α δ z, then z ← decay · z

        return V.record(s, old, v_next, target, alpha, trace=z)
