"""The HTTP API: a router for each subject."""

from caes_spiders.web.api import (
    crawls,
    entities,
    exchange,
    extract,
    fields,
    lessons,
    pages,
    patterns,
    products,
    search,
    site_map,
    sources,
    topics,
    watches,
)

PREFIX = "/api"
ROUTERS = (
    extract.router,
    site_map.router,
    crawls.router,
    pages.router,
    search.router,
    sources.router,
    exchange.router,
    products.router,
    lessons.router,
    watches.router,
    fields.router,
    topics.router,
    patterns.router,
    entities.router,
)
