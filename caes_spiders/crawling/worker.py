"""A further worker of `--jobs`, as a program. It never outlives the first."""

import json
import os
import pickle
import sys
import threading
from contextlib import suppress

from scrapy.crawler import AsyncCrawlerProcess

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.running import project_settings, run_crawl
from caes_spiders.crawling.summary import counts_under
from caes_spiders.crawling.workers import Assignment
from caes_spiders.schema.errors import CaesError


def end_with_first_worker() -> None:
    """Wait for the input to close, which it does when the first worker is killed."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def work(assignment: Assignment) -> None:
    threading.Thread(target=end_with_first_worker, daemon=True).start()
    settings = project_settings()
    settings.setdict(dict(assignment.settings), "cmdline")
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler("search")
    crawl = Crawl.of(crawler)
    crawl.is_first_worker, crawl.has_other_workers, crawl.run_id = False, True, assignment.run_id
    try:
        run_crawl(process, crawler, assignment.arguments, None)
    except CaesError as error:
        crawl.failure = str(error)
    crashed = counts_under(crawler.stats, "crashed") if crawl.frontier else {}
    with suppress(OSError):
        report = {"failure": crawl.failure, "notes": list(crawl.notes), "crashed": crashed}
        assignment.report.write_text(json.dumps(report), encoding="utf-8")


if __name__ == "__main__":
    with suppress(EOFError):
        work(pickle.load(sys.stdin.buffer))
