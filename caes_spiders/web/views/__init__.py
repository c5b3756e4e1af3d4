"""The screens: a router for each."""

from caes_spiders.web.views import (
    catalogue,
    currencies,
    extract,
    page,
    products,
    run,
    search,
    site_map,
    sources,
    start,
    teaching,
    upkeep,
    watches,
)

VIEWS = (
    start, run, page, extract, site_map, watches, products, catalogue, currencies, search, sources, upkeep,
    teaching,
)  # fmt: skip
