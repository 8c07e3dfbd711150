"""A world from the arrays P and R, as MDP toolboxes take them."""

from typing import Any

import numpy as np

from tdtui.errors import BadInput
from tdtui.worlds.reader import read_world
from tdtui.worlds.transitions import Columns, define
from tdtui.worlds.world import World, check_size


def world_of(P: Any, R: Any, start: int) -> World:
    from scipy.sparse import coo_array, issparse

    try:
        squares: list[Any] = [p if issparse(p) else np.asarray(p, float) for p in P]
        matrices = list(map(coo_array, squares))
        has_sparse_rewards = isinstance(R, list | tuple) and any(map(issparse, R))
        rewards = [r.tocsr() for r in R] if has_sparse_rewards else np.asarray(R, float)
    except (TypeError, ValueError, AttributeError) as error:
        raise BadInput(f"P and R must be arrays of numbers: {error}") from None
    shapes = {matrix.shape for matrix in matrices}
    if len(shapes) != 1 or len(shape := shapes.pop()) != 2 or shape[0] != shape[1]:
        found = (len(matrices), *(matrices[0].shape if matrices else ()))
        raise BadInput(f"P must be [action, from, to], a square for each action, not {found}")
    actions, states = len(matrices), shape[0]
    check_size(states, sum(matrix.nnz for matrix in matrices))
    if not isinstance(start, int | np.integer) or not 0 <= start < states:
        raise BadInput(f"start must be a state from 0 to {states - 1}, not {start!r}")

    found = (len(rewards), *rewards[0].shape) if has_sparse_rewards else np.shape(rewards)
    if found not in ((states, actions), (actions, states, states), (states,)):
        raise BadInput(
            f"R must be [from, action], which is {states, actions} here, or [action, from, to], "
            f"which is {actions, states, states}, and not {found}"
        )

    def paid(a: int, here: Any, there: Any) -> Any:
        if len(found) == 3:
            return np.ravel(rewards[a][here, there]) if len(here) else []
        return np.asarray(rewards)[(here, a)[: len(found)]]

    parts = [
        (p.row, np.full(p.nnz, a), p.col, p.data, paid(a, p.row, p.col), np.zeros(p.nnz, bool))
        for a, p in enumerate(matrices)
    ]
    columns = Columns(*map(np.concatenate, zip(*parts, strict=True)))
    names = [list(map(str, range(count))) for count in (states, actions)]
    return read_world(define("MDP", columns, names[0], names[1], int(start)))
