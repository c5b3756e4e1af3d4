"""`follow=site`: from a start page to the whole of its site, through its sitemaps and its links."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import replace
from urllib.parse import urljoin

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.downloads.robots import Robots
from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.frontier import Frontier
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.items import PageItem
from caes_spiders.crawling.signals import page_dropped
from caes_spiders.crawling.sites.addresses import is_later_page
from caes_spiders.crawling.sites.leads import Lead, Role, listed_lead, page_leads
from caes_spiders.crawling.sites.marks import content_mark, list_mark
from caes_spiders.crawling.sites.scope import Prospect, Scope, host_of, is_within
from caes_spiders.crawling.sites.sitemap_walk import Listed, SitemapWalk
from caes_spiders.crawling.sites.sitemaps import may_be_sitemap
from caes_spiders.offers.addresses import address_key
from caes_spiders.spiders.following import records_of
from caes_spiders.spiders.site_files import SiteFiles

# Sitemaps are read until they have given this many addresses for each page that the crawl may fetch.
LISTED_PER_PAGE, LEAST_LISTED = 3, 10_000
# While pages wait, reading further rests this many times as long as it works, so that they get the CPU.
READING_PAUSE = 4


class Explorer:
    """Queues every page of a site that is in scope."""

    def __init__(self, crawl: Crawl, frontier: Frontier, scope: Scope) -> None:
        self.crawl, self.frontier, self.scope = crawl, frontier, scope
        self.most_listed = LEAST_LISTED + LISTED_PER_PAGE * (crawl.plan.max_pages or math.inf)
        crawl.crawler.signals.connect(self.note_drop, page_dropped)

    async def seeds(self, named: Sequence[Target]) -> AsyncIterator[list[Target]]:
        """Yield the pages that the user named, and then queue what their sites' sitemaps list."""
        starts = [replace(one, within=host_of(one.url), key=address_key(one.url)) for one in named]
        for start in starts:
            self.begin(start)
        yield [start for start in starts if not may_be_sitemap(start.url)]
        explored: set[str] = set()
        for start in sorted(starts, key=lambda start: not may_be_sitemap(start.url)):
            walk = self.walk_for(start)
            if may_be_sitemap(start.url):
                await self.read(start, walk.through([start.url]))
                if not walk.found:
                    yield [start]
            if not walk.found and start.within not in explored:
                in_robots = await self.crawl.part(Robots).sitemaps(start.url, start.trusted)
                await self.read(start, walk.of_site(start.url, in_robots))
            explored.add(start.within)
            self.count_requests(start, len(walk.asked) + 1)  # and robots.txt
            for failure in walk.failures if walk.found else ():
                await self.frontier.add_gap(failure)
            if (home := Lead(urljoin(start.url, "/"), Role.MENU, "")).key != start.key:
                await self.offer(start, [home])

    async def read_named(self, sitemap: Target) -> None:
        """Queue the pages of an address of the user's that turned out to be a sitemap."""
        walk = self.walk_for(sitemap)
        await self.read(sitemap, walk.through([sitemap.url]))
        for failure in walk.failures:
            await self.frontier.add_gap(failure)

    def walk_for(self, start: Target) -> SitemapWalk:
        return SitemapWalk(SiteFiles(self.crawl, start.trusted), self.scope.hints)

    async def read(self, start: Target, sitemaps: AsyncIterator[Listed]) -> None:
        count = 0
        async for listed in sitemaps:
            began = time.monotonic()
            count += await self.offer(start, self.listed_leads(start, listed))
            if count > self.most_listed:
                await self.frontier.add_gap(
                    f"The sitemaps of {start.within} list far more pages than max_pages."
                )
                return
            is_ahead = count > LEAST_LISTED and await self.frontier.has_waiting(start.site)
            await asyncio.sleep(READING_PAUSE * (time.monotonic() - began) * is_ahead)

    def listed_leads(self, start: Target, listed: Listed) -> list[Lead]:
        # A site that has moved names its new host's sitemap.
        hosts = start.within, host_of(listed.sitemap)
        leads = (listed_lead(url, listed.hint) for url in listed.urls if is_within(url, *hosts))
        return [lead for lead in leads if lead]

    async def follow(self, item: PageItem) -> int:
        """Take a page's leads, and return how many are new. A page that the crawl has already is a `Drop`."""
        target = item.target
        if not await self.frontier.is_first(f"page {target.within} {content_mark(item)}", target.key):
            raise Drop("duplicate", "another address gave the same page")
        # The user's address may lead to another host. A link that does so leaves the site.
        hosts = target.within, host_of(item.url if target.rank else target.url)
        if not is_within(item.url, *hosts):
            raise Drop("unwanted", f"leads off the site, to {item.url[:200]}")
        records = records_of(item)
        mark = f"list {target.within} {list_mark(records, item.text)}"
        goes_on = await self.frontier.is_first(mark, target.key) or not is_later_page(item.url)
        leads = page_leads(item.page, records, item.next_page, goes_on=goes_on)
        return await self.offer(target, [lead for lead in leads if is_within(lead.url, *hosts)])

    async def offer(self, source: Target, leads: Iterable[Lead]) -> int:
        return await self.frontier.add(
            [
                lead.target(source.within, source.trusted, self.scope.prospect(lead))
                for lead in leads
                if self.scope.may_fetch(lead.url) and self.scope.prospect(lead) != Prospect.UNLIKELY
            ]
        )

    def begin(self, start: Target) -> None:
        """Note a page that the user named."""

    def count_requests(self, start: Target, count: int) -> None:
        """Note the requests that a site's sitemaps took."""

    def note_drop(self, target: Target, drop: Drop) -> None:
        """Learn from a page that gave no item."""
