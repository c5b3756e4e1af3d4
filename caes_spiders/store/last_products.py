"""The product pages that earlier runs left, which a new crawl of their site has to account for."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from caes_spiders.store import tables as t
from caes_spiders.store.pages import is_at, read_pages
from caes_spiders.text.urls import page_key, site_of


def product_urls(connection: Connection, site: str) -> Sequence[str]:
    is_live = t.pages.c.site == site, t.pages.c.page_type == "product", t.pages.c.gone.is_not(True)
    return connection.scalars(select(t.pages.c.url).where(*is_live)).all()


def variant_urls(connection: Connection, url: str) -> list[str]:
    """Return the other pages of its site on which a stored product's variants stood."""
    urls = [
        variant["url"]
        for page in read_pages(connection, is_at(url))
        if page.product
        for variant in page.product["variants"]
    ]
    return [one for one in urls if one and page_key(one) != page_key(url) and site_of(one) == site_of(url)]
