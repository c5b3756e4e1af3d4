"""ddgs, which reads public search pages: no key, and no promise that it works."""

import asyncio
from collections.abc import AsyncIterator
from itertools import chain, count

from caes_spiders.crawling.engines.asking import Search, SearchError, Web, urls_in
from caes_spiders.text.data import load_data

# Left to itself, ddgs asks encyclopedias first.
BACKENDS = "duckduckgo,brave,mojeek,yahoo,startpage"
SURE_QUERY = "weather"


async def pages(search: Search, web: Web) -> AsyncIterator[list[str]]:
    region = region_for(search)
    for number in count(1):
        found = await asyncio.to_thread(results, search.keywords, region, number)
        # ddgs reports being blocked and finding nothing alike. A query that must have results tells which.
        if not found and number == 1 and not await asyncio.to_thread(results, SURE_QUERY, region, 1):
            raise SearchError(
                "The keyless search (ddgs) is blocked, or there is no network. "
                "Try later, or set CAES_SEARXNG_URL, CAES_BRAVE_KEY or CAES_SERPER_KEY."
            )
        yield found


def region_for(search: Search) -> str:
    """Return the region, a country with a language, that is nearest to what was asked."""
    known, locale = load_data("search_locales")["ddgs"], search.locale
    regions = [tuple(region.split("-")) for region in known["regions"].split()]
    country, language = (
        known["countries"].get(locale.country, locale.country),
        locale.language_in(known["languages"]),
    )
    in_country = [region for region in regions if region[0] == country]
    in_language = [region for region in regions if region[1] == language]
    region = next(chain((one for one in in_country if one in in_language), in_country, in_language, regions))
    name = "-".join(region)
    if locale.country and region not in in_country:
        search.cannot_honour("ddgs", "country", locale.country, f"the region {name}")
    if language and region not in in_language:
        search.cannot_honour("ddgs", "lang", search.lang, f"the region {name}")
    return name


def results(keywords: str, region: str, number: int) -> list[str]:
    from ddgs import DDGS
    from ddgs.exceptions import DDGSException

    try:
        found = DDGS().text(keywords, region=region, max_results=None, page=number, backend=BACKENDS)
    except DDGSException:
        return []
    return urls_in(found, "href")
