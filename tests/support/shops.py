"""A shop's pages as results, for tests that begin after extraction."""

from urllib.parse import urljoin

from caes_spiders.schema.blank import blank
from caes_spiders.schema.pages import CrawledPage
from caes_spiders.schema.result import Product, Record, Variant
from caes_spiders.text.urls import site_of

SHOP = "https://shop.example"


def crawled(path, **values):
    url = urljoin(SHOP, path)
    return CrawledPage(url=url, site=site_of(url), **values)


def product(path, name="Kettle", price="39.90", *, canonical=None, redirected_from=None, **fields):
    stated = {"name": name, "price": price, "currency": "EUR", "availability": "InStock"}
    return crawled(
        path,
        title=name,
        page_type="product",
        extractors=["product"],
        product=blank(Product) | stated | fields,
        canonical_url=canonical and urljoin(SHOP, canonical),
        redirected_from=[urljoin(SHOP, redirected_from)] if redirected_from else [],
    )


def variant(size, price, **fields):
    return blank(Variant) | {"name": size, "options": {"size": size}, "price": price} | fields


def listing(cards, path="/all"):
    """Return a list of records, given as (name, price) by address."""
    records = [
        blank(Record)
        | {"url": urljoin(SHOP, link), "title": name, "price": price, "currency": "EUR", "text": name}
        for link, (name, price) in cards.items()
    ]
    return crawled(path, title="All", page_type="product_list", extractors=["records"], records=records)
