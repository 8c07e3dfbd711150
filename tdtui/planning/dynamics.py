"""A world's model as a sparse matrix: where its pairs lead, and the ways to an end."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from tdtui.arrays import Bools, Floats, Ints, argmax_per_row, owners, per_row
from tdtui.errors import BadInput
from tdtui.worlds.world import NONE, World


class Dynamics:
    """Over the pairs that the agent can come to take. The others are left empty."""

    def __init__(self, world: World) -> None:
        if world.model is None:
            why = world.provenance or "It has no table of transitions, P."
            raise BadInput(f"{world.name} has no exact answer, but can be learned. {why[:-1]}")
        self.world, self.model = world, world.model
        model, self.state = world.model, world.state_of_pair
        self.live = world.live[self.state]
        pair = owners(model.first)
        goes_on = ~model.terminated & self.live[pair]
        self.reward = model.expected_reward * self.live
        self.ending = per_row(np.add, model.probability * model.terminated, model.first) * self.live
        self.onward = sparse.csr_array(
            (model.probability[goes_on], (pair[goes_on], model.next_state[goes_on])),
            shape=(world.pairs, world.states),
        )

    def states_with(self, pairs: Bools) -> Bools:
        return np.bincount(self.state[pairs], minlength=self.world.states) > 0

    def first_of(self, pairs: Bools) -> Ints:
        """For each state the first of these pairs, or NONE."""
        first = argmax_per_row(pairs.astype(float), self.world.first)
        return np.where(self.states_with(pairs), first, NONE)

    def evenly(self, pairs: Bools) -> Floats:
        """π(a | s) of the policy that takes each of these pairs as often as its state's others."""
        counts = np.bincount(self.state[pairs], minlength=self.world.states)
        return np.asarray(pairs / np.maximum(counts, 1)[self.state])

    def only(self, choice: Ints) -> Bools:
        """The pairs of a choice of one for each state."""
        pairs = np.zeros(self.world.pairs, bool)
        pairs[choice[self.world.live & (choice != NONE)]] = True
        return pairs

    def toward_an_end(self, allowed: Bools, havens: Bools | None = None) -> Ints:
        """For each state, the first pair of a cheap, likely way to an end or a haven, or NONE."""
        states, pairs = self.world.states, self.world.pairs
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
        return np.maximum(previous[:states].astype(np.int64) - states, NONE)

    def toward_an_end_or_rest(self, allowed: Bools, resting: Bools) -> tuple[Ints, Bools]:
        """Where no end can be reached, the way leads to a haven, which takes a `resting` pair.
        Also returns the havens."""
        route, rest = self.toward_an_end(allowed), self.first_of(resting)
        havens = (route == NONE) & (rest != NONE)
        if havens.any():
            route = np.where(havens, rest, self.toward_an_end(allowed, havens))
        return route, havens

    def lasting(self, pairs: Bools) -> Bools:
        """Those of these pairs with which the agent never comes to a state that has none."""
        pairs = pairs.copy()
        if not pairs.any():
            return pairs
        left = np.bincount(self.state[pairs], minlength=self.world.states).tolist()
        lost = [state for state, count in enumerate(left) if not count]
        into, owner = self.onward.tocsc(), self.state.tolist()
        while lost:
            state = lost.pop()
            for pair in into.indices[into.indptr[state] : into.indptr[state + 1]].tolist():
                if pairs[pair]:
                    pairs[pair] = False
                    left[owner[pair]] -= 1
                    if not left[owner[pair]]:
                        lost.append(owner[pair])
        return pairs
