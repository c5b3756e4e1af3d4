from caes_spiders.crawling.items import PageItem
from caes_spiders.extraction.stages import categorize
from caes_spiders.pipelines.base import PagePipeline


class CategoryPipeline(PagePipeline):
    """Give each page its type and topic probabilities."""

    async def process_page(self, item: PageItem) -> None:
        item.categories = categorize(item.reading)
        item.categories.write_to(item)
