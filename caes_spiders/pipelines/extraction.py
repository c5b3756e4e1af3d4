from caes_spiders.classify.view import View
from caes_spiders.content.templates.sketch import sketch_of
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.items import PageItem
from caes_spiders.extraction.stages import categorize, locate, measure, run_extractors
from caes_spiders.page import Page
from caes_spiders.pipelines.base import PagePipeline
from caes_spiders.pipelines.rendering import Rerendering


class ExtractionPipeline(PagePipeline):
    """Run the extractors that were asked for, or that the page's category chooses."""

    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        self.rerendering = None if crawl.plan.render == "never" else Rerendering(crawl, self.analysed)

    async def process_page(self, item: PageItem) -> None:
        self.extract(item)
        if self.rerendering and (drawn := await self.rerendering.completed(item)) is not item:
            vars(item).clear()
            vars(item).update(vars(drawn))

    def extract(self, item: PageItem) -> None:
        view = View.of(item.reading, item.categories, item.query)
        extraction = run_extractors(view, item, self.crawl.plan.options.extractors)
        extraction.write_to(item)
        for name in extraction.crashed:
            self.crawler.stats.inc_value(f"caes/crashed/{name}")

    def analysed(self, plain: PageItem, page: Page) -> PageItem:
        """Return the item for the rendered form of a page, after all four stages."""
        item, profile = (
            PageItem.of(page, plain.target, query=plain.query, rank=plain.rank),
            self.crawl.profile,
        )
        item.rendered, item.redirected_from, item.template_id = True, plain.redirected_from, plain.template_id
        item.reading = locate(page, profile, self.crawl.templates.match(page, sketch_of(page)))
        item.categories = categorize(item.reading)
        for found in (measure(page, profile), item.reading, item.categories):
            found.write_to(item)
        self.extract(item)
        return item
