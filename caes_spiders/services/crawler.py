"""The crawls that run in this process: a whole one, one page, or a site's map. A process can run only one."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, cast

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.frontier.journal import Outcome
from caes_spiders.crawling.running import project_settings, run_crawl
from caes_spiders.crawling.signals import outcome_ready
from caes_spiders.export.files import format_of
from caes_spiders.schema.errors import DroppedError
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


def crawl(
    given: Mapping[str, Any],
    settings: Mapping[str, Any] | None = None,
    listener: Listener | None = None,
    show: Callable[[], None] | None = None,
    spider: str | type[Spider] = "search",
) -> Crawl:
    """Run a crawl with the options of `LocalCrawl`. With `show`, call it and then print the summary."""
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
    run_crawl(process, crawler, options.given(CrawlOptions) | hidden, show, options.jobs)
    return Crawl.of(crawler)


def outcomes(given: Mapping[str, Any], settings: Mapping[str, Any]) -> list[CrawledPage | DroppedPage]:
    """Run a crawl, and return its pages and its drops."""
    ended: list[CrawledPage | DroppedPage] = []
    crawl(given, settings, lambda result, _: ended.append(result))
    return ended


def fetch_page(url: str, given: Mapping[str, Any], *, store: bool = False) -> CrawledPage:
    """Return the page at one URL, or raise why it was dropped."""
    ended = outcomes({**given, "urls": [url], "max_pages": 1}, {} if store else NOT_STORED)
    if page := next((one for one in ended if isinstance(one, CrawledPage)), None):
        return page
    drop = cast(DroppedPage, ended[0]) if ended else None
    raise DroppedError.of(
        "The page was dropped", *((drop["reason"], drop["detail"]) if drop else ("cancelled",))
    )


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
