"""A world's model as a sparse matrix, and the questions about it that exact answers need."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra

from tdtui.arrays import Bools, Floats, Ints, argmax_per_row, owners, per_row
from tdtui.errors import BadInput
from tdtui.learning.linear import ChainSolver
from tdtui.worlds.world import World


class Dynamics:
    """Over the pairs that the agent can come to take. The others are left empty."""

    def __init__(self, world: World) -> None:
        if world.model is None:
            raise BadInput(f"{world.name} only offers reset and step, so it has no exact answer")
        self.world, self.model = world, world.model
        model, self.state = world.model, world.state_of_pair
        self.solver = ChainSolver(may_be_tangled=world.board is None)
        self.live = world.live[self.state]
        pair = owners(model.first)
        goes_on = ~model.terminated & self.live[pair]
        self.reward = model.expected_reward * self.live
        self.ending = per_row(np.add, model.probability * model.terminated, model.first) * self.live
        self.onward = sparse.csr_array(
            (model.probability[goes_on], (pair[goes_on], model.next_state[goes_on])),
            shape=(world.pairs, world.states),
        )

    def policy_values(self, pi: Floats, gamma: float) -> Floats:
        """Solve v = r + γ P v for the policy `pi`."""
        world = self.world
        taken = np.flatnonzero(pi)
        policy: Any = sparse.csr_array(
            (pi[taken], (self.state[taken], taken)), shape=(world.states, world.pairs)
        )
        chain, reward = policy @ self.onward, policy @ self.reward
        unknown = world.live
        if gamma == 1:
            trapped = _closed_classes(chain, policy @ self.ending > 0) & world.live
            endless = np.flatnonzero(trapped & (abs(reward) > 1e-14 * (policy @ abs(self.reward))))
            if len(endless):
                raise BadInput(
                    f"at γ 1 the value of state {world.state_name(int(endless[0]))} is unbounded: "
                    "rewards or costs can go on for ever there; use a γ below 1"
                )
            unknown = world.live & ~trapped
        v = np.zeros(world.states)
        if unknown.any():
            v[unknown] = self.solver.values(chain[unknown][:, unknown], reward[unknown], gamma)
        return v

    def toward_an_end(self, allowed: Bools | None = None, havens: Bools | None = None) -> Ints:
        """For each state, the first pair of a cheap and likely way to an end or a haven, or −1."""
        states, pairs = self.world.states, self.world.pairs
        allowed = self.live if allowed is None else allowed
        # Any way to an end would do as a first policy, but a good one saves iterations. So a move
        # costs what it loses, an end costs what it pays less than the best, and either is divided
        # by its chance.
        scale = max(abs(self.reward).max(), 1e-9)
        cost = np.maximum(-self.reward, 0) + 1e-6 * scale
        last_cost = cost + (self.reward.max() - self.reward) * (self.reward.max() > 0)

        # Backwards, over nodes for the states, then the pairs, then the end.
        edges, end = self.onward.tocoo(), states + pairs
        ending, choices = np.flatnonzero(self.ending), np.flatnonzero(allowed)
        tails = np.concatenate([edges.col, np.full(len(ending), end), states + choices])
        heads = np.concatenate([states + edges.row, states + ending, self.state[choices]])
        with np.errstate(over="ignore"):
            weights = np.concatenate(
                [
                    cost[edges.row] / edges.data,
                    last_cost[ending] / self.ending[ending],
                    cost[choices],
                ]
            ).clip(max=1e100)
        graph = sparse.csr_array((weights, (tails, heads)), shape=(end + 1, end + 1))
        sources = [end] if havens is None else [end, *np.flatnonzero(havens)]
        _, previous, _ = dijkstra(graph, indices=sources, return_predecessors=True, min_only=True)
        return np.maximum(previous[:states].astype(np.int64) - states, -1)

    def free_for_ever(self) -> Ints:
        """For each state, a pair with which the agent need never gain or pay again, or −1."""
        first = self.world.first
        free = self.live & (self.reward == 0)
        if free.any():
            ways = per_row(np.add, free.astype(float), first).astype(int).tolist()
            lost = [state for state, count in enumerate(ways) if not count]
            into, owner = self.onward.tocsc(), self.state.tolist()
            while lost:
                state = lost.pop()
                for pair in into.indices[into.indptr[state] : into.indptr[state + 1]].tolist():
                    if free[pair]:
                        free[pair] = False
                        ways[owner[pair]] -= 1
                        if not ways[owner[pair]]:
                            lost.append(owner[pair])
        has_one = per_row(np.maximum, free.astype(float), first) > 0
        return np.where(has_one, argmax_per_row(free.astype(float), first), -1)


def _closed_classes(chain: "sparse.csr_array[np.float64]", can_end: Bools) -> Bools:
    """The states from which the chain can neither end nor ever leave their own group."""
    _, group = connected_components(chain, connection="strong")
    edges = chain.tocoo()
    leaving = edges.row[group[edges.row] != group[edges.col]]
    return ~np.isin(group, np.concatenate([group[leaving], group[can_end]]))
