"""Where a crawl starts: the user's URLs or a search's results, a few at a time."""

from collections.abc import AsyncIterator, Iterator, Mapping
from functools import partial
from itertools import count

from caes_spiders.classify.topic import NO_TOPIC, keyword_shares, topic_scores
from caes_spiders.crawling.cluster.coordinator import Coordinator
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.downloads.gate import origin_of
from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.engines import gather_results
from caes_spiders.crawling.engines.asking import Search, SearchError
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.signals import file_met
from caes_spiders.crawling.sites.sitemaps import is_sitemap
from caes_spiders.spiders.engine_web import EngineWeb
from caes_spiders.spiders.following import Follower
from caes_spiders.spiders.url_tables import SCHEME
from caes_spiders.store.sources import rank_sources
from caes_spiders.text.urls import is_listed, site_of

# A site's priority is its quality. One on the white list comes before all others.
UNKNOWN_QUALITY, WHITE_LIST = 40, 10_000


class Seeds:
    def __init__(self, follower: Follower) -> None:
        self.follower, self.crawl, self.arguments = follower, follower.crawl, follower.arguments
        self.white_list = self.crawl.profile.white_list
        self.crawl.crawler.signals.connect(self.take_sitemap, file_met)

    async def __aiter__(self) -> AsyncIterator[list[Target]]:
        if self.crawl.plan.is_shared:
            await self.crawl.part(Coordinator).coordinate(self.given)
            return
        async for some in self.follower.seeds(await self.given()):
            yield some

    async def given(self) -> Iterator[Target]:
        if task := self.crawl.task:
            return map(Target.from_json, task.seeds)
        urls = self.arguments.urls or await self.search()
        qualities = source_qualities(self.crawl, self.arguments.q or "")
        return map(partial(self.target_for, qualities), urls, count(1))

    async def take_sitemap(self, target: Target, body: bytes) -> None:
        """Queue the pages of a sitemap that the user named, though its URL did not look like one."""
        if self.arguments.urls and target.rank and is_sitemap(body):
            await self.follower.read_sitemaps(target)
            raise Drop("unwanted", "a sitemap, whose pages were taken")

    def target_for(self, qualities: Mapping[str, float], url: str, rank: int) -> Target:
        trusted = self.trusted(url if self.arguments.urls else None)
        quality = round(qualities.get(site_of(url) or "", UNKNOWN_QUALITY))
        priority = quality + WHITE_LIST * is_listed(url, self.white_list)
        return Target(url, rank, bool(self.arguments.follow), trusted, priority=priority)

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
            crawl.notes.add("The URL was searched for as keywords. To crawl it, give it as `urls`.")
        if not results and not crawl.failure:
            crawl.notes.add("The search has no results.")
        return list(results.values())

    def trusted(self, url: str | None) -> str | None:
        """Return the origin that the operator named, and that may so be private."""
        named = url or self.arguments.site_url
        return origin_of(named) if named and self.crawl.configuration.trust_arguments else None


def source_qualities(crawl: Crawl, query: str) -> dict[str, float]:
    """Return each site's mean quality in the query's topic or, with no pages there, over all of them."""
    if not crawl.database:
        return {}
    scores = topic_scores(keyword_shares([query]), crawl.profile, {})
    topic = max(scores, key=scores.__getitem__)
    with crawl.database.read() as connection:
        sources = rank_sources(connection) + (rank_sources(connection, topic) if topic != NO_TOPIC else [])
    return {source.site: source.quality for source in sources if source.quality is not None}
