"""What all fits share: the seed, and the choice of columns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

SEED = 0
# A token seen on fewer sites says something about those sites, and nothing about others.
LEAST_SITES = 3


def widespread(matrix: sparse.csr_array, sites: NDArray[Any]) -> NDArray[np.intp]:
    """Return the columns that are set on several sites, given each row's site."""
    numbers = np.unique(sites, return_inverse=True)[1]
    by_site = sparse.csr_array((np.ones(len(sites)), (numbers, np.arange(len(sites))))) @ abs(matrix)
    return np.flatnonzero(np.bincount(by_site.indices, minlength=matrix.shape[1]) >= LEAST_SITES)
