from caes_spiders.crawling.component import Component
from caes_spiders.items import PageItem
from caes_spiders.stages import measure


class StructurePipeline(Component):
    """Give each page its counts and its layout."""

    def process_item(self, item: PageItem) -> PageItem:
        measure(item.page, self.spider.profile).write_to(item)
        return item
