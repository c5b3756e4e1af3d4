from scrapy import signals
from scrapy.crawler import Crawler

from caes_spiders.crawling.component import Component
from caes_spiders.crawling.recorder import Recorder
from caes_spiders.crawling.signals import page_dropped, pages_done
from caes_spiders.items import PageItem


class StoragePipeline(Component):
    """Hand each page to the knowledge base's writer. With storage off, a page is done at once."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        database = self.spider.database if crawler.settings.getbool("CAES_RECORD") else None
        self.recorder = Recorder(self.spider, database) if database else None
        if not self.recorder:
            crawler.signals.connect(self.dropped, page_dropped)
            crawler.signals.connect(self.kept, signals.item_scraped)

    async def process_item(self, item: PageItem) -> PageItem:
        if self.recorder:
            await self.recorder.add_page(item)
        return item

    def kept(self, item: PageItem) -> None:
        self.dropped(item.ticket)

    def dropped(self, ticket: str | None) -> None:
        self.crawler.signals.send_catch_log(pages_done, tickets=[ticket] if ticket else [])
