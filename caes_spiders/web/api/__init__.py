"""The HTTP API: a router for each subject."""

from caes_spiders.web.api import (
    crawls,
    exchange,
    extract,
    fields,
    lessons,
    products,
    search,
    sources,
    topics,
    watches,
)

PREFIX = "/api"
ROUTERS = (
    extract.router,
    crawls.router,
    search.router,
    sources.router,
    exchange.router,
    products.router,
    lessons.router,
    watches.router,
    fields.router,
    topics.router,
)
