"""Solves v = r + γ P v, for the chain P of one policy.

Elimination is exact, and quick on maps and corridors. On a large tangle of states it would fill the
memory, but there iteration converges in a few rounds. So a large chain is cut into parts that lead
one way only, and each part gets the method that suits it.
"""

from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree, reverse_cuthill_mckee
from scipy.sparse.linalg import LinearOperator, lgmres, splu

from tdtui.arrays import Floats, Ints, per_row
from tdtui.background import Report, unheard
from tdtui.errors import BadInput

FEW = 1000  # states, among which even a tangle is quick to eliminate
PRECISION = 1e-14  # of each state's equation, relative to its own terms
ROUNDS = 300  # of iteration, after which elimination is tried after all

Matrix = Any  # a sparse array


def chain_values(
    chain: Matrix, reward: Floats, gamma: float, on_a_map: bool = False, report: Report = unheard
) -> Floats:
    system = (sparse.eye_array(len(reward)) - gamma * chain).tocsr()
    if on_a_map or len(reward) <= FEW:
        return _eliminate(system, reward)
    order, edges = _parts(system)
    system, reward = system[order][:, order], reward[order]
    v = np.zeros(len(reward))
    for start, stop in pairwise(edges):
        report("solving the equations")
        rows = system[start:stop]
        part, known = rows[:, start:stop], reward[start:stop] - rows @ v
        iterated = _iterate(part, known, report) if _is_tangled(part) else None
        v[start:stop] = _eliminate(part, known) if iterated is None else iterated
    return v[np.argsort(order)]


def _parts(system: Matrix) -> tuple[Ints, list[int]]:
    """An order of the states, and cuts in it such that no part leads to a later one."""
    _, component = connected_components(system, connection="strong")
    links = system.tocoo()
    if (component[links.row] < component[links.col]).any():  # SciPy does not promise its order
        return np.arange(len(component)), [0, len(component)]
    ends = np.cumsum(np.bincount(component))
    starts = np.r_[0, ends[:-1]]
    begins_a_part = (np.diff(starts // (FEW // 2), prepend=-1) > 0) | (ends - starts > FEW)
    return np.argsort(component, kind="stable"), [*starts[begins_a_part].tolist(), len(component)]


def _is_tangled(system: Matrix) -> bool:
    """A grid of n states can be numbered so that neighbours lie about √n apart. A tangle cannot."""
    states = system.shape[0]
    if states <= FEW:
        return False
    order = reverse_cuthill_mckee(system)
    links = (abs(system) + abs(system.T)).tocsr()[order][:, order]
    distances = np.arange(states) - per_row(np.minimum, links.indices, links.indptr)
    return bool(np.mean(distances**2) > 10 * states)


def _eliminate(system: Matrix, reward: Floats) -> Floats:
    with suppress(RuntimeError):  # singular, to the precision of a float
        factors = splu(system.tocsc(), diag_pivot_thresh=0.0)  # I − γP needs no pivoting
        horizon = factors.solve(np.ones(len(reward)))
        if ((horizon > 0) & (horizon < 1e13)).all():
            return np.asarray(factors.solve(reward))
    raise BadInput("episodes last too long for exact values; use a lower γ")


def _iterate(system: Matrix, reward: Floats, report: Report) -> Floats | None:
    """Each round corrects only the equations that are still wrong by their own size, so that a
    huge value elsewhere cannot hide the error in a small one."""
    rough, sizes = _tree_solver(system), abs(system)
    v = np.zeros(len(reward))
    for _ in range(ROUNDS):
        report("solving the equations")
        residual = reward - system @ v
        residual[abs(residual) <= PRECISION * (abs(reward) + sizes @ abs(v))] = 0
        if not (scale := abs(residual).max()):
            return v
        v += scale * lgmres(system, residual / scale, rtol=1e-8, maxiter=3, M=rough)[0]
    return None


def _tree_solver(system: Matrix) -> "LinearOperator[np.float64]":
    """Solves the system with only a tree of its likeliest links, which is exact in corridors."""
    links: Any = system.minimum(system.T).minimum(0).tocsr()
    # In SciPy 1.15, the next call takes only 32-bit indices.
    links.indices, links.indptr = links.indices.astype(np.int32), links.indptr.astype(np.int32)
    tree = minimum_spanning_tree(links)
    kept = (abs(tree) + abs(tree.T) + sparse.eye_array(system.shape[0])).astype(bool).tocsr()
    leaves_first = reverse_cuthill_mckee(kept, symmetric_mode=True)
    thinned = system.multiply(kept).tocsr()[leaves_first][:, leaves_first]
    factors = splu(thinned.tocsc(), permc_spec="NATURAL", diag_pivot_thresh=0.0)
    back = np.argsort(leaves_first)

    def solve(reward: Any) -> Floats:
        return np.asarray(factors.solve(reward[leaves_first])[back])

    return LinearOperator(system.shape, solve, dtype=np.float64)
