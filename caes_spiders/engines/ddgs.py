"""ddgs, which reads public search pages: no key, and no promise that it works."""

import asyncio
from collections.abc import AsyncIterator
from itertools import count

from caes_spiders.engines.search import Search, SearchError, Web, addresses_in

# Left to itself, ddgs asks encyclopedias first.
BACKENDS = "duckduckgo,brave,mojeek,yahoo,startpage"
SURE_QUERY = "weather"


async def pages(search: Search, web: Web) -> AsyncIterator[list[str]]:
    region = f"{search.country or 'us'}-{search.lang or 'en'}"
    for number in count(1):
        found = await asyncio.to_thread(results, search.keywords, region, number)
        # ddgs reports being blocked and finding nothing alike. A query that must have results tells which.
        if not found and number == 1 and not await asyncio.to_thread(results, SURE_QUERY, region, 1):
            raise SearchError(
                "The keyless search (ddgs) is blocked, or there is no network. "
                "Try later, or set CAES_SEARXNG_URL, CAES_BRAVE_KEY or CAES_SERPER_KEY."
            )
        yield found


def results(keywords: str, region: str, number: int) -> list[str]:
    from ddgs import DDGS
    from ddgs.exceptions import DDGSException

    try:
        found = DDGS().text(keywords, region=region, max_results=None, page=number, backend=BACKENDS)
    except DDGSException:
        return []
    return addresses_in(found, "href")
