"""What a crawl fetches beside its given pages: a sitemap's URLs, a list's records, its next page."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

from scrapy import Request

from caes_spiders.classify.choice import choose_extractors
from caes_spiders.crawling.component import FrontierComponent
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.drops import drop_for, drop_for_status
from caes_spiders.crawling.frontier import FrontierError
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.items import PageItem
from caes_spiders.crawling.requests import RequestInfo, fetch
from caes_spiders.crawling.sites.leads import Lead, listed_lead
from caes_spiders.crawling.sites.marks import list_mark
from caes_spiders.crawling.sites.scope import Prospect
from caes_spiders.crawling.sites.sitemap_walk import Listed, SitemapWalk
from caes_spiders.crawling.sites.sitemaps import MAX_SITEMAP_BYTES, SitemapError, may_be_sitemap
from caes_spiders.fields.records import find_records
from caes_spiders.offers.addresses import address_key
from caes_spiders.schema.result import Record
from caes_spiders.spiders.arguments import Arguments
from caes_spiders.text.urls import site_of

SEEDS_AT_ONCE = 1000
# Seconds, for a file of 50 MB.
SITEMAP_TIMEOUT = 120
# Sitemaps are read until they have given this many URLs for each page that the crawl may fetch.
LISTED_PER_PAGE, LEAST_LISTED = 3, 10_000
# While pages wait, reading further rests this many times as long as it works, so that they get the CPU.
READING_PAUSE = 4


class Follower(FrontierComponent):
    def __init__(self, crawl: Crawl, arguments: Arguments) -> None:
        super().__init__(crawl)
        self.arguments, self.scope = arguments, arguments.scope
        self.most_listed = LEAST_LISTED + LISTED_PER_PAGE * (arguments.max_pages or math.inf)

    async def seeds(self, given: Iterator[Target]) -> AsyncIterator[list[Target]]:
        """Yield the pages that the crawl was given. Of a sitemap among them, queue what it lists."""
        sitemaps: dict[str, Target] = {}
        while some := list(islice(given, SEEDS_AT_ONCE)):
            sitemaps |= {one.url: one for one in some if self.arguments.urls and may_be_sitemap(one.url)}
            yield [one for one in some if one.url not in sitemaps and not self.scope.exclude.match(one.url)]
        for sitemap in sitemaps.values():
            if not await self.read_sitemaps(sitemap):
                yield [sitemap]

    async def read_sitemaps(self, start: Target, in_robots: Sequence[str] | None = None) -> int:
        """Queue what a sitemap lists or, with those of robots.txt, what a site's do. Count the files."""
        walk, count = SitemapWalk(partial(self.sitemap_at, start.trusted), self.scope.hints), 0
        batches = walk.through([start.url]) if in_robots is None else walk.of_site(start.url, in_robots)
        async for listed in batches:
            began = time.monotonic()
            count += await self.offer(start, self.listed_leads(start, listed))
            if count > self.most_listed:
                walk.failures.append(f"The sitemaps of {start.site} list far more pages than max_pages.")
                break
            is_ahead = count > LEAST_LISTED and await self.frontier.has_waiting(start.site)
            await asyncio.sleep(READING_PAUSE * (time.monotonic() - began) * is_ahead)
        for failure in walk.failures if walk.found else ():
            await self.frontier.add_gap(failure)
        return len(walk.asked) if walk.found else 0

    async def sitemap_at(self, trusted: str | None, url: str) -> bytes | None:
        timeout = max(SITEMAP_TIMEOUT, self.crawler.settings.getfloat("DOWNLOAD_TIMEOUT"))
        meta = RequestInfo("file", trusted).meta(download_maxsize=MAX_SITEMAP_BYTES, download_timeout=timeout)
        try:
            response = await fetch(self.crawl, Request(url, meta=meta))
        except FrontierError:
            raise
        except Exception as error:
            raise SitemapError(str(drop_for(error))) from error
        if response.status >= 500:
            raise SitemapError(str(drop_for_status(response.status)))
        return response.body if response.status == 200 else None

    def listed_leads(self, start: Target, listed: Listed) -> list[Lead]:
        return [lead for url in listed.urls if (lead := listed_lead(url, listed.hint))]

    async def offer(self, source: Target, leads: Iterable[Lead]) -> int:
        """Queue those of the leads that are worth a request, and return how many are new."""
        return await self.frontier.add(
            [
                Target(lead.url, None, source.follow, source.trusted, priority=source.priority)
                for lead in leads
                if self.scope.prospect(lead) != Prospect.UNLIKELY and self.scope.includes(lead.url)
            ]
        )

    async def follow(self, item: PageItem) -> None:
        """Queue what a page leads to. Raise `Drop` for one that is to be left out."""
        source, follow = item.target, self.arguments.follow
        records = records_of(item) if source.follow else []
        mark = f"list {item.site} {list_mark(records, None)}"
        if not records or not await self.frontier.is_first(mark, source.key):
            return
        links = [(record["url"], False) for record in records] if "records" in follow else []
        links += [(item.next_page, True)] if "next" in follow else []
        await self.frontier.add(
            [
                Target(url, None, is_list, source.trusted, priority=source.priority, key=address_key(url))
                for url, is_list in links
                if url and site_of(url) == item.site
                if (self.scope.may_fetch(url) if is_list else self.scope.includes(url))
            ]
        )


def records_of(item: PageItem) -> list[Record]:
    """Return the page's records, also where the user's choice of extractors left them out."""
    is_list = choose_extractors(["records"], item.page_types, item.reading.profile)
    return find_records(item.reading) if is_list and "records" not in item.extractors else item.records
