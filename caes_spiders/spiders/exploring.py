"""`follow=site`: from a start page to the whole of its site, through its sitemaps and its links."""

from collections.abc import AsyncIterator, Iterable, Iterator
from dataclasses import replace
from urllib.parse import urljoin

from caes_spiders.crawling.downloads.robots import Robots
from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.items import PageItem
from caes_spiders.crawling.sites.hints import is_later_page
from caes_spiders.crawling.sites.leads import Lead, Role, page_leads
from caes_spiders.crawling.sites.marks import content_mark, list_mark
from caes_spiders.crawling.sites.scope import Prospect, host_of, is_within
from caes_spiders.crawling.sites.sitemap_walk import Listed
from caes_spiders.crawling.sites.sitemaps import may_be_sitemap
from caes_spiders.offers.addresses import address_key
from caes_spiders.spiders.following import Follower, records_of


class Explorer(Follower):
    """Queues every page of a site that is in scope."""

    async def seeds(self, given: Iterator[Target]) -> AsyncIterator[list[Target]]:
        """Yield the pages that the user named, and then queue what their sites' sitemaps list."""
        starts = [replace(one, within=host_of(one.url), key=address_key(one.url)) for one in given]
        for start in starts:
            self.begin(start)
        yield [start for start in starts if not may_be_sitemap(start.url)]
        explored: set[str] = set()
        for start in sorted(starts, key=lambda start: not may_be_sitemap(start.url)):
            files = 0
            if may_be_sitemap(start.url) and not (files := await self.read_sitemaps(start)):
                yield [start]
            if not files and start.within not in explored:
                in_robots = await self.crawl.part(Robots).sitemaps(start.url, start.trusted)
                files = await self.read_sitemaps(start, in_robots)
            explored.add(start.within)
            self.count_requests(start, files + 1)  # and robots.txt
            if (home := Lead(urljoin(start.url, "/"), Role.MENU, "")).key != start.key:
                await self.offer(start, [home])

    def listed_leads(self, start: Target, listed: Listed) -> list[Lead]:
        # A site that has moved names its new host's sitemap.
        hosts = start.within, host_of(listed.sitemap)
        return [lead for lead in super().listed_leads(start, listed) if is_within(lead.url, *hosts)]

    async def follow(self, item: PageItem) -> None:
        await self.take_leads(item)

    async def take_leads(self, item: PageItem) -> int:
        """Take a page's leads, and return how many are new. A page that the crawl has already is a `Drop`."""
        target = item.target
        if not await self.frontier.is_first(f"page {target.within} {content_mark(item)}", target.key):
            raise Drop("duplicate", "another address gave the same page")
        # The user's URL may lead to another host. A link that does so leaves the site.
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
