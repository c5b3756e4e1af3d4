import gzip
import json
from random import Random

import pytest

from caes_spiders.fields.candidates import load_scorer
from caes_spiders.fields.product import read_product
from caes_spiders.page import Page
from caes_spiders.training import product
from caes_spiders.training.composed_stock import restocked
from caes_spiders.training.corpus import Corpus
from caes_spiders.training.shop_labels import without_markup
from tests.support.products import BUY, NAME, json_ld, offer, product_page, thing

CARDS = "".join(f'<li><a href="/{n}"><h3>Toaster {n}</h3></a> <b>€2{n}.00</b></li>' for n in range(3))
# Common sense takes the first price. These shops' labels say that the one in a table is right.
BODY = f"<p>€50.00</p><table><tr><td>€70.00</td></tr></table>{BUY}<h2>Related</h2><ul>{CARDS}</ul>"


def corpus_of(folder, page, labels, sites=40):
    for name in ("shops", "products", "content", "shop_lists"):
        (folder / name).mkdir()
        (folder / name / "index.jsonl").touch()
    rows = [
        {"file": f"{n}.gz", "url": f"https://shop{n}.com/k", "site": f"shop{n}.com", **labels}
        for n in range(sites)
    ]
    for row in rows:
        (folder / "shops" / row["file"]).write_bytes(gzip.compress(page.encode()))
    (folder / "shops" / "index.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return Corpus(folder)


@pytest.mark.parametrize(
    ("head", "labels"),
    [("", {"price": ["70"]}), (json_ld(thing(offers=offer(70))), {})],
    ids=["from labels", "from hidden markup"],
)
def test_training_learns_where_the_price_stands(tmp_path, head, labels):
    unmarked = Page(product_page(BODY))
    assert read_product(unmarked, load_scorer("product"))["price"] == "50.00"
    product.train(corpus_of(tmp_path, product_page(BODY, head), labels), tmp_path)
    assert read_product(unmarked, load_scorer("product", tmp_path))["price"] == "70.00"


def test_a_priced_page_also_teaches_that_a_suggestion_s_price_is_none(tmp_path):
    (example,) = corpus_of(tmp_path, product_page(BODY), {"price": ["70"]}, sites=1).examples("shops")
    priced, unpriced = (one.choice for one in product.questions_of(example) if one.field == "price")
    assert list(priced.right) == [False, True, False, False, False]
    assert list(unpriced.right) == [False] * 3


def test_taking_the_markup_out_leaves_the_text_and_the_scripts():
    head = json_ld(thing()) + '<meta property="og:title" content="K2"><script>var a = typeof b</script>'
    body = '<div itemscope itemtype="https://schema.org/Offer"><meta itemprop="price" content="5"><b typeof="Offer" itemprop=price>€5</b> a property of ours</div>'
    page = Page(without_markup(product_page(body, head)))
    assert (page.declared.items, page.declared.meta) == ([], {})
    assert page.text_of(page.nodes("main")[0]) == f"{NAME} €5 a property of ours"
    assert "typeof b" in page.html


def test_a_page_on_sale_also_teaches_how_it_would_look_sold_out():
    page = Page(product_page(f'<p>€50.00</p><p class="stock">In stock</p>{BUY}'))
    signs = product.candidates_of(page, {})["availability"]
    pages = [other for seed in range(20) for other in restocked(page, signs, Random(seed))]
    assert [other.availability for other in pages] == ["OutOfStock", "InStock"] * 20
    for other in pages:
        assert "€50.00" in other.page.html
        assert ">In stock<" not in other.page.html
        assert (BUY in other.page.html) == ("{button}" in other.layout)
