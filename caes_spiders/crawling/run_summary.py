"""What a crawl tells its user: progress on a terminal, a log with no page bodies, and a summary."""

import logging
import sys
from typing import Any

from scrapy import Spider, signals
from scrapy.logformatter import LogFormatter, LogFormatterResult
from scrapy.statscollectors import StatsCollector

from caes_spiders.crawling.component import Component
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.frontier import FrontierError
from caes_spiders.crawling.frontier.journal import Outcome
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.signals import outcome_ready, outcomes_ended, page_dropped
from caes_spiders.offers.page_offers import own_product
from caes_spiders.schema.coverage import REASONS, coverage_in_words
from caes_spiders.schema.pages import CrawledPage
from caes_spiders.schema.result import SURE, is_doubtful

logger = logging.getLogger(__name__)
CLEAR_LINE = "\r\x1b[K"


class Summary(Component):
    """Counts pages in the crawl's stats, under `caes/`."""

    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        self.on_terminal = sys.stderr.isatty() and crawl.is_first_worker
        self.crawler.signals.connect(self.opened, signals.spider_opened)
        self.crawler.signals.connect(self.log_drop, page_dropped)
        self.crawler.signals.connect(self.count, outcome_ready)
        self.crawler.signals.connect(self.closed, outcomes_ended)

    def opened(self) -> None:
        for handler in logging.root.handlers:
            handler.addFilter(self.clear)
        self.show("Searching")

    def log_drop(self, target: Target, drop: Drop) -> None:
        logger.info("Dropped %r: %s", target.url[:300], drop)

    def count(self, outcome: Outcome) -> None:
        if isinstance(result := outcome.result, CrawledPage):
            names = ("kept", f"type/{result.page_type}")
            if product := own_product(result):
                self.crawler.stats.inc_value("caes/products")
                self.crawler.stats.inc_value("caes/doubtful", int(is_doubtful(product)))
        else:
            names = ("dropped", f"dropped/{result['reason']}")
        for name in names:
            self.crawler.stats.inc_value(f"caes/{name}")
        self.show(
            f"{totals(self.crawl)} {coverage_in_words(covered)}."
            if (covered := self.crawl.coverage)
            else totals(self.crawl)
        )

    def closed(self) -> None:
        self.crawler.stats.set_value("caes/found", self.crawl.found)
        self.clear()

    def show(self, text: str) -> None:
        if self.on_terminal:
            print(CLEAR_LINE + text, end="", file=sys.stderr, flush=True)

    def clear(self, record: logging.LogRecord | None = None) -> bool:
        self.show("")
        return True


def totals(crawl: Crawl) -> str:
    kept, dropped = (crawl.crawler.stats.get_value(f"caes/{name}", 0) for name in ("kept", "dropped"))
    return f"Found {crawl.found}, kept {kept}, dropped {dropped}."


def counts_under(stats: StatsCollector, kind: str) -> dict[str, int]:
    prefix = f"caes/{kind}/"
    counts = {
        name.removeprefix(prefix): n for name, n in stats.get_stats().items() if name.startswith(prefix)
    }
    return dict(sorted(counts.items(), key=lambda entry: (-entry[1], entry[0])))


def closing_summary(crawl: Crawl) -> str:
    stats, lines = crawl.crawler.stats, [totals(crawl)]
    for heading, kind in (("Types", "type"), ("Dropped", "dropped"), ("Extractors that crashed", "crashed")):
        if counts := counts_under(stats, kind):
            lines.append(f"{heading}: {', '.join(f'{name} {count}' for name, count in counts.items())}.")
    if doubtful := stats.get_value("caes/doubtful"):
        products = stats.get_value("caes/products")
        lines.append(f"Doubtful offers: {doubtful:,} of {products:,} (confidence under {SURE}).")
    if (coverage := crawl.coverage) and coverage["expected"]:
        lines.append(f"Coverage: {coverage_in_words(coverage)}.")
        if passed := [f"{REASONS[one['reason']]} {one['count']:,}" for one in coverage["passed_over"]]:
            lines.append(f"Passed over: {'; '.join(passed)}.")
    lines += sorted(crawl.notes)
    if crawl.incomplete:
        lines.append(f"This crawl is incomplete. {' '.join(crawl.incomplete)}")
    return "\n".join(lines)


class BriefLog(LogFormatter):
    """Names an item by its URL, where Scrapy would log all of it."""

    def scraped(self, item: Any, response: Any, spider: Spider) -> LogFormatterResult:
        return {"level": logging.DEBUG, "msg": "Kept %(url)r", "args": {"url": item.url}}

    def dropped(
        self, item: Any, exception: BaseException, response: Any, spider: Spider
    ) -> LogFormatterResult:
        return {"level": logging.DEBUG, "msg": "Left out %(url)r", "args": {"url": item.url}}

    def item_error(
        self, item: Any, exception: BaseException, response: Any, spider: Spider
    ) -> LogFormatterResult:
        return {"level": level_of(exception), "msg": "Could not analyse %(url)r", "args": {"url": item.url}}

    def spider_error(self, failure: Any, request: Any, response: Any, spider: Spider) -> LogFormatterResult:
        return super().spider_error(failure, request, response, spider) | {"level": level_of(failure.value)}


def level_of(error: BaseException) -> int:
    """A frontier's failure ends the crawl with a message of its own, and needs no traceback for each page."""
    return logging.DEBUG if isinstance(error, FrontierError) else logging.ERROR
