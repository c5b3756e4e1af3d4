"""Types for a loop that Cython compiles. In the kernel, `typed.pxi` gives each of these names its C form."""

from operator import index
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

__all__ = ["Flag", "Index", "Numbers", "shared"]

Index: TypeAlias = int
Flag: TypeAlias = bool

shared = index
"""Return a number as it is. The kernel gives an object that all pages share, and need not make one."""


class Numbers(list[int]):
    """Whole numbers that are appended one by one, and then become an array."""

    def array(self) -> NDArray[np.intp]:
        return np.fromiter(self, np.intp, len(self))
