"""What the pipelines share: they work on pages, and let a user's other items pass untouched."""

from abc import ABC, abstractmethod

from caes_spiders.crawling.component import Component
from caes_spiders.crawling.items import PageItem


class PagePipeline(Component, ABC):
    async def process_item(self, item: object) -> object:
        if isinstance(item, PageItem):
            await self.process_page(item)
        return item

    @abstractmethod
    async def process_page(self, item: PageItem) -> None: ...
