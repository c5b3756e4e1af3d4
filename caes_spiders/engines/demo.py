"""The search of the sample web."""

from collections.abc import AsyncIterator

from caes_spiders.demo.catalogue import search_results
from caes_spiders.engines.search import Search, Web


async def pages(search: Search, web: Web) -> AsyncIterator[list[str]]:
    yield search_results(search.keywords)
