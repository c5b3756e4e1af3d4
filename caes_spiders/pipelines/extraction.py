from caes_spiders.crawling.component import Component
from caes_spiders.extractors.table import Job
from caes_spiders.items import PageItem
from caes_spiders.stages import run_extractors


class ExtractionPipeline(Component):
    """Run the extractors that were asked for, or that the page's category chooses."""

    def process_item(self, item: PageItem) -> PageItem:
        job = Job(item.page, item, self.spider.profile, item.query, item.match)
        for name in run_extractors(job, self.spider.arguments.extractors):
            self.crawler.stats.inc_value(f"caes/crashed/{name}")
        return item
