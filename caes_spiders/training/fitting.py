"""Fitting with scikit-learn: the seed, the choice of columns, and boosted trees for small sets."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier

from caes_spiders.scoring.model_files import Arrays
from caes_spiders.training.trees import TREE_DEPTH, Tree, tree_arrays

SEED = 0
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
    """Return boosted trees for two classes, as arrays. Options are scikit-learn's."""
    options = {"max_depth": TREE_DEPTH, "early_stopping": False, "random_state": SEED, **options}
    fitted = HistGradientBoostingClassifier(**options).fit(rows.astype(np.float32), labels, weights)
    trees, bias = private_parts(fitted)
    return tree_arrays([tree_from(nodes, 0) for nodes in trees], bias)


def tree_from(nodes: NDArray[Any], place: int) -> Tree:
    node = nodes[place]
    children = () if node["is_leaf"] else (tree_from(nodes, node["left"]), tree_from(nodes, node["right"]))
    return Tree(int(node["feature_idx"]), float(node["num_threshold"]), float(node["value"]), children)


def private_parts(fitted: HistGradientBoostingClassifier) -> tuple[list[NDArray[Any]], float]:
    """Return each tree's nodes, and the score before any tree. scikit-learn has no public way to them.

    Hence the upper bound on its version, and a test that the exported trees score as its own do.
    """
    return [predictor.nodes for (predictor,) in fitted._predictors], fitted._baseline_prediction.item()
