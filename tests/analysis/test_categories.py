from importlib.resources import files

import numpy as np
import pytest

from caes_spiders import Profile, extract
from caes_spiders.analysis.choice import choose_extractors
from caes_spiders.analysis.models import ModelError, save_model
from caes_spiders.analysis.structure import COUNTS, class_scores
from caes_spiders.demo.pages import answer
from caes_spiders.extractors.table import EXTRACTORS
from tests.support import pages


def test_the_thesis_s_worked_example():
    counts = [0, 121, 0, 0, 27, 148, 0, 0, 83, 339, 152, 21, 124]
    weights = [(0.6, -0.5), (0.6, -0.5), (0.2, 0.2), (-0.2, 0), (-0.2, -0.8), (-1, -0.8), (0, -0.8), (-0.4, -0.6),
               (1, -0.8), (0, -0.6), (-0.2, 0.4), (0.8, -0.6), (0.6, 1)]  # fmt: skip
    assert class_scores(np.array(weights), np.array(counts)) == pytest.approx([63.0, -298.1], abs=0.05)


@pytest.mark.parametrize(
    ("html", "page_type"),
    [
        (pages.product(), "product"),
        (pages.product_list(range(1, 4)), "product_list"),
        (pages.product_list(range(1, 25)), "product_list"),
        (pages.review("Norvia Aster 5"), "review"),
        (pages.article(), "article"),
        (answer("kestrel.sample.test", "/product/quillon-wren-3-64-gb", {})[2], "product"),
        (answer("sykorka.sample.test", "/product/quillon-wren-3-64-gb", {})[2], "product"),
        (answer("sykorka.sample.test", "/search", {"slovo": "norvia"})[2], "product_list"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_the_type_is_told_with_no_address(html, page_type):
    result = extract(html)
    assert result.page_type == page_type
    assert sum(result.page_types.values()) == pytest.approx(1, abs=0.001)


@pytest.mark.parametrize(
    ("title", "topic"),
    [
        ("Orla front load washing machine", "washers_dryers"),
        ("Kabellose Kopfhörer von Orla", "audio"),
        ("Orla dry dog food", "pets"),
    ],
)
def test_a_product_has_its_topic(title, topic):
    assert extract(pages.product(title)).topic == topic


def test_a_page_on_no_topic_has_none_until_the_user_adds_one():
    html = pages.article(
        "Keeping bees", "A beehive needs a queen, and the beekeeper must watch each hive for mites."
    )
    assert extract(pages.article()).topic is None
    assert (
        extract(html, profile=Profile(topics={"bees": ["bees", "beehive", "beekeeper", "hive"]})).topic
        == "bees"
    )


def test_two_plausible_types_both_get_their_extractors_but_contacts_wait_to_be_asked():
    chosen = choose_extractors(
        list(EXTRACTORS), {"product": 0.7, "product_list": 0.25, "article": 0.05}, Profile()
    )
    assert set(chosen) == {"product", "attributes", "differential", "media", "records"}


def test_a_damaged_or_mismatched_model_gets_a_clear_error(tmp_path):
    (tmp_path / "layout.npz").write_bytes(
        files("caes_spiders.models").joinpath("layout.npz").read_bytes()[:300]
    )
    with pytest.raises(ModelError, match="is damaged"):
        extract(pages.article(), profile=Profile(models=tmp_path))
    save_model("layout", COUNTS[1:], tmp_path, {})
    with pytest.raises(ModelError, match="other features"):
        extract(pages.article(), profile=Profile(models=tmp_path))
    save_model("layout", COUNTS, tmp_path, {"format": 2})
    with pytest.raises(ModelError, match="format 2"):
        extract(pages.article(), profile=Profile(models=tmp_path))
