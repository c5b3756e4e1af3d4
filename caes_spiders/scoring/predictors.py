"""Prediction from exported arrays, with numpy alone. `training.fitting` makes the arrays."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from caes_spiders.kernel import compiled
from caes_spiders.scoring.model_files import Arrays

Floats: TypeAlias = NDArray[np.float32]
Ints: TypeAlias = NDArray[np.intp]

# Rows scored at a time, which bounds memory on huge pages.
BATCH = 256


def sigmoid(scores: NDArray[Any]) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(scores / 2), dtype=np.float32)


def softmax(scores: NDArray[Any]) -> Floats:
    shifted = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(shifted / shifted.sum(axis=-1, keepdims=True), dtype=np.float32)


def tree_scores(model: Arrays, rows: NDArray[Any]) -> Floats:
    """Return the log-odds that boosted trees give each row."""
    return np.asarray(leaf_sums(model, rows) + model["tree_bias"], dtype=np.float32)


@compiled
def leaf_sums(model: Arrays, rows: NDArray[Any]) -> NDArray[np.float64]:
    """Return each row's sum of leaves, in double precision so that the order of adding does not show."""
    values = model["tree_values"]
    first_leaves = np.arange(0, values.size, values.shape[1])[:, None]
    sums = np.empty(len(rows))
    for start in range(0, len(rows), BATCH):
        batch = slice(start, start + BATCH)
        above = rows[batch].T.take(model["split_features"], axis=0) > model["split_thresholds"][:, None]
        leaves = values.take(first_leaves + find_leaves(model["tree_splits"], above))
        sums[batch] = leaves.sum(axis=0, dtype=np.float64)
    return sums


def find_leaves(splits: Ints, above: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """Return the leaf of each tree for each row, given which rows pass each split.

    The trees are complete, and `splits` has their nodes a level at a time. All of them descend together, with
    a bit for each row at each node. A leaf's number has a bit for each turn on the way to it.
    """
    passes = np.packbits(above, axis=1)
    reached = np.full((1, splits.shape[1], passes.shape[1]), 255, dtype=np.uint8)
    leaves = np.zeros((splits.shape[1], above.shape[1]), dtype=np.uint8)
    while (width := len(reached)) <= len(splits):
        right = reached & passes.take(splits[width - 1 : 2 * width - 1], axis=0)
        leaves += np.unpackbits(np.bitwise_or.reduce(right), axis=1, count=above.shape[1]) * np.uint8(width)
        reached = np.concatenate((reached ^ right, right))
    return leaves
