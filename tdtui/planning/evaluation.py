"""Policy evaluation (section 4.1), by solving the equations: at γ = 1 sweeps can take for ever."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra

from tdtui.arrays import Bools, Floats, Ints
from tdtui.background import Report
from tdtui.planning.dynamics import Dynamics
from tdtui.planning.linear import Matrix, chain_values
from tdtui.planning.traps import Unbounded


def policy_values(dynamics: Dynamics, pi: Floats, gamma: float, report: Report) -> Floats:
    """Solve v = r + γ P v for the policy `pi`. Where it can go on paying for ever, v is −∞."""
    world = dynamics.world
    taken = np.flatnonzero(pi)
    policy: Matrix = sparse.csr_array(
        (pi[taken], (dynamics.state[taken], taken)), shape=(world.states, world.pairs)
    )
    chain, reward = policy @ dynamics.onward, policy @ dynamics.reward

    def solve(chain: Matrix, reward: Floats, among: Bools) -> Floats:
        part = chain[among][:, among]
        return chain_values(part, reward[among], gamma, world.board is not None, report)

    v, unknown = np.zeros(world.states), world.live
    if gamma == 1:
        group, closed = _closed_groups(chain, policy @ dynamics.ending > 0)
        not_free = abs(reward) > 1e-14 * (policy @ abs(dynamics.reward))
        endless = closed & np.isin(group, group[not_free])
        if (reward[endless] > 0).any():
            # Does a lap, from one state of a group and back to it, pay?
            _, homes = np.unique(group[endless], return_index=True)
            away = np.ones(world.states)
            away[np.flatnonzero(endless)[homes]] = 0
            lap = chain @ sparse.diags_array(away)
            pays = solve(lap, reward - 1e-10 * abs(reward), endless)[homes] > 0
            for state in np.flatnonzero(endless)[homes[pays]]:
                raise Unbounded(world, state)
        if endless.any():
            moves_away = dijkstra(chain.T, indices=np.flatnonzero(endless), min_only=True)
            v[np.isfinite(moves_away)] = -np.inf
        unknown = world.live & ~closed & np.isfinite(v)
    if unknown.any():
        v[unknown] = solve(chain, reward, unknown)
    return v


def _closed_groups(chain: Matrix, can_end: Bools) -> tuple[Ints, Bools]:
    """Each state's group of states that lead to each other, and whether it is never left."""
    _, group = connected_components(chain, connection="strong")
    edges = chain.tocoo()
    leaving = edges.row[group[edges.row] != group[edges.col]]
    return group, ~np.isin(group, np.concatenate([group[leaving], group[can_end]]))
