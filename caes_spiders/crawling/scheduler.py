"""Scrapy's scheduler for a crawl with a frontier. It holds only the requests that are about to be sent."""

from collections import deque

from scrapy import Request
from scrapy.core.scheduler import BaseScheduler

from caes_spiders.crawling.component import Component
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.dispatcher import Dispatcher


class Scheduler(Component, BaseScheduler):
    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        self.dispatcher = crawl.part(Dispatcher)
        self.ready: deque[Request] = deque()

    def enqueue_request(self, request: Request) -> bool:
        if not self.dispatcher.put_back(request):
            self.ready.append(request)
        return True

    def next_request(self) -> Request | None:
        return self.ready.popleft() if self.ready else None

    def has_pending_requests(self) -> bool:
        return bool(self.ready)
