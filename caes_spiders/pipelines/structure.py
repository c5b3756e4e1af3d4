from caes_spiders.crawling.items import PageItem
from caes_spiders.extraction.stages import measure
from caes_spiders.pipelines.base import PagePipeline


class StructurePipeline(PagePipeline):
    """Give each page its counts and its layout."""

    async def process_page(self, item: PageItem) -> None:
        measure(item.page, self.crawl.profile).write_to(item)
