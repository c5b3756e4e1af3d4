"""`follow=site`: judges each page of a site, keeps the ledger, and says at the end what is missing."""

import time
from collections.abc import Iterable, Sequence

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.items import PageItem
from caes_spiders.crawling.signals import crawl_closing, frontier_empty, pages_ending
from caes_spiders.crawling.sites.coverage import SiteCoverage, coverage_of
from caes_spiders.crawling.sites.hints import first_page
from caes_spiders.crawling.sites.judging import believe_card, doubt_product, proves_useful, step
from caes_spiders.crawling.sites.leads import Lead, Role, Source, card_label, is_card
from caes_spiders.crawling.sites.ledger import Ledger
from caes_spiders.crawling.sites.marks import content_mark, listed_marks, product_facts, text_mark
from caes_spiders.crawling.sites.scope import Prospect, host_of, is_within
from caes_spiders.offers.product_urls import link_key
from caes_spiders.page.claims import claimed_total
from caes_spiders.schema.plain import plain_value
from caes_spiders.schema.result import Result
from caes_spiders.schema.run import GONE
from caes_spiders.spiders.arguments import Arguments
from caes_spiders.spiders.following import records_of
from caes_spiders.spiders.whole_site import SiteFollower
from caes_spiders.store.last_products import product_urls

# Counting the coverage rests this many times as long as it works.
COUNTING_PAUSE = 50


class Explorer(SiteFollower):
    def __init__(self, crawl: Crawl, arguments: Arguments) -> None:
        super().__init__(crawl, arguments)
        path = crawl.folder.ledger if crawl.folder else None
        self.ledger = Ledger(self.scope, path, arguments.max_pages)
        self.refusing: set[str] = set()
        self.next_count = 0.0
        connect = self.crawler.signals.connect
        connect(self.note_ends, pages_ending)
        connect(self.refill, frontier_empty)
        connect(self.close, crawl_closing)

    def begin(self, starts: Sequence[Target], pages: list[Target]) -> list[Target]:
        for start in starts:
            self.ledger.begin(start)
        for page in pages:
            self.ledger.add(page.within, [Lead(page.url, Role.MENU)])
        self.ledger.release(pages)
        return pages

    def end_seeds(self, start: Target) -> None:
        if self.crawl.database and self.scope.wants_products and self.follows_links:
            with self.crawl.database.read() as connection:
                urls = [url for url in product_urls(connection, start.site) if is_within(url, start.within)]
            self.ledger.add(start.within, (Lead(url, Role.LAST_RUN, "product") for url in urls))
        self.ledger.end_seeds(start.within)
        self.release(start.within)

    def offer(self, source: Target, leads: Iterable[Lead]) -> int:
        new = self.ledger.add(source.within, leads)
        self.release(source.within)
        return len(new)

    async def follow(self, item: PageItem) -> None:
        self.check_site(item)
        self.clean_urls(item)
        target = item.target
        lead = self.ledger.lead(target.key) or Lead(target.url, Role.LINK)
        believe_card(item, lead)
        try:
            self.check_new(item)
            if not await self.gather_variants(item):
                self.ledger.end(target, "repeat")
                raise Drop("duplicate", "the crawl has each of its variants")
            doubt_product(item, lead)
            await self.take_page(item, lead)
        finally:
            self.release(target.within)

    def check_new(self, item: PageItem) -> None:
        """Raise `Drop` for a page, or a product, that the crawl has under another URL."""
        target, product = item.target, item.product if item.page_type == "product" else None
        is_offer = bool(product and product["price"])
        if not self.frontier.is_first(page_mark(target.within, item), target.key):
            self.ledger.end(target, "repeat" if is_offer or any(map(is_card, item.records)) else "shared")
            raise Drop("duplicate", "another URL gave the same page")
        label = card_label(product["name"], product["price"]) if product else ""
        if is_offer and (url := self.ledger.take_product(target, label, product_facts(item))):
            self.ledger.end(target, "repeat", item.url)
            raise Drop("duplicate", f"repeats the product of {url[:200]}")

    def note_variant(self, parent: Target, url: str) -> None:
        self.ledger.add(parent.within, [Lead(url, Role.LINK)])
        self.ledger.end(Target(url, within=parent.within, key=link_key(url)), "variant")

    async def take_page(self, item: PageItem, lead: Lead) -> None:
        """Judge whether a page was worth its request, and take its links if it was or was never in doubt."""
        target, is_product = item.target, item.page_type == "product"
        records = records_of(item)
        marks = {} if is_product else listed_marks(records)
        has_cards, is_wanted = any(marks.values()), self.scope.wants(item)
        series = lead.series or link_key(first_page(item.url))
        new = self.ledger.show(target, series, marks)
        state = "product" if is_product else "list" if has_cards else "page"
        is_hit = is_product or proves_useful(lead, marks, new, is_wanted=is_wanted)
        if not is_hit and lead.doubt in ("account", "facet", "view") and not target.rank:
            self.ledger.end(target, state if has_cards else "unwanted")
            raise Drop("unwanted", "shows nothing that other pages do not")
        if has_cards:
            self.ledger.claim(target, series, claimed_total(item.page) if self.follows_links else None)
        source = Source(item.url, is_list=bool(marks), is_product=is_product)
        leads = await self.leads_of(item, records, source)
        found = self.ledger.add(target.within, (one for one in leads if not source.goes_on_in(one)))
        found = [one for one in found if not one.doubt]
        is_fresh = is_product or bool(new.in_its_list if lead.series else new.on_the_site)
        if not (is_fresh or source.is_dated):
            is_fresh = any("?" not in one.url for one in found) or (is_wanted and self.is_new_text(item))
        misses = 0 if is_fresh else lead.misses + 1
        self.ledger.add(target.within, (step(one, series, misses) for one in leads if source.goes_on_in(one)))
        is_hit |= not lead.doubt and any(self.scope.prospect(one) == Prospect.LIKELY for one in found)
        is_hit &= is_wanted or self.scope.wants_products or not (is_product or has_cards)
        self.ledger.end(target, state, item.url, is_hit=is_hit, is_kept=is_wanted)

    def is_new_text(self, item: PageItem) -> bool:
        return self.frontier.is_first(f"text {item.target.within} {text_mark(item.text)}", item.target.key)

    def note_ends(self, ended: Sequence[tuple[Target, Drop | None]]) -> None:
        dropped = [(target, drop) for target, drop in ended if drop]
        for target, drop in dropped:
            # What became of a URL that the user named is told by itself.
            state = "gone" if drop.reason in GONE else "unwanted" if target.rank else drop.reason
            self.ledger.end(target, state)
        for host in {target.within for target, _ in dropped}:
            self.release(host)
        if (began := time.monotonic()) > self.next_count:
            self.count(has_ended=False)
            self.next_count = time.monotonic() + COUNTING_PAUSE * (time.monotonic() - began)

    def release(self, host: str, *, is_idle: bool = False) -> int:
        """Queue what is due at a site, and return how many pages the frontier gained."""
        while due := self.ledger.due(host, is_idle=is_idle):
            added = self.frontier.add(due)
            self.ledger.release(due)
            if added:
                return added
        return 0

    async def refill(self) -> None:
        """With nothing left to fetch, look further where a site claims more than it gave. Then conclude."""
        hosts = self.ledger.hosts()
        if sum([self.release(site["host"], is_idle=True) for site in hosts]):
            return
        short = [site.host for site in self.read_sites() if site.unseen]
        for host in short:
            self.ledger.widen_samples(host)
        if sum([self.release(host, is_idle=True) for host in short]):
            return
        for site, covered in zip(hosts, self.read_sites(), strict=True):
            if (covered.is_shop or covered.failed) and not await self.is_open(site["url"], site["trusted"]):
                self.refusing.add(site["host"])
        for gap in (gap for site in self.read_sites() for gap in site.gaps()):
            self.frontier.add_gap(gap)

    async def is_open(self, start: str, trusted: str | None) -> bool:
        """Tell whether a site still gives its start page, and not a notice that other URLs gave too."""
        if self.ledger.state_of(key := link_key(start)) not in ("page", "list", "product"):
            return True  # It was a sitemap, or its loss has been told.
        sample = await self.fetch_aside(start, trusted)
        return bool(sample and self.frontier.is_first(page_mark(host_of(start), sample.result), key))

    def read_sites(self) -> list[SiteCoverage]:
        hosts = [site["host"] for site in self.ledger.hosts()]
        with self.ledger.file.transaction() as db:
            return [SiteCoverage(db, host, self.scope, is_refusing=host in self.refusing) for host in hosts]

    def count(self, *, has_ended: bool) -> None:
        # A shared run's coverage is the sum of its tasks'. The crawl that coordinates them reads no page.
        if self.crawl.is_first_worker and not self.crawl.plan.is_shared:
            self.crawl.coverage = plain_value(coverage_of(self.read_sites(), has_ended=has_ended))

    def close(self) -> None:
        if not self.crawl.failure:
            self.count(has_ended=True)


def page_mark(host: str, page: Result) -> str:
    return f"page {host} {content_mark(page)}"
