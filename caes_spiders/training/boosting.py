"""Boosted trees, fitted with LightGBM and exported as the arrays that `tree_scores` reads."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from caes_spiders.schema.errors import CaesError
from caes_spiders.scoring.model_files import Arrays
from caes_spiders.training.fitting import SEED

TREE_DEPTH = 6
OPTIONS = {
    "objective": "binary",
    "max_depth": TREE_DEPTH,
    "force_col_wise": True,
    "deterministic": True,
    "num_threads": 1,
    "seed": SEED,
    "verbose": -1,
}


def boost(rows: NDArray[Any], labels: NDArray[Any], weights: NDArray[Any], trees: int, **options: Any) -> Any:
    """Return LightGBM's model of two classes. The options are LightGBM's."""
    try:
        import lightgbm
    except ImportError as error:
        raise CaesError("Fitting this model needs LightGBM: pip install '.[train]'.") from error
    return lightgbm.train(OPTIONS | options, lightgbm.Dataset(rows, labels, weight=weights), trees)


def exported(booster: Any) -> Arrays:
    """Return the trees a level at a time, each filled out to the full depth. The first holds the bias."""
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
