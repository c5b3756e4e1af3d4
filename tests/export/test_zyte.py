import subprocess
import sys

import pytest
import zyte_common_items as zyte
from itemadapter import ItemAdapter

from caes_spiders import Result, extract, to_zyte
from caes_spiders.schema.blank import blank
from caes_spiders.schema.result import Record
from tests.support.products import BUY, NAME, URL, json_ld, offer, product_page, thing


class Adapter(ItemAdapter):
    """Serialises as Zyte's own feeds do, with no empty fields."""

    ADAPTER_CLASSES = (zyte.ZyteItemAdapter, *ItemAdapter.ADAPTER_CLASSES)


def test_a_product_page_gives_a_product_with_its_variants():
    variants = [
        thing(
            sku=f"K2-{size}", size=size, material="steel", gtin13=gtin, offers=offer(price, url=f"?v={size}")
        )
        for size, price, gtin in (("S", 19, "4006381333931"), ("L", 24, "9780306406157"))
    ]
    markup = thing(hasVariant=variants, brand="Velda", image="/k2.jpg", aggregateRating={"ratingValue": 4.5})
    item = to_zyte(extract(product_page(f"<p><s>€25</s> €19</p>{BUY}", json_ld(markup)), URL))
    assert isinstance(item, zyte.Product)
    assert (item.url, item.name, item.brand.name, item.sku) == (URL, NAME, "Velda", "K2-S")
    assert (item.price, item.regularPrice, item.currency, item.availability) == (
        "19.00",
        "25.00",
        "EUR",
        "InStock",
    )
    assert (item.mainImage.url, item.aggregateRating.bestRating) == ("https://hearth.example/k2.jpg", 5)
    assert [(one.size, one.gtin[0].type) for one in item.variants] == [("S", "gtin13"), ("L", "isbn13")]
    assert item.variants[0].additionalProperties == [zyte.AdditionalProperty(name="material", value="steel")]
    written = Adapter(item).asdict()
    assert Adapter(zyte.Product.from_dict(written)).asdict() == written


def test_a_list_gives_its_products_and_its_next_page():
    record = {**blank(Record), "title": NAME, "url": URL, "price": "12.345", "currency": "KWD"}
    trail = [{"name": "Kitchen", "url": None}]
    result = Result(
        url=URL,
        title="Kettles",
        page_type="product_list",
        records=[record],
        next_page=URL + "?p=2",
        breadcrumbs=trail,
    )
    item = to_zyte(result)
    assert isinstance(item, zyte.ProductList)
    assert (item.categoryName, item.paginationNext.url, item.breadcrumbs[0].name) == (
        "Kettles",
        URL + "?p=2",
        "Kitchen",
    )
    assert [(one.name, one.price, one.currency) for one in item.products] == [(NAME, "12.345", "KWD")]


@pytest.mark.parametrize("page_type", ["article", "review", "documentation"])
def test_prose_gives_an_article_and_not_its_comments(page_type):
    article = {"body": "It boils.", "authors": ["The kitchen desk"], "modified": "2026-02-01"}
    comment = {"author": None, "published": None, "text": "Mine leaks.", "markdown": "Mine leaks."}
    item = to_zyte(
        Result(
            url=URL,
            title="Tested",
            published="2026-01-30",
            page_type=page_type,
            article=article,
            posts=[comment],
        )
    )
    assert isinstance(item, zyte.Article)
    assert (item.headline, item.articleBody) == ("Tested", "It boils.")
    assert (item.datePublished, item.dateModified) == ("2026-01-30T00:00:00Z", "2026-02-01T00:00:00Z")
    assert [author.name for author in item.authors] == ["The kitchen desk"]


def test_a_forum_page_gives_a_thread():
    post = {"author": "user7", "published": "2026-01-05", "text": "Mine leaks.", "markdown": "Mine leaks."}
    item = to_zyte(Result(url=URL, title="Leaks", page_type="forum", posts=[post]))
    assert isinstance(item, zyte.ForumThread)
    assert (item.topic.name, item.posts[0].text, item.posts[0].datePublished) == (
        "Leaks",
        "Mine leaks.",
        "2026-01-05T00:00:00Z",
    )


def test_a_result_with_no_address_is_refused():
    with pytest.raises(ValueError, match="url="):
        to_zyte(Result(page_type="article"))


def test_without_the_extra_only_the_call_fails_and_it_names_the_extra():
    program = "import sys; sys.modules['zyte_common_items'] = None; from caes_spiders import Result, to_zyte; print('imported'); to_zyte(Result(url='x'))"
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert run.stdout == "imported\n"
    assert "caes[zyte]" in run.stderr
