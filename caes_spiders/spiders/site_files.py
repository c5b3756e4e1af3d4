"""A site's sitemaps, fetched by all the crawl's rules."""

from scrapy import Request

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.drops import drop_for, drop_for_status
from caes_spiders.crawling.frontier import FrontierError
from caes_spiders.crawling.requests import RequestInfo, fetch
from caes_spiders.crawling.sites.sitemaps import MAX_SITEMAP_BYTES, SitemapError

# For a file of 50 MB.
SITEMAP_TIMEOUT = 120


class SiteFiles:
    def __init__(self, crawl: Crawl, trusted: str | None) -> None:
        self.crawl, self.trusted = crawl, trusted

    async def __call__(self, url: str) -> bytes | None:
        """Return a file, or None where the site has none to give."""
        settings = self.crawl.crawler.settings
        meta = RequestInfo("file", self.trusted).meta(
            download_maxsize=MAX_SITEMAP_BYTES,
            download_timeout=max(SITEMAP_TIMEOUT, settings.getfloat("DOWNLOAD_TIMEOUT")),
        )
        try:
            response = await fetch(self.crawl, Request(url, meta=meta))
        except FrontierError:
            raise
        except Exception as error:
            raise SitemapError(str(drop_for(error))) from error
        if response.status >= 500:
            raise SitemapError(str(drop_for_status(response.status)))
        return response.body if response.status == 200 else None
