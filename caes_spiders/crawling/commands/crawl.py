"""`scrapy crawl`, ending with an account and with a status that tells failure."""

import argparse
import sys
from typing import cast

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import UsageError

from caes_spiders.crawling.running import run_crawl
from caes_spiders.schema.errors import CaesError


class Command(crawl.Command):
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        process = cast(AsyncCrawlerProcess, self.crawler_process)
        if len(args) != 1 or args[0] not in process.spider_loader.list():
            raise UsageError("Name one spider, as in: scrapy crawl search -a q=KEYWORDS", print_help=False)
        try:
            run_crawl(process, self._create_crawler(args[0]), opts.spargs, show=sys.stdout.flush)
        except CaesError as error:
            print(f"caes: {error}", file=sys.stderr)
            self.exitcode = 1
