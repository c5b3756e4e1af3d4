from scrapy.exceptions import DropItem

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.items import PageItem
from caes_spiders.crawling.recording.recorder import Recorder
from caes_spiders.crawling.signals import page_analysed
from caes_spiders.pipelines.base import PagePipeline


class StoragePipeline(PagePipeline):
    """Hand each page to the recorder, once the spider has queued the links that it wants of it."""

    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        self.recorder = crawl.part(Recorder)

    async def process_page(self, item: PageItem) -> None:
        try:
            await self.crawl.consult(page_analysed, item=item)
        except Drop as drop:
            raise DropItem(drop.reason) from drop
        await self.recorder.add_visit(item)
