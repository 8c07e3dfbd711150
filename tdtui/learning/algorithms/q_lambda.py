"""Watkins's Q(λ), section 12.10. Q-learning's error δ moves every pair that has a trace z:

    δ = R + γ maxₐ Q(S′,a) − Q(S,A)        z(S,A) ← z(S,A) + 1        Q ← Q + α δ z

Then z ← γλ z if the next action is greedy, and z ← 0 if it is not.

A trace says how recently and often something was visited. A replacing trace stops at 1.
"""

from tdtui.learning.kinds import Control
from tdtui.learning.parts.traces import Traces
from tdtui.learning.update import Update


class QLambda(Control):
    picks_ahead = True  # when you drive, its update has to wait for your next move

    traces: Traces

    def learn(
        self, s: int, a: int, r: float, s_next: int, terminated: bool, truncated: bool
    ) -> Update:
        Q, gamma, traces = self.Q, self.gamma, self.traces
        alpha = self.step_size.for_update(Q, s, a)

        q_next = 0.0 if terminated else max(Q[s_next])
        target = r + gamma * q_next
        old = Q[s][a]
        error = target - old
        stays_greedy = False
        if not (terminated or truncated):
            a_next = self.choose_next(s_next)  # A′, which the next step will take
            stays_greedy = Q[s_next][a_next] == q_next

        z = traces.mark(Q.entry(s, a))
        decay = gamma * traces.lambda_ if stays_greedy else 0.0
        traces.update(Q, self.step_size, error, decay)  # Q ← Q + α δ z, then z ← decay · z

        return Q.record(s, a, old, q_next, target, alpha, trace=z)
