from scrapy.exceptions import DropItem

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.recorder import Recorder
from caes_spiders.crawling.signals import page_analysed
from caes_spiders.frontier import FrontierError
from caes_spiders.items import PageItem
from caes_spiders.pipelines.base import PagePipeline


class StoragePipeline(PagePipeline):
    """Hand each page to the recorder, once the spider has queued the links that it wants of it."""

    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        self.recorder = crawl.part(Recorder)

    async def process_page(self, item: PageItem) -> None:
        send = self.crawler.signals.send_catch_log_async
        for _, answer in await send(page_analysed, item=item, dont_log=(Drop, FrontierError)):
            if isinstance(answer, Drop):
                raise DropItem(answer.reason) from answer
            if isinstance(answer, Exception):
                raise answer
        await self.recorder.add_visit(item)
