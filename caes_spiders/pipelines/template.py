import asyncio

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from caes_spiders.analysis.templates.sketch import sketch_of
from caes_spiders.crawling.arrivals import Arrivals
from caes_spiders.crawling.component import Component
from caes_spiders.crawling.drops import Drop
from caes_spiders.items import PageItem
from caes_spiders.knowledge.database import Database, DatabaseError
from caes_spiders.knowledge.pages import read_templates
from caes_spiders.stages import locate

# With fewer pages, a value that they happen to share passes for a label.
ENOUGH_PAGES = 4


class TemplatePipeline(Component):
    """Learn each site's templates, and find each page's main content beside them."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.arrivals = Arrivals(crawler)

    async def process_item(self, item: PageItem) -> PageItem:
        sketch, templates, profile = sketch_of(item.page), self.spider.templates, self.spider.profile
        if self.spider.database and sketch.site not in templates.sites:
            await self.recall(self.spider.database, sketch.site)
        template = templates.learn(sketch)
        await self.arrivals.wait(item.ticket, lambda: template.pages >= ENOUGH_PAGES)
        item.template_id = template.id
        item.reading = locate(item.page, profile, templates.match(item.page, sketch))
        item.reading.write_to(item)
        if (item.quality or 0) < self.crawler.settings.getfloat("CAES_MIN_QUALITY") and (
            item.site not in profile.white_list
        ):
            raise DropItem("too much noise") from Drop("noise", f"quality {item.quality}")
        return item

    async def recall(self, database: Database, site: str) -> None:
        def stored() -> list[dict[str, object]]:
            with database.read() as connection:
                return read_templates(connection, site)

        try:
            known = [] if self.spider.failure else await asyncio.to_thread(stored)
        except DatabaseError as error:
            self.spider.fail(str(error))
            return
        if site not in self.spider.templates.sites:
            self.spider.templates.load(site, known)
