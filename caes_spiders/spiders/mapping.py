"""`caes map`: a site's URLs, for few requests. Sitemaps are believed while links add nothing."""

import math
from collections.abc import AsyncIterator, Iterable, Iterator
from sqlite3 import Connection

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.downloads.robots import Robots
from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.frontier.sqlite_file import SqliteFile
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.gaps import NAMED_GAPS
from caes_spiders.crawling.items import PageItem
from caes_spiders.crawling.recording.unread import UnreadCheck
from caes_spiders.crawling.signals import page_dropped
from caes_spiders.crawling.sites.coverage import CLOSED
from caes_spiders.crawling.sites.hints import ending_of
from caes_spiders.crawling.sites.leads import Lead, Role, Source, is_card
from caes_spiders.crawling.sites.marks import content_mark, list_mark
from caes_spiders.crawling.sites.scope import Prospect
from caes_spiders.offers.product_urls import link_key, stem_of
from caes_spiders.schema.plain import plain_value
from caes_spiders.schema.run import FAILED, GONE
from caes_spiders.spiders.arguments import Arguments
from caes_spiders.spiders.search import SearchSpider
from caes_spiders.spiders.whole_site import SiteFollower

# The pages of the menu against which sitemaps are checked, and those that look like carts and may be lists.
MAX_CHECKS, MAX_DOUBTS = 20, 5
SCHEMA = """
    CREATE TABLE urls (key TEXT UNIQUE, url TEXT, is_shown INTEGER);
    CREATE TABLE listed (stem TEXT PRIMARY KEY)
"""
NOTE_FETCHED = "INSERT INTO urls VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET is_shown = excluded.is_shown"


class Mapper(SiteFollower):
    """Notes every URL, and fetches only the pages that may lead to more."""

    def __init__(self, crawl: Crawl, arguments: Arguments) -> None:
        super().__init__(crawl, arguments)
        crawl.crawler.signals.connect(self.note_drop, page_dropped)
        self.file = SqliteFile(None, SCHEMA)
        self.has_sitemap = self.has_page = False
        self.first_drop: Drop | None = None
        self.doubted: set[str] = set()
        self.most_listed, self.checks_left = math.inf, MAX_CHECKS

    async def seeds(self, given: Iterator[Target]) -> AsyncIterator[list[Target]]:
        """The start page comes last, so that its links can be held against the sitemaps."""
        named = list(given)
        if len(named) == 2 and named[0].key == named[1].key:  # A bare name, as https and as http.
            is_secure = await self.crawl.part(Robots).is_reachable(named[0].url, named[0].trusted)
            named = named[:1] if is_secure else named[1:]
        yield [start async for starts in super().seeds(iter(named)) for start in starts]

    async def follow(self, item: PageItem) -> None:
        self.has_page = True
        target, records = item.target, item.records
        self.check_site(item)
        if target.key in self.doubted and not any(map(is_card, records)):
            raise Drop("unwanted", "a cart, a login or the like")
        if not self.frontier.is_first(content_mark(item), target.key):
            raise Drop("duplicate", "another URL gave the same page")
        source = Source(item.url, is_list=bool(records), is_product=item.page_type == "product")
        goes_on = not source.is_dated and self.frontier.is_first(list_mark(records), target.key)
        leads = await self.leads_of(item, records, source)
        leads = [
            one
            for one in leads
            if goes_on or not source.goes_on_in(one) or not (source.is_dated or one.role == Role.NEXT)
        ]
        self.offer(target, (lead for lead in leads if lead.doubt in ("", "sublist")))
        for lead in leads:
            if lead.doubt == "account" and len(self.doubted) < MAX_DOUBTS and self.scope.may_fetch(lead.url):
                self.doubted.add(lead.key)
                self.fetch(target, [lead])
        with self.file.transaction() as db:
            db.execute(NOTE_FETCHED, (item.target.key, item.url, self.scope.wants(item)))

    def note_drop(self, target: Target, drop: Drop) -> None:
        self.first_drop = self.first_drop or drop
        is_lost = target.follow and not target.rank and drop.reason in FAILED and drop.reason not in CLOSED
        if is_lost and len(self.crawl.incomplete) < NAMED_GAPS:
            self.crawl.incomplete.append(
                plain_value(f"The list page {target.url[:200]} was lost ({drop.reason}).")
            )
        if drop.reason in (*GONE, "duplicate", "not_html"):
            with self.file.transaction() as db:
                db.execute("UPDATE urls SET is_shown = 0 WHERE key = ?", (target.key,))

    def offer(self, source: Target, leads: Iterable[Lead]) -> int:
        allowed = [lead for lead in leads if self.scope.may_fetch(lead.url) and lead.doubt != "account"]
        with self.file.transaction() as db:
            allowed = without_listed(db, allowed)
            new = [lead for lead in allowed if self.note(db, lead)]
        self.has_sitemap |= any(lead.is_listed for lead in allowed)
        onward = [lead for lead in allowed if not lead.is_listed and lead.hint != "product"]
        if not self.has_sitemap:
            return self.fetch(source, onward)
        if any(lead.role in (Role.LINK, Role.CARD) for lead in new):
            return self.fetch(source, [lead for lead in onward if lead.leads_on or lead in new])
        # The sitemaps have all that this page shows, so only a few of its menus and lists are checked.
        checked = sorted((lead for lead in onward if lead.leads_on), key=lambda lead: lead.hint != "list")
        added = self.fetch(source, checked[: self.checks_left])
        self.checks_left = max(self.checks_left - added, 0)
        return added

    def note(self, db: Connection, lead: Lead) -> bool:
        """Keep a URL, and tell whether it is new."""
        row = lead.key, lead.url, self.scope.prospect(lead) >= Prospect.UNKNOWN
        return bool(db.execute("INSERT OR IGNORE INTO urls VALUES (?, ?, ?)", row).rowcount)

    def fetch(self, source: Target, leads: list[Lead]) -> int:
        return self.frontier.add(
            [
                Target(
                    one.url,
                    None,
                    one.leads_on and not one.doubt,
                    source.trusted,
                    within=source.within,
                    key=one.key,
                )
                for one in leads
                if ending_of(one.url) != "pdf"
            ]
        )

    def urls(self) -> Iterator[str]:
        with self.file.transaction() as db:
            yield from (url for (url,) in db.execute("SELECT url FROM urls WHERE is_shown ORDER BY rowid"))


def without_listed(db: Connection, leads: list[Lead]) -> list[Lead]:
    """Leave out the links to products that a sitemap lists under another URL."""
    listed = [(stem_of(lead.url),) for lead in leads if lead.is_listed]
    db.executemany("INSERT OR IGNORE INTO listed VALUES (?)", listed)
    products = {lead.url for lead in leads if lead.hint == "product" and not lead.is_listed}
    is_listed = "SELECT 1 FROM listed WHERE stem = ?"
    duplicates = {link_key(url) for url in products if db.execute(is_listed, (stem_of(url),)).fetchone()}
    return [lead for lead in leads if lead.key not in duplicates]


class MapSpider(SearchSpider):
    name = "map"

    def new_follower(self) -> Mapper:
        self.crawl.part(UnreadCheck).has_read = True  # A sitemap alone makes a map.
        return Mapper(self.crawl, self.arguments)
