from contextlib import suppress
from functools import partial

from scrapy.exceptions import DropItem

from caes_spiders.content.templates.sketch import sketch_of
from caes_spiders.crawling.arrivals import Arrivals
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.items import PageItem
from caes_spiders.crawling.recording.stored_run import despite_outage
from caes_spiders.crawling.stored_sites import stored_sites
from caes_spiders.extraction.stages import locate
from caes_spiders.pipelines.base import PagePipeline
from caes_spiders.store.database import Database, DatabaseError
from caes_spiders.store.pages import read_templates
from caes_spiders.text.urls import is_listed

# With fewer pages, a value that they happen to share passes for a label.
ENOUGH_PAGES = 4


class TemplatePipeline(PagePipeline):
    """Learn each site's templates, and find each page's main content beside them."""

    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        self.arrivals = Arrivals(crawl)
        self.known_sites = set(crawl.part(stored_sites))

    async def process_page(self, item: PageItem) -> None:
        sketch, templates, profile = sketch_of(item.page), self.crawl.templates, self.crawl.profile
        may_be_stored = sketch.site in self.known_sites or self.crawl.has_other_workers
        if self.crawl.database and may_be_stored and sketch.site not in templates.sites:
            await self.recall(self.crawl.database, sketch.site)
        self.known_sites.add(sketch.site)
        template = templates.learn(sketch)
        await self.arrivals.wait(item.target, sketch.site, lambda: template.pages >= ENOUGH_PAGES)
        item.template_id = template.id
        item.reading = locate(item.page, profile, templates.match(item.page, sketch))
        item.reading.write_to(item)
        if (item.quality or 0) < self.crawl.configuration.min_quality and (
            not is_listed(item.url, profile.white_list)
        ):
            raise DropItem("too much noise") from Drop("noise", f"quality {item.quality}")

    async def recall(self, database: Database, site: str) -> None:
        known = []
        # A database that stays away is for the recorder to report. The page is analysed all the same.
        with suppress(DatabaseError):
            if not self.crawl.failure:
                known = await despite_outage(self.crawl, database, partial(read_templates, site=site))
        if site not in self.crawl.templates.sites:
            self.crawl.templates.load(site, known)
