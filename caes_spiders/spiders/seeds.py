"""Where a crawl starts: the user's addresses or a search's results, a few at a time."""

from collections.abc import AsyncIterator

from caes_spiders.crawling.context import Crawl
from caes_spiders.downloads.gate import origin_of
from caes_spiders.engines import gather_results
from caes_spiders.engines.search import Search, SearchError
from caes_spiders.frontier.target import Target
from caes_spiders.spiders.arguments import Arguments
from caes_spiders.spiders.engine_web import EngineWeb
from caes_spiders.spiders.order import Order

SEEDS_AT_ONCE = 1000


class Seeds:
    def __init__(self, crawl: Crawl, arguments: Arguments, order: Order) -> None:
        self.crawl, self.arguments, self.order = crawl, arguments, order

    async def __aiter__(self) -> AsyncIterator[list[Target]]:
        addresses = self.arguments.urls or await self.search()
        for start in range(0, len(addresses), SEEDS_AT_ONCE):
            some = addresses[start : start + SEEDS_AT_ONCE]
            yield [self.target_for(url, rank) for rank, url in enumerate(some, start + 1)]

    def target_for(self, url: str, rank: int) -> Target:
        trusted = self.trusted(url if self.arguments.urls else None)
        return Target(url, rank, bool(self.arguments.follow), trusted, priority=self.order.priority(url))

    async def search(self) -> list[str]:
        given, crawl, results = self.arguments, self.crawl, dict[str, str]()
        search = Search(
            query=given.q or "",
            max_results=given.max_results,
            site=given.site,
            lang=given.lang,
            country=given.country,
            settings=crawl.configuration.services,
            profile=crawl.profile,
            notes=crawl.notes,
        )
        try:
            await gather_results(given.engine or "", search, EngineWeb(crawl, self.trusted(None)), results)
        except SearchError as error:
            crawl.fail(f"{error}{f' The first {len(results)} results were crawled.' * bool(results)}")
            if results:
                crawl.incomplete.append(f"The search failed after {len(results)} results.")
        if not results and not crawl.failure:
            crawl.notes.add("The search has no results.")
        return list(results.values())

    def trusted(self, url: str | None) -> str | None:
        """Return the origin that the operator named, and that may so be private."""
        named = url or self.arguments.site_address
        return origin_of(named) if named and self.crawl.configuration.trust_arguments else None
