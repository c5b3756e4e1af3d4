"""Fit with scikit-learn, and export the arrays that `analysis.predictors` reads."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier

from caes_spiders.analysis.models import Arrays

SEED = 0
TREE_DEPTH = 6
# A token seen on fewer sites says something about those sites, and nothing about others.
LEAST_SITES = 3


def widespread(matrix: sparse.csr_array, sites: NDArray[Any]) -> NDArray[np.intp]:
    """Return the columns that are set on several sites, given each row's site."""
    numbers = np.unique(sites, return_inverse=True)[1]
    by_site = sparse.csr_array((np.ones(len(sites)), (numbers, np.arange(len(sites))))) @ abs(matrix)
    return np.flatnonzero(np.bincount(by_site.indices, minlength=matrix.shape[1]) >= LEAST_SITES)


def fit_trees(
    rows: NDArray[Any], labels: NDArray[Any], weights: NDArray[Any] | None = None, /, **options: Any
) -> Arrays:
    """Return boosted trees for two classes, each filled out to the full depth. Options are scikit-learn's."""
    options = {"max_depth": TREE_DEPTH, "early_stopping": False, "random_state": SEED, **options}
    fitted = HistGradientBoostingClassifier(**options).fit(rows.astype(np.float32), labels, weights)
    numbers: dict[tuple[int, float], int] = {}
    splits, values = [], []
    trees, bias = private_parts(fitted)
    for nodes in trees:
        level, tests = np.zeros(1, dtype=np.intp), []
        for _ in range(TREE_DEPTH):
            tests += nodes[level][["feature_idx", "num_threshold"]].tolist()
            # Both children of an early leaf are that leaf.
            level = np.concatenate(
                [np.where(nodes["is_leaf"][level], level, nodes[side][level]) for side in ("left", "right")]
            )
        splits.append([numbers.setdefault(test, len(numbers)) for test in tests])
        values.append(nodes["value"][level])
    features, thresholds = zip(*numbers, strict=True)
    return {
        "split_features": np.array(features, dtype=np.intp),
        "split_thresholds": np.array(thresholds, dtype=np.float32),
        "tree_splits": np.array(splits, dtype=np.intp).T,
        "tree_values": np.array(values, dtype=np.float32),
        "tree_bias": np.array(bias, dtype=np.float32),
    }


def private_parts(fitted: HistGradientBoostingClassifier) -> tuple[list[NDArray[Any]], float]:
    """Return each tree's nodes, and the score before any tree. scikit-learn has no public way to them.

    Hence the upper bound on its version, and a test that the exported trees score as its own do.
    """
    return [predictor.nodes for (predictor,) in fitted._predictors], fitted._baseline_prediction.item()
