"""The HTTP API: a router for each subject."""

from caes_spiders.web.api import crawls, extract, lessons, products, search, watches

PREFIX = "/api"
ROUTERS = (
    extract.router,
    crawls.router,
    search.router,
    products.router,
    lessons.router,
    watches.router,
)
