"""Fit with scikit-learn, and export the arrays that `analysis.predictors` reads."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier

from caes_spiders.analysis.models import Arrays

SEED = 0


def fit_trees(
    rows: NDArray[Any], labels: NDArray[Any], weights: NDArray[Any] | None = None, **options: Any
) -> Arrays:
    """Return boosted trees for two classes. Options are scikit-learn's; prediction costs trees × depth."""
    options = {"max_depth": 6, "early_stopping": False, "random_state": SEED, **options}
    fitted = HistGradientBoostingClassifier(**options).fit(rows.astype(np.float32), labels, weights)
    roots, table = [], []
    for (predictor,) in fitted._predictors:
        root, order = len(table), [0]
        roots.append(root)
        for position, index in enumerate(order):  # breadth first, so that a right child follows its left
            node = predictor.nodes[index]
            if node["is_leaf"]:
                table.append((0, np.inf, root + position, node["value"]))
            else:
                table.append((node["feature_idx"], node["num_threshold"], root + len(order), 0.0))
                order += [node["left"], node["right"]]
    feature, threshold, left, value = zip(*table, strict=True)
    return {
        "tree_roots": np.array(roots, dtype=np.intp),
        "tree_feature": np.array(feature, dtype=np.intp),
        "tree_threshold": np.array(threshold, dtype=np.float32),
        "tree_left": np.array(left, dtype=np.intp),
        "tree_value": np.array(value, dtype=np.float32),
        "tree_depth": np.array(max(predictor.get_max_depth() for (predictor,) in fitted._predictors)),
        "tree_bias": np.array(fitted._baseline_prediction.item(), dtype=np.float32),
    }
