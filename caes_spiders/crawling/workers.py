"""`--jobs`: further processes at the same run. They share its job folder, and the first writes the feeds."""

import asyncio
import json
import pickle
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from scrapy import signals
from scrapy.settings import SETTINGS_PRIORITIES

from caes_spiders.crawling.component import Component
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.frontier import FrontierError
from caes_spiders.crawling.frontier.local import LocalFrontier
from caes_spiders.crawling.signals import crawl_closing

POLL_INTERVAL = 0.05


class Assignment(NamedTuple):
    """What a further worker reads from its standard input, so that no list of processes shows it."""

    arguments: Mapping[str, Any]
    settings: Mapping[str, Any]
    run_id: int | None
    report: Path
    """Where it leaves its failure, notes and counts of crashes, as JSON."""


class Workers(Component):
    def __init__(self, crawl: Crawl, arguments: Mapping[str, Any], count: int) -> None:
        super().__init__(crawl)
        self.arguments, self.count = arguments, count
        self.processes: list[subprocess.Popen[bytes]] = []
        self.watches: list[asyncio.Future[None]] = []
        self.is_closing = False
        self.crawler.signals.connect(self.start, signals.spider_opened)
        self.crawler.signals.connect(self.stop, crawl_closing)

    def start(self) -> None:
        crawl, settings = self.crawl, self.crawler.settings
        assert crawl.folder
        crawl.has_other_workers = True
        by_hand = SETTINGS_PRIORITIES["cmdline"]
        given = {name: settings[name] for name in settings if settings.getpriority(name) == by_hand}
        for number in range(self.count):
            report = crawl.folder.path / f"worker-{number}.json"
            report.unlink(missing_ok=True)
            # In a session of its own it gets no Ctrl-C, and `stop` ends it.
            command = [sys.executable, "-P", "-m", "caes_spiders.crawling.worker"]
            process = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
            self.processes.append(process)
            assert process.stdin
            with suppress(OSError):  # It has ended already, which `watch` sees.
                pickle.dump(
                    Assignment(self.arguments, given | {"FEEDS": {}}, crawl.run_id, report), process.stdin
                )
                process.stdin.flush()
            self.watches.append(asyncio.ensure_future(self.watch(crawl, process, report)))

    async def watch(self, crawl: Crawl, process: subprocess.Popen[bytes], report: Path) -> None:
        while process.poll() is None:
            await asyncio.sleep(POLL_INTERVAL)
        if isinstance(crawl.frontier, LocalFrontier):  # In Redis, its leases run out.
            with suppress(FrontierError):
                crawl.frontier.take_back(process.pid)
        try:
            said = json.loads(report.read_bytes())
        except (OSError, ValueError):
            if not self.is_closing:
                crawl.notes.add("A worker ended before its time, and the others did its pages.")
            return
        crawl.notes.update(said["notes"])
        for name, count in said["crashed"].items():
            self.crawler.stats.inc_value(f"caes/crashed/{name}", count)
        if said["failure"]:
            crawl.fail(said["failure"], stop=True)

    async def stop(self) -> None:
        self.is_closing = True
        for process in self.processes:
            process.terminate()
        await asyncio.gather(*self.watches)
