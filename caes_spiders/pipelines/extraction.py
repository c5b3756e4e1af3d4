from functools import cached_property

from scrapy.exceptions import DropItem

from caes_spiders.classify.shops import Shops
from caes_spiders.classify.view import View
from caes_spiders.content.templates.sketch import sketch_of
from caes_spiders.crawling.arrivals import Arrivals
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.items import PageItem
from caes_spiders.extraction.stages import Extraction, categorize, locate, measure, run_extractors
from caes_spiders.extraction.wanted import needed_for
from caes_spiders.page import Page
from caes_spiders.pipelines.base import PagePipeline
from caes_spiders.pipelines.later_pages import LaterPages
from caes_spiders.pipelines.needed_fields import wanted_fields
from caes_spiders.pipelines.rendering import Rerendering

# A doubtful offer waits until this many of its shop's products have been read.
ENOUGH_PRODUCTS = 6


class ExtractionPipeline(PagePipeline):
    """Run the extractors that were asked for, or that the page's category chooses."""

    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        self.rerendering = None if crawl.plan.render == "never" else Rerendering(crawl, self.analysed)
        self.shops, self.arrivals = Shops(), Arrivals(crawl)
        self.later_pages = LaterPages(crawl) if crawl.frontier else None

    @cached_property
    def wanted(self) -> frozenset[str]:
        return wanted_fields(self.crawl)

    async def process_page(self, item: PageItem) -> None:
        if self.later_pages and self.later_pages.is_taken(item):
            raise DropItem("a later page") from Drop("duplicate", "joined to its article's first page")
        self.write(await self.settled(item), item)
        final = await self.rerendering.completed(item) if self.rerendering else item
        if self.later_pages and (whole := await self.later_pages.whole_article(final)):
            final = self.analysed(final, whole[0], rendered=final.rendered)
            final.next_page = whole[1]
        if final is not item:
            vars(item).clear()
            vars(item).update(vars(final))

    async def settled(self, item: PageItem) -> Extraction:
        """Return what a page holds. A shop's first pages get the same evidence as its later ones."""
        extraction, shop = self.extraction_of(item), self.shops.of(item.site)
        if not shop or len(shop.notes) >= ENOUGH_PRODUCTS or not shop.may_change(item.url or ""):
            self.arrivals.arrive(item.target)
            return extraction
        known = len(shop.notes)
        await self.arrivals.wait(item.target, item.site or "", lambda: len(shop.notes) >= ENOUGH_PRODUCTS)
        return self.extraction_of(item) if len(shop.notes) > known else extraction

    def extraction_of(self, item: PageItem) -> Extraction:
        view = View.of(item.reading, item.categories, item.query, self.shops.of(item.site))
        return run_extractors(view, item, self.crawl.plan.options.extractors, needed_for(self.wanted, view))

    def write(self, extraction: Extraction, item: PageItem) -> None:
        extraction.write_to(item)
        if shop := self.shops.of(item.site):
            shop.note_cards(item)
        for name in extraction.crashed:
            self.crawler.stats.inc_value(f"caes/crashed/{name}")

    def analysed(self, plain: PageItem, page: Page, *, rendered: bool = True) -> PageItem:
        """Return the item for the rendered or joined form of a page, after all four stages."""
        item, profile = (
            PageItem.of(page, plain.target, query=plain.query, rank=plain.rank),
            self.crawl.profile,
        )
        item.rendered, item.redirected_from, item.template_id = (
            rendered,
            plain.redirected_from,
            plain.template_id,
        )
        item.reading = locate(page, profile, self.crawl.templates.match(page, sketch_of(page)))
        item.categories = categorize(item.reading)
        for found in (measure(page, profile), item.reading, item.categories):
            found.write_to(item)
        self.write(self.extraction_of(item), item)
        return item
