"""Obeys robots.txt. Scrapy's own middleware lets requests slip past while the file is on its way."""

from scrapy import Request
from scrapy.exceptions import NotConfigured

from caes_spiders.crawling.component import FrontierComponent
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.downloads.robots import Robots


class RobotsMiddleware(FrontierComponent):
    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        if not self.crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured

    async def process_request(self, request: Request) -> None:
        if not request.meta.get("dont_obey_robotstxt"):
            await self.crawl.part(Robots).check(request)
