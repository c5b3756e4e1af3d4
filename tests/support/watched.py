"""A watch whose crawls are played in the test's own process. All that follows the crawl is real."""

import threading
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cache

from caes_spiders import extract
from caes_spiders.schema.pages import CrawledPage
from caes_spiders.services.watching.crawls import WatchCrawler
from caes_spiders.services.watching.turn import Turn, claim_now, take_turn
from caes_spiders.store.alerts import list_alerts
from caes_spiders.store.runs import end_run, start_run, store_drops
from caes_spiders.store.storage import Visit, store_pages
from caes_spiders.store.watches import read_definition, update_watch
from tests.support.commands import caes
from tests.support.shops import SHOP


@dataclass
class Moved:
    path: str


@cache
def analysed(html, url):
    result = extract(html, url)
    return result.problem or CrawledPage(**vars(result))


@dataclass(frozen=True)
class PlayedCrawler(WatchCrawler):
    site: "Watched"

    def crawl(self):
        urls, follow = self.watch.crawl["urls"].split(","), self.watch.crawl.get("follow")
        ended = self.site.ended(urls, follow)
        arguments = {"urls": urls, "follow": follow, "watch": self.watch.name}
        pages = [one for one in ended if isinstance(one, CrawledPage)]
        drops = [tuple(one.values()) for one in ended if isinstance(one, dict)]
        with self.database.write() as connection:
            run_id = start_run(connection, None, urls[0], arguments)
            if pages:
                store_pages(
                    connection,
                    [Visit(one, self.site.html.get(one.url, "<p>")) for one in pages],
                    run_id,
                )
            store_drops(connection, run_id, drops)
            end_run(connection, run_id, "finished")

    def fetch(self, urls):
        self.site.looks += 1
        return self.site.ended(urls, None)


@dataclass
class Watched:
    """A route is HTML, a result, a drop's reason, `Moved`, or a function that returns one of those."""

    database: object
    routes: dict
    name: str = "shop"
    asked: list = field(default_factory=list)
    html: dict = field(default_factory=dict)
    looks: int = 0
    runs: int = 0
    told: int = 0

    def add(self, *paths, options=()):
        done = caes("watch", "add", self.name, "--urls", ",".join(SHOP + path for path in paths), *options)
        assert done.exit_code == 0, done.output
        return self

    def answer(self, path):
        answer = self.routes.get(path, "not_found")
        return answer() if callable(answer) else answer

    def ended(self, urls, follow):
        waiting, loaded, ended = list(urls), set(), []
        time = (datetime(2026, 3, 1) + timedelta(hours=self.runs)).isoformat() + "+00:00"
        for url in waiting:
            self.asked.append(path := url.removeprefix(SHOP))
            while isinstance(answer := self.answer(path), Moved):
                path = answer.path
            if isinstance(answer, str) and "<" in answer:
                self.html[SHOP + path], answer = answer, analysed(answer, SHOP + path)
            if isinstance(answer, str):
                ended.append({"url": url, "reason": answer, "detail": ""})
            elif path in loaded:
                ended.append({"url": url, "reason": "duplicate", "detail": f"leads to {SHOP + path}"})
            else:
                loaded.add(path)
                came_from = [url] * (url != SHOP + path)
                ended.append(replace(answer, url=SHOP + path, fetched_at=time, redirected_from=came_from))
                links = dict.fromkeys(
                    one["url"] for one in answer.records if follow and answer.page_type == "product_list"
                )
                waiting += [link for link in links if link and link not in waiting]
        return ended

    def run(self):
        """Return the turn, with the new alerts as its `alerts`."""
        self.asked, self.looks, self.runs, turn = [], 0, self.runs + 1, Turn()
        claim_now(self.database, self.name)
        with self.database.read() as connection:
            watch = read_definition(connection, self.name)
        take_turn(PlayedCrawler(self.database, watch, threading.Event(), {}, self), turn)
        with self.database.write() as connection:
            update_watch(connection, self.name, worker=None)
            turn.alerts = [
                one for one in reversed(list_alerts(connection, self.name, 3)) if one["id"] > self.told
            ]
        self.told = max([self.told, *(one["id"] for one in turn.alerts)])
        turn.titles = [one["title"] for one in turn.alerts]
        turn.moves = [(one["change"], one["name"], one["old"], one["new"]) for one in turn.changes]
        return turn
