"""`scrapy crawl`, ending with a summary and with a status that tells failure."""

import argparse
import sys
from typing import Any, ClassVar, cast

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import UsageError
from scrapy.settings.default_settings import FEED_EXPORTERS_BASE

from caes_spiders.crawling.feeds.exporters import EXPORTERS
from caes_spiders.crawling.running import run_crawl
from caes_spiders.schema.errors import CaesError


class Command(crawl.Command):
    # Scrapy checks the ending after -O before it loads add-ons.
    default_settings: ClassVar[dict[str, Any]] = {"FEED_EXPORTERS_BASE": FEED_EXPORTERS_BASE | EXPORTERS}

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        process = cast(AsyncCrawlerProcess, self.crawler_process)
        if len(args) != 1 or args[0] not in process.spider_loader.list():
            raise UsageError("Name one spider, as in: scrapy crawl search -a q=KEYWORDS", print_help=False)
        try:
            run_crawl(process, process.create_crawler(args[0]), opts.spargs, show=sys.stdout.flush)
        except CaesError as error:
            print(f"caes: {error}", file=sys.stderr)
            self.exitcode = 1
