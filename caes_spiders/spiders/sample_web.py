"""The sample web's part in a crawl: it is a proxy that serves one domain."""

from caes_spiders.crawling.context import Crawl
from caes_spiders.demo import DOMAIN, NOTICE, is_sample
from caes_spiders.spiders.arguments import Arguments
from caes_spiders.text.urls import site_of


def serve_sample_web(crawl: Crawl, arguments: Arguments) -> None:
    """Start the sample web, if the crawl is about it."""
    urls = (*arguments.urls, arguments.site_url)
    if arguments.engine == "demo" or any(is_sample(site_of(url)) for url in urls if DOMAIN in (url or "")):
        from caes_spiders.demo.server import start_demo

        crawl.proxies[DOMAIN] = f"http://127.0.0.1:{start_demo()}"
        crawl.notes.add(NOTICE)
        crawl.crawler.settings.set("DOWNLOAD_DELAY", 0, "spider")
