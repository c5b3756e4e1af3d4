import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from caes_spiders.fields.candidates import TAUGHT, Candidate, Scorer, load_scorer
from caes_spiders.fields.candidates.features import NodeFeatures, meanings, path_features
from caes_spiders.fields.candidates.scorer import all_features, weighed
from caes_spiders.page import Page
from caes_spiders.training.candidates import Choice, fit_weights, save_scorer


def price(value, source="text", **features):
    return Candidate("price", value, source, features)


def test_spellings_of_one_value_pool_their_chances():
    scorer = Scorer({"price": {"any": 2, "big": 0.5}})
    assert scorer.value("price", [price("5", big=1), price("19.90"), price("19.9")]) == "19.90"
    assert scorer.value("price", [price("5", big=1), price("19.90"), price("199")]) == "5"


def test_none_is_chosen_where_no_value_is_likelier():
    scorer = Scorer({"price": {"any": 1, "struck": -3}})
    assert scorer.choose("price", [price("5", struck=1)]) is None
    assert scorer.choose("price", []) is None


def test_markup_is_evidence_that_other_evidence_can_outweigh():
    scorer = Scorer({"price": {"any": 1, "with markup": 2, "struck": -9, "big": 4}})
    assert scorer.value("price", [price("9"), price("5", "markup")]) == "5"
    assert scorer.value("price", [price("9", big=1), price("5", "markup"), price("5", struck=1)]) == "9"


def test_a_taught_value_wins_its_own_field_only():
    scorer = Scorer({"price": {"any": 9}, "name": {"any": 1}}).with_taught([price("7", TAUGHT)])
    assert scorer.value("price", [price("5")]) == "7"
    assert scorer.value("name", [Candidate("name", "Kettle", "text")]) == "Kettle"


@settings(derandomize=True, max_examples=40)
@given(st.lists(st.tuples(st.sampled_from("123"), st.sampled_from(["text", "markup"]), st.floats(-50, 50))))
def test_the_scorer_weighs_what_the_trainer_is_shown(rows):
    weights = {"any": 0.5, "markup": 1, "with markup": 2, "against text": -1, "mentions": 0.3, "size": 30}
    candidates = [price(value, source, size=size) for value, source, size in rows]
    scorer = Scorer({"price": weights})
    expected = [weighed(features, weights) for features in all_features(candidates)]
    assert scorer.scores("price", candidates) == pytest.approx(expected)
    assert sum(ranked.chance for ranked in scorer.rank("price", candidates)) <= 1 + 1e-9


def test_the_trainer_learns_a_value_and_learns_none(tmp_path):
    choices = []
    for site in "abcdef":
        choices.append(Choice.among([price("9", struck=1), price("5")], [False, True], site))
        choices.append(Choice.among([price("3", teaser=1)], [False], site))
    save_scorer("trial", {"price": fit_weights(choices, {}, penalty=0.1)}, tmp_path)
    scorer = load_scorer("trial", tmp_path)
    assert scorer.value("price", [price("20", struck=1), price("10")]) == "10"
    assert scorer.value("price", [price("20", teaser=1)]) is None


def test_the_trainer_keeps_a_prior_and_ignores_what_one_site_alone_shows():
    choices = [Choice.among([price("9"), price("5", quirk=1)], [False, True], "a")] * 9
    weights = fit_weights(choices, {"unseen": -2.0}, penalty=1)
    assert weights == {"unseen": -2.0}


@pytest.mark.parametrize("name", ["wasPrice", "price--old", "compare_at_price", "product-listPrice"])
def test_names_are_understood_however_they_are_spelt(name):
    assert {"old", "price"} <= meanings(name)


def test_a_node_and_a_key_path_are_described_by_their_names():
    page = Page('<div class="related"><p><a href="/b"><s id="oldPrice">5</s></a></p></div>')
    features = NodeFeatures(page).of(page.nodes("s")[0])
    assert {"in link", "struck", "named old", "around related"} <= features.keys()
    assert {"key price", "under delivery"} <= path_features(("state", "shipping", "price")).keys()
