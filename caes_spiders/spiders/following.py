"""What a crawl fetches beside its given pages: a sitemap's URLs, a list's records, its next page."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from urllib.parse import urlsplit

from scrapy import Request

from caes_spiders.classify.choice import choose_extractors
from caes_spiders.crawling.component import FrontierComponent
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.drops import Drop, drop_for, drop_for_status
from caes_spiders.crawling.frontier import FrontierError
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.items import PageItem
from caes_spiders.crawling.recording.stored_run import despite_outage
from caes_spiders.crawling.requests import RequestInfo, fetch
from caes_spiders.crawling.sites.leads import Lead, Role, listed_lead
from caes_spiders.crawling.sites.marks import list_mark
from caes_spiders.crawling.sites.parameters import Parameters, Sample
from caes_spiders.crawling.sites.scope import Prospect
from caes_spiders.crawling.sites.sitemap_walk import Listed, SitemapWalk
from caes_spiders.crawling.sites.sitemaps import MAX_SITEMAP_BYTES, SitemapError, may_be_sitemap
from caes_spiders.crawling.sites.variant_pages import variant_links, variants_among
from caes_spiders.crawling.stored_sites import stored_sites
from caes_spiders.extraction.library import analyse
from caes_spiders.fields.records import find_records
from caes_spiders.middlewares.page_filter import PageResponse
from caes_spiders.offers.product_urls import link_key
from caes_spiders.page import Page
from caes_spiders.page.login import is_login_wall
from caes_spiders.schema.plain import plain_value
from caes_spiders.schema.result import Record, Result
from caes_spiders.spiders.arguments import Arguments
from caes_spiders.store.database import DatabaseError
from caes_spiders.store.last_products import variant_urls
from caes_spiders.text.urls import page_key, site_of

SEEDS_AT_ONCE = 1000
# Seconds, for a file of 50 MB.
SITEMAP_TIMEOUT = 120
# Sitemaps are read until they have given this many URLs for each page that the crawl may fetch.
LISTED_PER_PAGE, LEAST_LISTED = 3, 10_000
# While pages wait, reading further rests this many times as long as it works, so that they get the CPU.
READING_PAUSE = 4
# A link that is named like a variant hides none if it leads to prose, or ends so.
PROSE = ("article", "review", "documentation")
DEAD_ENDS = ("not_found", "soft_404", "not_html", "black_list")


class Follower(FrontierComponent):
    def __init__(self, crawl: Crawl, arguments: Arguments) -> None:
        super().__init__(crawl)
        self.arguments, self.scope = arguments, arguments.scope
        self.parameters: dict[str, Parameters] = {}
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

    async def read_sitemaps(self, start: Target, in_robots: Sequence[str] | None = None) -> bool:
        """Queue what a sitemap lists or, given those of robots.txt, a site's. Tell whether there was one."""
        walk, count = SitemapWalk(partial(self.sitemap_at, start.trusted), self.scope.hints), 0
        batches = walk.through([start.url]) if in_robots is None else walk.of_site(start.url, in_robots)
        async for listed in batches:
            began = time.monotonic()
            count += self.offer(start, self.listed_leads(start, listed))
            if count > self.most_listed:
                walk.failures.append(f"The sitemaps of {start.site} list far more pages than max_pages.")
                break
            is_ahead = count > LEAST_LISTED and self.frontier.has_waiting(start.site)
            await asyncio.sleep(READING_PAUSE * (time.monotonic() - began) * is_ahead)
        for failure in walk.failures if walk.found or in_robots else ():
            self.frontier.add_gap(failure)
        return bool(walk.found)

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

    def offer(self, source: Target, leads: Iterable[Lead]) -> int:
        """Queue those of the leads that are worth a request, and return how many are new."""
        return self.frontier.add(
            [
                Target(lead.url, None, source.follow, source.trusted, priority=source.priority)
                for lead in leads
                if self.scope.prospect(lead) != Prospect.UNLIKELY and self.scope.includes(lead.url)
            ]
        )

    async def follow(self, item: PageItem) -> None:
        """Queue what a page leads to. Raise `Drop` for one that is to be left out."""
        if not await self.gather_variants(item):
            raise Drop("duplicate", "the crawl has each of its variants")
        source, follow = item.target, self.arguments.follow
        records = records_of(item) if source.follow else []
        mark = f"list {item.site} {list_mark(records)}"
        if not records or not self.frontier.is_first(mark, source.key):
            return
        links = [(record["url"], False) for record in records] if "records" in follow else []
        links += [(item.next_page, True)] if "next" in follow else []
        targets = []
        for link, is_list in links:
            if (
                link
                and site_of(link) == item.site
                and (self.scope.may_fetch if is_list else self.scope.includes)(link)
            ):
                url = await self.parameters_of(source).learn(Lead(link, Role.NEXT if is_list else Role.CARD))
                targets.append(
                    Target(url, None, is_list, source.trusted, priority=source.priority, key=link_key(url))
                )
        self.frontier.add(targets)

    async def gather_variants(self, item: PageItem) -> bool:
        """Add the variants that have pages of their own. Return False if the crawl has them all."""
        source, product = item.target, item.product if item.page_type == "product" else None
        if not product or product["variants"]:
            return True
        links = variant_links(item.reading, product)
        # A shop may stop linking to a size that is sold out. Its own page tells that from one that is gone.
        if links or product["availability"] != "InStock":
            linked = set(map(page_key, links))
            links |= {url: True for url in await self.earlier_variants(item) if page_key(url) not in linked}
        if not links:
            return True
        pages, lost = await self.linked_pages(source, links)
        variants = variants_among(product, pages)
        if lost and (variants or len(lost) > 1):
            self.frontier.add_gap(f"Variants of {item.url[:200]} were lost ({lost[0]}).")
        if not variants:
            return True
        product["variants"] = []
        for variant in variants:
            url = variant["url"] or ""
            # Without `follow`, each URL that the user gave has a result of its own.
            if not self.arguments.follow or self.frontier.is_first(page_key(url), source.key):
                product["variants"].append(plain_value(variant))
                self.note_variant(source, url)
        return bool(product["variants"])

    async def earlier_variants(self, item: PageItem) -> list[str]:
        if self.crawl.database and item.site in self.crawl.part(stored_sites):
            # A database that stays away is for the recorder to report.
            with suppress(DatabaseError):
                return await despite_outage(
                    self.crawl, self.crawl.database, partial(variant_urls, url=item.url)
                )
        return []

    async def linked_pages(
        self, source: Target, links: Mapping[str, bool]
    ) -> tuple[list[tuple[Result, bool]], list[str]]:
        """Return the pages, and why each link that is named like a variant gave none."""
        pages, lost = {}, []
        for link, is_named in links.items():
            if not self.scope.may_fetch(link):
                continue
            url = await self.parameters_of(source).learn(Lead(link, Role.CARD))
            try:
                page = (await self.analysed(url, source.trusted)).result
                pages[url] = page, is_named
                if (
                    not (page.product and (page.product["price"] or page.product["availability"]))
                    and page.page_type not in PROSE
                ):
                    raise Drop("no_product")
            except Drop as drop:
                lost += [drop.reason] * (is_named and drop.reason not in DEAD_ENDS)
        return list(pages.values()), lost

    def note_variant(self, parent: Target, url: str) -> None:
        """Note a page whose offer has become part of another page's product."""

    def parameters_of(self, source: Target) -> Parameters:
        new = Parameters(lambda url: self.fetch_aside(url, source.trusted))
        return self.parameters.setdefault(source.site, new)

    async def fetch_aside(self, url: str, trusted: str | None) -> Sample | None:
        with suppress(Drop):
            return await self.analysed(url, trusted)
        return None

    async def analysed(self, url: str, trusted: str | None) -> Sample:
        """Return a page that is fetched only to judge another. It is no item, and is not stored."""
        try:
            response = await fetch(self.crawl, Request(url, meta=RequestInfo("page", trusted).meta()))
        except FrontierError:
            raise
        except Exception as error:
            raise drop_for(error) from error
        assert isinstance(response, PageResponse)
        check_login(url, response.page)
        result = analyse(response.page, None, None, self.crawl.profile)
        result.url = url
        return Sample(response.page, result)


def check_login(asked: str, page: Page) -> None:
    was_redirected = urlsplit(asked).path.rstrip("/") != urlsplit(page.url or "").path.rstrip("/")
    if is_login_wall(page, was_redirected=was_redirected):
        raise Drop("login_wall", "the site asks for a login")


def records_of(item: PageItem) -> list[Record]:
    """Return the page's records, also where the user's choice of extractors left them out."""
    is_list = choose_extractors(["records"], item.page_types, item.reading.profile)
    return find_records(item.reading) if is_list and "records" not in item.extractors else item.records
