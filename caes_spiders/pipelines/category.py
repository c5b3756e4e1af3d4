from caes_spiders.crawling.component import Component
from caes_spiders.items import PageItem
from caes_spiders.stages import categorize


class CategoryPipeline(Component):
    """Give each page its type and topic probabilities."""

    def process_item(self, item: PageItem) -> PageItem:
        item.categories = categorize(item.reading)
        item.categories.write_to(item)
        return item
