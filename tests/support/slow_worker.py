"""An add-on that holds a further worker at one of Scrapy's signals, and the first until it is there."""

import asyncio
from pathlib import Path

from scrapy import signals
from scrapy.exceptions import DontCloseSpider

from caes_spiders.crawling.context import Crawl

HELD = Path("held")


class SlowWorker:
    @classmethod
    def from_crawler(cls, crawler):
        self, moment = cls(), crawler.settings["HOLD_AT"]
        self.crawl = Crawl.of(crawler)
        if self.crawl.is_first_worker:
            crawler.signals.connect(self.wait, signals.spider_idle)
        else:
            crawler.signals.connect(
                self.stay if moment == "spider_idle" else self.hold, getattr(signals, moment)
            )
        return self

    def wait(self):
        if not HELD.exists():
            raise DontCloseSpider

    def stay(self):
        HELD.touch()
        raise DontCloseSpider

    async def hold(self):
        await asyncio.sleep(0.1)  # Scrapy takes over SIGTERM once its loop runs.
        if failure := self.crawl.crawler.settings["FAIL_WITH"]:
            self.crawl.fail(failure)
        HELD.touch()
        await asyncio.sleep(90)
