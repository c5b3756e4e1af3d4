"""The search of the sample web."""

from collections.abc import AsyncIterator

from caes_spiders.crawling.engines.asking import Search, Web
from caes_spiders.demo.assortment import search_results


async def pages(search: Search, web: Web) -> AsyncIterator[list[str]]:
    yield search_results(search.keywords)
