"""Work that compiled code has done for it: by Python, or by a function compiled on its own."""

import numpy as np

from tdtui.arrays import Floats
from tdtui.compiler.fields import Compilable


class Outside(Compilable):
    """The question and the answer both go on a slate, since nothing else can cross."""

    has_state = False

    slate: Floats
    address: int  # of `work`, while a kernel runs
    shortcut: int  # of a C function that takes the slate and returns 1 if it did the work; or 0

    def __init__(self, size: int) -> None:
        self.slate = np.zeros(size)
        self.address = self.shortcut = 0

    def work(self) -> None:
        """This alone is always ordinary Python. Whatever it raises comes out of the kernel."""
        raise NotImplementedError


def call_out(outside: Outside) -> None:
    """The compiler has its own form of this."""
    outside.work()
