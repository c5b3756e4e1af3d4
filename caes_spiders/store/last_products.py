"""The product pages that earlier runs left, which a new crawl of their site has to account for."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from caes_spiders.store import tables as t


def product_urls(connection: Connection, site: str) -> Sequence[str]:
    is_live = t.pages.c.site == site, t.pages.c.page_type == "product", t.pages.c.gone.is_not(True)
    return connection.scalars(select(t.pages.c.url).where(*is_live)).all()
