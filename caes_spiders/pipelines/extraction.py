from caes_spiders.analysis.view import View
from caes_spiders.crawling.component import Component
from caes_spiders.items import PageItem
from caes_spiders.stages import run_extractors


class ExtractionPipeline(Component):
    """Run the extractors that were asked for, or that the page's category chooses."""

    def process_item(self, item: PageItem) -> PageItem:
        view = View.of(item.reading, item.categories, item.query)
        extraction = run_extractors(view, item, self.spider.arguments.extractors)
        extraction.write_to(item)
        for name in extraction.crashed:
            self.crawler.stats.inc_value(f"caes/crashed/{name}")
        return item
