import asyncio
from types import SimpleNamespace

import pytest
from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.downloads import robots
from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.frontier import Limits
from caes_spiders.crawling.frontier.local import Frontier
from caes_spiders.crawling.running import project_settings


def test_rules_are_kept_for_a_day_and_no_longer(monkeypatch):
    files, clock = [b"User-agent: *\nAllow: /", b"User-agent: *\nDisallow: /"], [0]

    async def download_async(request):
        return Response(request.url, body=files.pop(0))

    class Named(Spider):
        name = "named"

    crawl = Crawl(Crawler(Named, project_settings()))
    crawl.frontier, crawl.crawler.engine = (
        Frontier(Limits()),
        SimpleNamespace(download_async=download_async),
    )
    monkeypatch.setattr(robots, "time", SimpleNamespace(monotonic=lambda: clock[0]))

    async def check_at(*hours):
        for hour in hours:
            clock[0] = hour * 3600
            await crawl.part(robots.Robots).check(Request("http://shop.example/kettle"))

    asyncio.run(check_at(0, 23))
    with pytest.raises(Drop, match="forbidden"):
        asyncio.run(check_at(24))
