"""The crawls that run in this process: a whole one, one page, or a site's map. A process can run only one."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, cast

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.frontier.journal import Outcome
from caes_spiders.crawling.items import PageItem
from caes_spiders.crawling.running import project_settings, run_crawl
from caes_spiders.crawling.signals import outcome_ready, page_analysed
from caes_spiders.export.files import format_of
from caes_spiders.pipelines.needed_fields import Caller
from caes_spiders.schema.errors import CaesError, DroppedError
from caes_spiders.schema.options import CrawlOptions, LocalCrawl, MapOptions, settings_in
from caes_spiders.schema.pages import CrawledPage
from caes_spiders.schema.run import DroppedPage
from caes_spiders.spiders.mapping import Mapper, MapSpider

Listener = Callable[[CrawledPage | DroppedPage, Crawl], object]

NOT_STORED = {"CAES_RECORD": False}
MAPPED_PAGES = 1000


class SiteMap(NamedTuple):
    urls: list[str]
    incomplete: list[str]
    """Why URLs may be missing."""


class Fetched(NamedTuple):
    pages: list[CrawledPage]
    sources: dict[str, str]
    """Each page's HTML, by its URL."""
    drops: list[DroppedPage]

    def first(self) -> CrawledPage:
        """Return the first page, or raise why there is none."""
        if self.pages:
            return self.pages[0]
        cause = (self.drops[0]["reason"], self.drops[0]["detail"]) if self.drops else ("cancelled",)
        raise DroppedError.of("The page was dropped", *cause)


def crawl(
    given: Mapping[str, Any],
    settings: Mapping[str, Any] | None = None,
    listener: Listener | None = None,
    show: Callable[[], None] | None = None,
    spider: str | type[Spider] = "search",
    prepare: Callable[[Crawl], object] = lambda _: None,
    reads_all: bool = True,
) -> Crawl:
    """Run a crawl with the options of `LocalCrawl`. `prepare` gets its state before it begins.

    `listener` gets each page and each drop. With `show`, call that at the end and then print the summary.
    Turn `reads_all` off where the listener reads no more of a page than a table shows.
    """
    hidden = {name: value for name, value in given.items() if name.startswith("_")}
    options = LocalCrawl.of({name: value for name, value in given.items() if name not in hidden})
    chosen = {"LOG_LEVEL": "ERROR", **settings_in(options.set), **(settings or {})}
    if options.output:
        chosen["FEEDS"] = {
            Path(name).absolute(): {"format": format_of(name), "overwrite": True} for name in options.output
        }
    process = AsyncCrawlerProcess(project_settings(chosen))
    crawler = process.create_crawler(spider)

    def note(outcome: Outcome) -> None:
        if listener:
            listener(outcome.result, Crawl.of(crawler))

    crawler.signals.connect(note, outcome_ready)
    Crawl.of(crawler).part(Caller).reads_all = reads_all
    prepare(Crawl.of(crawler))
    run_crawl(process, crawler, options.given(CrawlOptions) | hidden, show, options.jobs)
    return Crawl.of(crawler)


def fetch(given: Mapping[str, Any], settings: Mapping[str, Any] = NOT_STORED) -> Fetched:
    """Run a small crawl, and return all that it met. It is no error if every page was dropped."""
    fetched = Fetched([], {}, [])

    def keep(result: CrawledPage | DroppedPage, _: Crawl) -> None:
        if isinstance(result, CrawledPage):
            fetched.pages.append(result)
        else:
            fetched.drops.append(result)

    def keep_source(item: PageItem) -> None:
        fetched.sources[item.url] = item.page.html

    try:
        crawl(
            given, settings, keep, prepare=lambda one: one.crawler.signals.connect(keep_source, page_analysed)
        )
    except CaesError:
        if fetched.pages or not fetched.drops:
            raise
    fetched.pages.sort(key=lambda page: page.rank or 0)
    return fetched


def fetch_page(url: str, given: Mapping[str, Any], *, store: bool = False) -> CrawledPage:
    """Return the page at one URL, or raise why it was dropped."""
    return fetch({**given, "urls": [url], "max_pages": 1}, {} if store else NOT_STORED).first()


def map_site(options: MapOptions, settings: Mapping[str, Any] | None = None) -> SiteMap:
    """List a site's URLs, from its sitemaps and its links."""
    url = options.url
    urls = url if "://" in url or Path(url).exists() else [f"https://{url}", f"http://{url}"]
    given = {"urls": urls, "follow": "site", "extractors": "records", "max_pages": MAPPED_PAGES}
    done = crawl(given | options.given(CrawlOptions), {**(settings or {}), **NOT_STORED}, spider=MapSpider)
    mapper = cast(Mapper, cast(MapSpider, done.crawler.spider).follower)
    if not mapper.has_sitemap and not mapper.has_page:
        drop = mapper.first_drop
        cause = (drop.reason, drop.detail) if drop else ("cancelled",)
        raise DroppedError.of(f"{url} has no sitemap, and its page was dropped", *cause)
    return SiteMap(list(mapper.urls()), done.incomplete)
