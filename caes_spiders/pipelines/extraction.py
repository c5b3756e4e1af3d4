from caes_spiders.classify.view import View
from caes_spiders.crawling.items import PageItem
from caes_spiders.extraction.stages import run_extractors
from caes_spiders.pipelines.base import PagePipeline


class ExtractionPipeline(PagePipeline):
    """Run the extractors that were asked for, or that the page's category chooses."""

    async def process_page(self, item: PageItem) -> None:
        view = View.of(item.reading, item.categories, item.query)
        extraction = run_extractors(view, item, self.crawl.plan.extractors)
        extraction.write_to(item)
        for name in extraction.crashed:
            self.crawler.stats.inc_value(f"caes/crashed/{name}")
