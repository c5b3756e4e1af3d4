"""Where a crawl starts: the user's addresses or a search's results, a few at a time."""

from collections.abc import AsyncIterator
from itertools import islice

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.downloads.gate import origin_of
from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.engines import gather_results
from caes_spiders.crawling.engines.search import Search, SearchError
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.signals import file_met
from caes_spiders.crawling.sites.leads import listed_lead
from caes_spiders.crawling.sites.scope import Prospect
from caes_spiders.crawling.sites.sitemap_walk import SitemapWalk
from caes_spiders.crawling.sites.sitemaps import is_sitemap, may_be_sitemap
from caes_spiders.spiders.arguments import Arguments
from caes_spiders.spiders.engine_web import EngineWeb
from caes_spiders.spiders.exploring import Explorer
from caes_spiders.spiders.order import Order
from caes_spiders.spiders.site_files import SiteFiles
from caes_spiders.spiders.url_tables import SCHEME

SEEDS_AT_ONCE = 1000


class Seeds:
    def __init__(self, crawl: Crawl, arguments: Arguments, order: Order, explorer: Explorer | None) -> None:
        self.crawl, self.arguments, self.order, self.explorer = crawl, arguments, order, explorer
        self.scope = arguments.scope
        crawl.crawler.signals.connect(self.take_sitemap, file_met)

    async def __aiter__(self) -> AsyncIterator[list[Target]]:
        addresses = self.arguments.urls or await self.search()
        targets = (self.target_for(url, rank) for rank, url in enumerate(addresses, 1))
        if self.explorer:
            async for some in self.explorer.seeds(list(targets)):
                yield some
            return
        sitemaps: dict[str, Target] = {}
        while some := list(islice(targets, SEEDS_AT_ONCE)):
            sitemaps |= {one.url: one for one in some if self.arguments.urls and may_be_sitemap(one.url)}
            yield [one for one in some if one.url not in sitemaps and not self.scope.exclude.match(one.url)]
        for sitemap in sitemaps.values():
            async for some in self.listed_in(sitemap):
                yield some

    async def listed_in(self, sitemap: Target) -> AsyncIterator[list[Target]]:
        """Yield the pages of a sitemap that the user named or, if it is none, the address itself."""
        walk = SitemapWalk(SiteFiles(self.crawl, sitemap.trusted), self.scope.hints)
        async for listed in walk.through([sitemap.url]):
            leads = filter(None, (listed_lead(url, listed.hint) for url in listed.urls))
            urls = [
                lead.url
                for lead in leads
                if self.scope.prospect(lead) != Prospect.UNLIKELY and self.scope.includes(lead.url)
            ]
            yield [
                Target(url, None, sitemap.follow, sitemap.trusted, priority=sitemap.priority) for url in urls
            ]
        if not walk.found:
            yield [sitemap]
        elif self.crawl.frontier:
            for failure in walk.failures:
                await self.crawl.frontier.add_gap(failure)

    async def take_sitemap(self, target: Target, body: bytes) -> None:
        """Queue the pages of a sitemap that the user named, though its address did not look like one."""
        if not (self.arguments.urls and target.rank and self.crawl.frontier and is_sitemap(body)):
            return
        if self.explorer:
            await self.explorer.read_named(target)
        else:
            async for some in self.listed_in(target):
                await self.crawl.frontier.add(some)
        raise Drop("unwanted", "a sitemap, whose pages were taken")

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
        if SCHEME.match(search.query):
            crawl.notes.add("The address was searched for as keywords. To crawl it, give it as `urls`.")
        if not results and not crawl.failure:
            crawl.notes.add("The search has no results.")
        return list(results.values())

    def trusted(self, url: str | None) -> str | None:
        """Return the origin that the operator named, and that may so be private."""
        named = url or self.arguments.site_address
        return origin_of(named) if named and self.crawl.configuration.trust_arguments else None
