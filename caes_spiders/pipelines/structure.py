from caes_spiders.items import PageItem
from caes_spiders.pipelines.base import PagePipeline
from caes_spiders.stages import measure


class StructurePipeline(PagePipeline):
    """Give each page its counts and its layout."""

    async def process_page(self, item: PageItem) -> None:
        measure(item.page, self.crawl.profile).write_to(item)
