from caes_spiders.analysis.view import View
from caes_spiders.items import PageItem
from caes_spiders.pipelines.base import PagePipeline
from caes_spiders.stages import run_extractors


class ExtractionPipeline(PagePipeline):
    """Run the extractors that were asked for, or that the page's category chooses."""

    async def process_page(self, item: PageItem) -> None:
        view = View.of(item.reading, item.categories, item.query)
        extraction = run_extractors(view, item, self.crawl.plan.extractors)
        extraction.write_to(item)
        for name in extraction.crashed:
            self.crawler.stats.inc_value(f"caes/crashed/{name}")
