from caes_spiders.classify.settled_types import SettledTypes, layout_of
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.items import PageItem
from caes_spiders.extraction.stages import categorize
from caes_spiders.pipelines.base import PagePipeline


class CategoryPipeline(PagePipeline):
    """Give each page its type and topic probabilities."""

    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        self.settled = SettledTypes()

    async def process_page(self, item: PageItem) -> None:
        layout = layout_of(item.reading)
        item.categories = categorize(item.reading, is_settled=self.settled.is_product(layout))
        self.settled.note(layout, item.categories.page_types)
        item.categories.write_to(item)
