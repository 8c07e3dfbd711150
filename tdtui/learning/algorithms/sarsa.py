"""Sarsa, section 6.4. It learns from the action A′ that it really takes next:

Q(S,A) ← Q(S,A) + α [R + γ Q(S′,A′) − Q(S,A)]

An episode that is `truncated` is only cut short, so its last step is learned from like any other.
"""

from tdtui.learning.kinds import Control
from tdtui.learning.update import Update
from tdtui.worlds.world import NONE


class Sarsa(Control):
    picks_ahead = True  # when you drive, its update has to wait for your next move

    def learn(
        self, s: int, a: int, r: float, s_next: int, terminated: bool, truncated: bool
    ) -> Update:
        Q, gamma = self.Q, self.gamma
        alpha = self.step_size.for_update(Q, s, a)

        if terminated:
            a_next, q_next = NONE, 0.0
        else:
            a_next = self.choose_next(s_next)  # A′ is kept, and the next step takes it
            q_next = Q[s_next][a_next]
        target = r + gamma * q_next
        old = Q[s][a]
        Q[s][a] = old + alpha * (target - old)

        return Q.record(s, a, old, q_next, target, alpha, a_next)  # only a report, for the screen
