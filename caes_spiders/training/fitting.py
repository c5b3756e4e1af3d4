"""Fit with scikit-learn, and export the arrays that `analysis.predictors` reads."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from sklearn.ensemble import HistGradientBoostingClassifier

from caes_spiders.analysis.models import Arrays, save_model
from caes_spiders.analysis.ranking import Features, as_matrix

SEED = 0
# A token seen on fewer sites says something about those sites, and nothing about others.
LEAST_SITES = 3


def widespread(matrix: sparse.csr_array, sites: NDArray[Any]) -> NDArray[np.intp]:
    """Return the columns that are set on several sites, given each row's site."""
    numbers = np.unique(sites, return_inverse=True)[1]
    by_site = sparse.csr_array((np.ones(len(sites)), (numbers, np.arange(len(sites))))) @ abs(matrix)
    return np.flatnonzero(np.bincount(by_site.indices, minlength=matrix.shape[1]) >= LEAST_SITES)


def fit_trees(rows: NDArray[Any], labels: NDArray[Any], **options: Any) -> Arrays:
    """Return boosted trees for two classes. Options are scikit-learn's; prediction costs trees × depth."""
    options = {"max_depth": 6, "early_stopping": False, "random_state": SEED, **options}
    fitted = HistGradientBoostingClassifier(**options).fit(rows.astype(np.float32), labels)
    roots, table = [], list[tuple[int, float, int, float]]()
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


def fit_ranker(
    name: str,
    pages: Sequence[tuple[Sequence[Features], Sequence[bool]]],
    folder: Path,
    penalty: float,
    prior: Features,
) -> None:
    """Save weights under which each page's right candidates, or else no answer, are likeliest.

    The labelled sets are small, so weights are held near a prior that common sense gives, or else near zero.
    """
    pages = [page for page in pages if page[0]]
    names = tuple(pages[0][0][0])
    rows = np.concatenate(
        [np.vstack([as_matrix(candidates), np.zeros(len(names))]) for candidates, _ in pages]
    )
    right = np.concatenate([[*labels, not any(labels)] for _, labels in pages]).astype(float)
    page_of = np.repeat(np.arange(len(pages)), [len(labels) + 1 for _, labels in pages])

    start = np.array([prior.get(feature, 0.0) for feature in names])

    def loss(weights: NDArray[Any]) -> tuple[float, NDArray[Any]]:
        odds = np.exp(np.clip(rows @ weights, -40, 40))
        every, good = np.bincount(page_of, odds), np.bincount(page_of, odds * right)
        slope = (odds / every[page_of] - odds * right / good[page_of]) @ rows
        drift = weights - start
        return np.log(every / good).sum() + penalty * drift @ drift / 2, slope + penalty * drift

    weights = minimize(loss, start, jac=True, method="L-BFGS-B").x
    save_model(name, names, folder, {"weights": weights.round(3)})
