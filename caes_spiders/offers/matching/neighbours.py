"""The pairs of offers worth comparing: each with the few whose names are most like its own."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from caes_spiders.offers.matching.name_matrices import Index, numbered
from caes_spiders.scoring.predictors import Ints

# Exact items need more, as a model's other colours are as near.
NEIGHBOURS, EXACT_NEIGHBOURS = 18, 22
# The offers that share a common form are cut into blocks of this size, in the order of their names. An offer
# looks through its rarest forms' blocks until it has met `MAX_MET` others, which keeps the whole linear.
BLOCK_SIZE, MAX_MET = 150, 900
# Only this many offers of one name can be found, or they would crowd out every other wording.
MAX_COPIES = 6
BATCH = 2000


def neighbour_pairs(index: Index) -> tuple[Ints, Ints]:
    """Return the two offers of each pair, the lower index first."""
    vectors = in_blocks(index.search_vectors(), alphabetical_ranks(index))
    names = numbered(offer.name.words for offer in index.offers)
    is_findable = ranks_within(names, np.arange(index.size)) < MAX_COPIES
    queries = rarest_forms(vectors, MAX_MET * (2 if index.is_exact else 1))
    postings = vectors.multiply(is_findable[:, None]).T.tocsr()
    postings.eliminate_zeros()
    keys = []
    for start in range(0, index.size, BATCH):
        scores = (queries[start : start + BATCH] @ postings).tocoo()
        best = ranks_within(scores.row, -scores.data) <= (EXACT_NEIGHBOURS if index.is_exact else NEIGHBOURS)
        first, second = scores.row[best].astype(np.intp) + start, scores.col[best].astype(np.intp)
        keys.append((np.minimum(first, second) * index.size + np.maximum(first, second))[first != second])
    first, second = np.divmod(np.unique(np.concatenate(keys)), index.size)
    return first, second


def alphabetical_ranks(index: Index) -> Ints:
    order = sorted(range(index.size), key=lambda row: index.offers[row].name.words)
    return np.argsort(order)


def ranks_within(groups: NDArray[Any], values: NDArray[Any]) -> Ints:
    """Return each value's place among those of its group, from 0 for the lowest."""
    if not len(values):
        return np.zeros(0, dtype=np.intp)
    # One sort of a combined key is several times as fast as a sort by two keys.
    order = np.argsort(groups * (2 * float(np.ptp(values)) + 1) + values.astype(np.float64), kind="stable")
    sizes = np.bincount(groups)
    ranks = np.empty(len(order), dtype=np.intp)
    ranks[order] = np.arange(len(order)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return ranks


def in_blocks(vectors: sparse.csr_array, name_ranks: Ints) -> sparse.csr_array:
    """Return the vectors with a column for each block of each form."""
    cells = vectors.tocoo()
    sizes = np.bincount(cells.col, minlength=vectors.shape[1])
    blocks = -(-sizes // BLOCK_SIZE)
    block = ranks_within(cells.col, name_ranks[cells.row]) * blocks[cells.col] // sizes[cells.col]
    columns = (np.cumsum(blocks) - blocks)[cells.col] + block
    return sparse.csr_array((cells.data, (cells.row, columns)), shape=(vectors.shape[0], blocks.sum() + 1))


def rarest_forms(vectors: sparse.csr_array, most_met: int) -> sparse.csr_array:
    cells = vectors.tocoo()
    order = np.lexsort((-cells.data, cells.row))
    met = np.concatenate(([0], np.cumsum(np.bincount(cells.col)[cells.col[order]])))
    kept = order[met[1:] - met[vectors.indptr[cells.row]] <= most_met]
    return sparse.csr_array((cells.data[kept], (cells.row[kept], cells.col[kept])), shape=vectors.shape)
