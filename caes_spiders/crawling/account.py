"""What a crawl tells its user: progress on a terminal, a log with no page bodies, and a closing account."""

import logging
import sys
from collections.abc import Iterable
from typing import Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.logformatter import LogFormatter, LogFormatterResult
from scrapy.statscollectors import StatsCollector

from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.signals import page_dropped, page_found
from caes_spiders.items import PageItem

logger = logging.getLogger(__name__)
CLEAR_LINE = "\r\x1b[K"


class Account:
    """Counts pages in the crawl's stats, under `caes/`."""

    def __init__(self, stats: StatsCollector) -> None:
        self.stats = stats
        self.on_terminal = sys.stderr.isatty()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        account = cls(crawler.stats)
        crawler.signals.connect(account.opened, signals.spider_opened)
        crawler.signals.connect(account.found, page_found)
        crawler.signals.connect(account.kept, signals.item_scraped)
        crawler.signals.connect(account.dropped, page_dropped)
        crawler.signals.connect(account.clear, signals.spider_closed)
        return account

    def opened(self) -> None:
        for handler in logging.root.handlers:
            handler.addFilter(self.clear)
        self.show("Searching")

    def found(self) -> None:
        self.count("found")

    def kept(self, item: PageItem) -> None:
        self.count("kept", f"type/{item.page_type}")

    def dropped(self, url: str, drop: Drop) -> None:
        logger.info("Dropped %r: %s", url[:300], drop)
        self.count("dropped", f"dropped/{drop.reason}")

    def count(self, *names: str) -> None:
        for name in names:
            self.stats.inc_value(f"caes/{name}")
        self.show(totals(self.stats))

    def show(self, text: str) -> None:
        if self.on_terminal:
            print(CLEAR_LINE + text, end="", file=sys.stderr, flush=True)

    def clear(self, record: logging.LogRecord | None = None) -> bool:
        self.show("")
        return True


def totals(stats: StatsCollector) -> str:
    found, kept, dropped = (stats.get_value(f"caes/{name}", 0) for name in ("found", "kept", "dropped"))
    return f"Found {found}, kept {kept}, dropped {dropped}."


def counts_under(stats: StatsCollector, kind: str) -> dict[str, int]:
    prefix = f"caes/{kind}/"
    counts = {
        name.removeprefix(prefix): n for name, n in stats.get_stats().items() if name.startswith(prefix)
    }
    return dict(sorted(counts.items(), key=lambda entry: (-entry[1], entry[0])))


def closing_account(stats: StatsCollector, notes: Iterable[str]) -> str:
    lines = [totals(stats)]
    for heading, kind in (("Types", "type"), ("Dropped", "dropped"), ("Extractors that crashed", "crashed")):
        if counts := counts_under(stats, kind):
            lines.append(f"{heading}: {', '.join(f'{name} {count}' for name, count in counts.items())}.")
    return "\n".join([*lines, *sorted(notes)])


class BriefLog(LogFormatter):
    """Names an item by its address, where Scrapy would log all of it."""

    def scraped(self, item: Any, response: Any, spider: Spider) -> LogFormatterResult:
        return {"level": logging.DEBUG, "msg": "Kept %(url)r", "args": {"url": item.url}}

    def dropped(
        self, item: Any, exception: BaseException, response: Any, spider: Spider
    ) -> LogFormatterResult:
        return {"level": logging.DEBUG, "msg": "Left out %(url)r", "args": {"url": item.url}}

    def item_error(
        self, item: Any, exception: BaseException, response: Any, spider: Spider
    ) -> LogFormatterResult:
        return {"level": logging.ERROR, "msg": "Could not analyse %(url)r", "args": {"url": item.url}}
