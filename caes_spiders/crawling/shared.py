"""One crawl on many workers: scrapy-redis's queue with leases, and the ledger in Redis.

A worker holds a lease on each page from taking it until its result is recorded, and renews its leases as
long as it lives. Those of a worker that was killed run out, and their pages return to the queue.
"""

import asyncio
import json
import uuid
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import redis
from scrapy import Request, signals
from scrapy.utils.asyncio import create_looping_call
from scrapy.utils.request import request_from_dict
from scrapy_redis.queue import PriorityQueue

from caes_spiders.crawling.ledger import Ledger
from caes_spiders.crawling.signals import pages_done
from caes_spiders.errors import CaesError

if TYPE_CHECKING:
    from caes_spiders.spiders.search import SearchSpider

# Seconds between looks at a queue that other workers fill, and for Redis to answer.
POLL, PATIENCE = 0.2, 10


class SharedLedger(Ledger):
    """The memory of a named run, for all of its workers. shared.lua makes each step atomic."""

    spider: "SearchSpider"

    def __init__(self, spider: "SearchSpider", name: str) -> None:
        super().__init__(spider)
        settings, address = spider.settings, spider.settings["CAES_REDIS_URL"]
        self.prefix, self.worker = f"caes:{{{name.encode().hex()}}}:", uuid.uuid4().hex
        self.name, self.lease = name, settings.getfloat("CAES_LEASE")
        self.held: set[str] = set()
        try:
            server = redis.from_url(address, socket_timeout=PATIENCE, socket_connect_timeout=PATIENCE)
            server.ping()
        except (redis.RedisError, ValueError) as error:
            raise CaesError(f"Redis cannot be reached: {error} Check CAES_REDIS_URL.") from error
        self.script = server.register_script(script_source())
        queue = {"SCHEDULER": "scrapy_redis.scheduler.Scheduler", "SCHEDULER_QUEUE_CLASS": LeasedQueue}
        queue |= {"SCHEDULER_QUEUE_KEY": f"{self.prefix}queue", "SCHEDULER_SERIALIZER": "json"}
        settings.setdict(queue | {"SCHEDULER_PERSIST": True, "REDIS_URL": address}, "spider")
        settings.set("DUPEFILTER_CLASS", "scrapy_redis.dupefilter.RFPDupeFilter", "spider")
        self.renewals = create_looping_call(self.renew)
        spider.crawler.signals.connect(self.open, signals.spider_opened)
        spider.crawler.signals.connect(self.release, pages_done)

    def open(self) -> None:
        self.spider.crawler.engine._SLOT_HEARTBEAT_INTERVAL = POLL
        self.renewals.start(self.lease / 5)

    def do(self, step: str, *values: str | float) -> Any:
        """Run a step of the script. If Redis is lost, the crawl ends with what it has."""
        try:
            return self.script([self.prefix], [step, self.worker, self.lease, *values])
        except redis.RedisError as error:
            self.spider.fail(f"Redis failed: {error} Start the worker again to go on.", stop=True)
            return None

    def join(self, arguments: Mapping[str, Any]) -> str:
        if self.do("agree", json.dumps(arguments, sort_keys=True)) == 0:
            raise CaesError("A run of this name has other arguments. Repeat those, or choose another name.")
        return self.name

    async def claim_search(self) -> bool:
        while (claim := self.do("claim")) == b"wait":
            await asyncio.sleep(POLL)
        return bool(claim == b"yours")

    def end_search(self, *, done: bool) -> None:
        self.do("end_search", int(done))

    def admit(self, request: Request, max_pages: int | None) -> bool | None:
        verdict = self.do("admit", request.meta["ticket"], self.encode(request), max_pages or 0)
        return {b"new": True, b"full": False}.get(verdict)

    def is_first(self, mark: str, ticket: str) -> bool:
        return bool(self.do("mark", mark, ticket) != 0)

    def take_turn(self, site: str, token: str, delay: float) -> float:
        settings = self.spider.settings
        delay, most = (
            max(delay, settings.getfloat("DOWNLOAD_DELAY")),
            settings["CONCURRENT_REQUESTS_PER_DOMAIN"],
        )
        return float(self.do("take_turn", site, token, delay, most) or 0)

    def end_turn(self, site: str, token: str) -> None:
        self.do("end_turn", site, token)

    def hold(self, site: str, seconds: float) -> None:
        self.do("hold", site, seconds)

    def renew(self) -> None:
        self.do("renew", *self.held)

    def release(self, tickets: Iterable[str]) -> None:
        self.held.difference_update(tickets)
        self.do("release", *tickets)

    def encode(self, request: Request) -> str:
        fields = request.to_dict(spider=self.spider)
        headers = dict(request.headers.to_unicode_dict())
        return json.dumps(fields | {"headers": headers, "body": request.body.decode()})


class LeasedQueue(PriorityQueue):  # type: ignore[misc]
    """scrapy-redis's sorted set of requests, where a request that is taken is lent rather than gone."""

    def __len__(self) -> int:
        return int(self.spider.ledger.do("count") or 0)

    def push(self, request: Request) -> None:
        ledger, ticket = self.spider.ledger, request.meta["ticket"]
        ledger.held.discard(ticket)
        ledger.do("push", ticket, ledger.encode(request), -request.priority)

    def pop(self, timeout: int = 0) -> Request | None:
        if not (encoded := self.spider.ledger.do("pop")):
            return None
        request = request_from_dict(json.loads(encoded), spider=self.spider)
        self.spider.ledger.held.add(request.meta["ticket"])
        return request


@cache
def script_source() -> str:
    return files(__package__).joinpath("shared.lua").read_text(encoding="utf-8")
