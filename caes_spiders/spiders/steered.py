"""`follow=site` with `only` or `include`: few requests for the pages that the user wants."""

import asyncio
from collections.abc import Iterable

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.items import PageItem
from caes_spiders.crawling.signals import frontier_empty, page_dropped
from caes_spiders.crawling.sites.leads import Lead
from caes_spiders.crawling.sites.pool import Outcome, Pool
from caes_spiders.spiders.arguments import Arguments
from caes_spiders.spiders.exploring import Explorer
from caes_spiders.store.runs import GONE

OUTCOME_OF_DROP: dict[str, Outcome] = {"duplicate": "duplicate", **dict.fromkeys(GONE, "gone")}


class SteeredExplorer(Explorer):
    """Holds leads back, and queues only those of the kinds that give what the user wants."""

    def __init__(self, crawl: Crawl, arguments: Arguments) -> None:
        super().__init__(crawl, arguments)
        self.pool = Pool(self.scope, crawl.folder.path / "leads.db" if crawl.folder else None)
        self.releasing = asyncio.Lock()
        crawl.crawler.signals.connect(self.note_drop, page_dropped)
        crawl.crawler.signals.connect(self.refill, frontier_empty)

    def begin(self, start: Target) -> None:
        self.pool.begin(start)

    def count_requests(self, start: Target, count: int) -> None:
        self.pool.count_requests(start.within, count)

    async def follow(self, item: PageItem) -> None:
        new = await self.take_leads(item)
        outcome: Outcome = "wanted" if self.scope.wants(item) else "useful" if new else "missed"
        self.pool.observe(item.target.key, outcome)
        await self.release(item.target.within)

    def note_drop(self, target: Target, drop: Drop) -> None:
        self.pool.observe(target.key, OUTCOME_OF_DROP.get(drop.reason, "void"))

    async def offer(self, source: Target, leads: Iterable[Lead]) -> int:
        new = self.pool.add(source.within, (lead for lead in leads if self.scope.may_fetch(lead.url)))
        await self.release(source.within)
        return new

    async def refill(self) -> None:
        if not await self.release(None) and (count := self.pool.passed_over()):
            self.crawl.notes.add(f"{count:,} addresses were passed over, as unlikely to give wanted pages.")

    async def release(self, host: str | None) -> bool:
        """Queue what a site has earned or, with no site, what is due now that the crawl is idle."""
        async with self.releasing:
            due = self.pool.due(host) if host else self.pool.due_when_idle()
            if due:
                await self.frontier.add(due)
                self.pool.release(due)
        return bool(due)
