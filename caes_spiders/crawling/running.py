"""Running one crawl to its end, for `scrapy crawl` and `caes crawl` alike."""

import gc
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.feeds.feed_state import Delivery
from caes_spiders.crawling.run_summary import closing_summary, counts_under
from caes_spiders.crawling.workers import Report, Workers
from caes_spiders.schema.errors import CaesError

# New objects between two runs of the cycle collector. At Python's default it takes an eighth of a crawl.
COLLECT_AFTER = 30_000


def project_settings(chosen: Mapping[str, Any] | None = None) -> Settings:
    """Return Scrapy's settings for CaES, wherever the command runs."""
    settings = Settings()
    settings.setmodule("caes_spiders.settings")
    settings.setdict(dict(chosen or {}), "cmdline")
    return settings


def run_crawl(
    process: AsyncCrawlerProcess,
    crawler: Crawler,
    arguments: Mapping[str, Any],
    show: Callable[[], None] | None,
    jobs: int = 1,
) -> None:
    """Crawl, and raise `CaesError` if that failed. With `show`, call it and then print the summary."""
    gc.set_threshold(COLLECT_AFTER)
    gc.freeze()  # What has been imported stays, so the collector need not search it again.
    with ExitStack() as stack:
        if arguments.get("run"):  # Its processes are tasks.
            Crawl.of(crawler).jobs, jobs = jobs, 1
        if jobs > 1 and not crawler.settings["JOBDIR"]:
            folder = stack.enter_context(TemporaryDirectory(prefix="caes-", ignore_cleanup_errors=True))
            crawler.settings.set("JOBDIR", folder, "cmdline")
        if jobs > 1:
            Crawl.of(crawler).part(partial(Workers, work=partial(further_worker, arguments), count=jobs - 1))
        task = process.crawl(crawler, **arguments)
        process.start()
    if task.done():
        task.result()
    crawl = Crawl.of(crawler)
    delivery = crawl.part(Delivery)
    if show and (crawl.found or not crawl.failure):
        show()
        print(closing_summary(crawl), file=sys.stderr)
    if crawl.failure:
        raise CaesError(crawl.failure)
    if delivery.has_failed:
        raise CaesError("The feed could not be written. The log above says why.")
    if delivery.withheld:
        raise CaesError(f"The crawl kept no page, so {', '.join(delivery.withheld)} is left as it was.")
    # The first worker ends the others wherever they are, and it alone knows whether the run is whole.
    if crawl.is_first_worker and not task.done():
        raise CaesError("The crawl did not come to its end. The log above says why.")


def further_worker(arguments: Mapping[str, Any], settings: Mapping[str, Any], run_id: int | None) -> Report:
    process = AsyncCrawlerProcess(project_settings(settings))
    crawler = process.create_crawler("search")
    crawl = Crawl.of(crawler)
    crawl.is_first_worker, crawl.has_other_workers, crawl.run_id = False, True, run_id
    try:
        run_crawl(process, crawler, arguments, None)
    except CaesError as error:
        crawl.failure = str(error)
    return Report(
        crawl.failure, crawl.notes, counts_under(crawler.stats, "crashed") if crawl.frontier else {}
    )
