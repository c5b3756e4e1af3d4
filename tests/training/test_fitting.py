import numpy as np
import pytest

from caes_spiders.classify.structure import class_scores
from caes_spiders.schema.errors import CaesError
from caes_spiders.scoring.predictors import tree_scores
from caes_spiders.training.boosting import boost, exported
from caes_spiders.training.corpus import Corpus, Example
from caes_spiders.training.layout import search_weights


def test_the_randomized_search_is_seeded_and_keeps_its_weights_in_bounds():
    counts = np.random.default_rng(1).integers(0, 30, (80, 4))
    labels = (counts[:, 0] > counts[:, 2]).astype(int)
    weights = search_weights(counts, labels)
    assert (class_scores(weights, counts).argmax(axis=1) == labels).mean() > 0.95
    assert abs(weights).max() <= 1
    assert (weights == search_weights(counts, labels)).all()


def test_one_owner_s_sites_fall_in_one_fold(tmp_path):
    assert (
        len(
            {
                Example("content", tmp_path, {"site": site}).fold
                for site in ("shop.de", "shop.co.uk", "m.shop.com")
            }
        )
        == 1
    )


def test_a_folder_that_is_no_corpus_is_named(tmp_path):
    with pytest.raises(CaesError, match=r"index\.jsonl is missing"):
        Corpus(tmp_path).examples("content")


def test_exported_trees_score_as_lightgbm_does():
    rows = np.random.default_rng(1).integers(0, 50, (2000, 5)).astype(np.float32)
    booster = boost(rows, rows[:, 0] * rows[:, 1] > 500, np.ones(len(rows)), trees=10, learning_rate=0.3)
    assert tree_scores(exported(booster), rows) == pytest.approx(
        booster.predict(rows, raw_score=True), abs=1e-4
    )
