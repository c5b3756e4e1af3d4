"""Boosted trees for the block model's many rows, fitted with LightGBM and exported for `tree_scores`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from caes_spiders.analysis.models import Arrays
from caes_spiders.errors import CaesError
from caes_spiders.training.fitting import SEED, TREE_DEPTH

# Thresholds drawn at random (`extra_trees`) carry over to new sites better than the best ones do.
OPTIONS = {
    "objective": "binary",
    "max_depth": TREE_DEPTH,
    "num_leaves": 48,
    "min_data_in_leaf": 100,
    "max_bin": 31,
    "extra_trees": True,
    "feature_fraction": 0.25,
    "bin_construct_sample_cnt": 30_000,
    "force_col_wise": True,
    "deterministic": True,
    "num_threads": 1,
    "seed": SEED,
    "verbose": -1,
}


def boost(rows: NDArray[Any], labels: NDArray[Any], weights: NDArray[Any], trees: int, rate: float) -> Any:
    """Return LightGBM's model of two classes."""
    try:
        import lightgbm
    except ImportError as error:
        raise CaesError("Fitting the block model needs LightGBM: pip install 'caes[train]'.") from error
    dataset = lightgbm.Dataset(rows, labels, weight=weights)
    return lightgbm.train(OPTIONS | {"learning_rate": rate}, dataset, trees)


def exported(booster: Any) -> Arrays:
    """Return the trees as arrays, each filled out to the full depth."""
    numbers: dict[tuple[int, float], int] = {}
    splits, values = [], []
    for tree in booster.dump_model()["tree_info"]:
        level, tests = [tree["tree_structure"]], []
        for _ in range(TREE_DEPTH):
            tests += [(node.get("split_feature", 0), node.get("threshold", 0.0)) for node in level]
            # Both children of an early leaf are that leaf.
            level = [node.get(side, node) for side in ("left_child", "right_child") for node in level]
        splits.append([numbers.setdefault(test, len(numbers)) for test in tests])
        values.append([node["leaf_value"] for node in level])
    features, thresholds = zip(*numbers, strict=True)
    return {
        "split_features": np.array(features, dtype=np.intp),
        "split_thresholds": np.array(thresholds, dtype=np.float32),
        "tree_splits": np.array(splits, dtype=np.intp).T,
        "tree_values": np.array(values, dtype=np.float32),
        "tree_bias": np.array(0, dtype=np.float32),
    }
