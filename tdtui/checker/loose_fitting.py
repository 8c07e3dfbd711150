"""Where the update is the book's but for what it counts for S′, and no known mistake gives that."""

from collections import Counter

from tdtui.checker.fitting import Fit, best_fit, ordinary
from tdtui.checker.mistakes import FROM_ELSEWHERE, OWN_WEIGHTS
from tdtui.checker.situations import Situation


def loose_fit(
    situations: list[Situation], likely: str | None, is_epsilon_greedy: bool
) -> Fit | None:
    fit = best_fit(situations, likely, [FROM_ELSEWHERE])
    if not (fit and fit.faults == 1 and fit.has_the_reward and fit.has_a_setting):
        return None
    is_a_mean = likely == "expected-sarsa" or "expected" in " ".join(situations[-1].fresh).lower()
    if is_a_mean:  # its right weights must be known
        is_known = is_epsilon_greedy and _has_no_mask(situations) and fit.gamma.text
        return fit._replace(theory=OWN_WEIGHTS) if is_known else None
    if not _is_from_elsewhere(fit, situations):
        return None
    return fit._replace(theory=FROM_ELSEWHERE._replace(algo="sarsa")) if likely == "sarsa" else fit


def _has_no_mask(situations: list[Situation]) -> bool:
    width = max(len(s.row) for s in situations)
    taken = Counter(state for state, _ in {(s.state, s.place) for s in situations})
    busiest = Counter(s.state for s in situations).most_common(3)
    return all(taken[state] == width for state, _ in busiest)


def _is_from_elsewhere(fit: Fit, situations: list[Situation]) -> bool:
    """It is often beyond all the values of S′, where no choice among them or mean of them is."""
    sure = [s for s in ordinary(situations)[:2000] if not (s.guessed or s.may_end or s.other_q)]
    used = [(s, worth) for s in sure if (worth := fit.worth_used(s))]
    beyond = [s for s, x in used if not min(s.next_q) - 1e-6 <= x <= max(s.next_q) + 1e-6]
    return len(beyond) > max(50, 0.3 * len(used))
