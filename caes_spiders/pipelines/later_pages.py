"""The later pages of an article, which are fetched to be joined to its first."""

from scrapy import Request

from caes_spiders.crawling.component import FrontierComponent
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.drops import drop_for
from caes_spiders.crawling.frontier import FrontierError
from caes_spiders.crawling.items import PageItem
from caes_spiders.crawling.requests import RequestInfo, fetch
from caes_spiders.extraction.multi_page import Series, goes_on
from caes_spiders.page import Page
from caes_spiders.text.urls import page_key


class LaterPages(FrontierComponent):
    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        self.taken: set[str] = set()
        """The keys of the pages that are part of another's item."""

    def is_taken(self, item: PageItem) -> bool:
        """Tell whether a page that a link led to is in the crawl already. One that was asked for stays."""
        return bool(self.taken) and item.target.rank is None and page_key(item.url) in self.taken

    async def whole_article(self, item: PageItem) -> tuple[Page, str | None] | None:
        """Return an article with its later pages, and the URL of any page that is still missing."""
        if not goes_on(item):
            return None
        series = Series(item.reading, item.next_page)
        while (url := series.wanted) and (page := await self.page_at(url, item)) and series.add(page):
            self.taken.add(page_key(url))
        return series.whole()

    async def page_at(self, url: str, item: PageItem) -> Page | None:
        try:
            response = await fetch(
                self.crawl, Request(url, meta=RequestInfo("page", item.target.trusted).meta())
            )
        except FrontierError:
            raise
        except Exception as error:  # noqa: BLE001  A download may fail in any way, and the first page stays.
            gap = f"The article {item.url[:200]} lacks its later pages ({drop_for(error).reason})."
            self.frontier.add_gap(gap)
            return None
        return getattr(response, "page", None)
