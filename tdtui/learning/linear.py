"""Solves v = r + γ P v, for the chain P of one policy."""

from contextlib import suppress
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lgmres, splu

from tdtui.arrays import Floats
from tdtui.errors import BadInput

TANGLED = 1000  # states from which an arbitrary chain can swamp a direct solver


class ChainSolver:
    """Elimination is exact, and quick on maps and corridors. On a large tangle it fills the
    memory, but there iteration converges in a few rounds, so that is tried first."""

    def __init__(self, may_be_tangled: bool) -> None:
        self.iterates = may_be_tangled
        self.noise = 0.0  # how far any of the last values may be off, beyond its own rounding

    def values(self, chain: Any, reward: Floats, gamma: float) -> Floats:
        system = (sparse.eye_array(len(reward)) - gamma * chain).tocsc()
        if self.iterates and len(reward) > TANGLED:
            v, unfinished = lgmres(system, reward, rtol=1e-12, maxiter=12)
            self.iterates = not unfinished
            if self.iterates:
                self.noise = 1e-10 * abs(v).max()
                return np.asarray(v)
        self.noise = 0.0
        with suppress(RuntimeError):  # singular, to the precision of a float
            factors = splu(system, diag_pivot_thresh=0.0)  # I − γP needs no pivoting
            horizon = factors.solve(np.ones(len(reward)))
            if ((horizon > 0) & (horizon < 1e13)).all():
                return np.asarray(factors.solve(reward))
        raise BadInput("episodes last too long for exact values; use a lower γ")
