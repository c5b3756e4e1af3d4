"""Which sites the knowledge base knows. Asking about any other would cost a hop to a thread, for nothing."""

from sqlalchemy import select

from caes_spiders.crawling.context import Crawl
from caes_spiders.store import tables as t


def stored_sites(crawl: Crawl) -> frozenset[str]:
    """Return the sites that were stored before this crawl began."""
    if crawl.database is None:
        return frozenset()
    with crawl.database.read() as connection:
        return frozenset(connection.scalars(select(t.sites.c.name)))
