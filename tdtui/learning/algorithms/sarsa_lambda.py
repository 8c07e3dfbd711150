"""Sarsa(λ), section 12.7. Sarsa's error δ moves every pair that has a trace z:

δ = R + γ Q(S′,A′) − Q(S,A)        z(S,A) ← z(S,A) + 1        Q ← Q + α δ z        z ← γλ z

A trace says how recently and often something was visited. A replacing trace stops at 1.
"""

from tdtui.learning.kinds import Control
from tdtui.learning.parts.traces import Traces
from tdtui.learning.update import Update
from tdtui.worlds.world import NONE


class SarsaLambda(Control):
    picks_ahead = True  # when you drive, its update has to wait for your next move

    traces: Traces

    def learn(
        self, s: int, a: int, r: float, s_next: int, terminated: bool, truncated: bool
    ) -> Update:
        Q, gamma, traces = self.Q, self.gamma, self.traces
        alpha = self.step_size.for_update(Q, s, a)

        if terminated:
            a_next, q_next = NONE, 0.0
        else:
            a_next = self.choose_next(s_next)  # A′, which the next step will take
            q_next = Q[s_next][a_next]
        target = r + gamma * q_next
        old = Q[s][a]
        error = target - old

        z = traces.mark(Q.entry(s, a))
        decay = gamma * traces.lambda_
        traces.update(Q, self.step_size, error, decay)  # Q ← Q + α δ z, then z ← decay · z

        return Q.record(s, a, old, q_next, target, alpha, a_next, trace=z)
