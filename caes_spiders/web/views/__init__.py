"""The screens: a router for each."""

from caes_spiders.web.views import (
    catalogue,
    extract,
    lessons,
    page,
    products,
    run,
    search,
    site_map,
    sources,
    start,
    test,
    train,
    upkeep,
    watches,
)

ROUTERS = tuple(
    view.router
    for view in (
        *(start, run, page, extract, site_map, watches),
        *(products, catalogue, search, sources, upkeep),
        *(test, train, lessons),
    )
)
