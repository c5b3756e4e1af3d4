"""What a crawl costs: `python -m benchmarks.crawl CORPUS MEASURE...`.

`workers` and `sites` need a PostgreSQL database that they may fill in CAES_DATABASE_URL, and `workers` also
needs CAES_REDIS_URL.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
from sqlalchemy import func, select

from benchmarks.replay import replay
from benchmarks.speed import cpu_time
from caes_spiders import extract
from caes_spiders.store.database import Database
from caes_spiders.store.tasks import count_workers
from caes_spiders.training.corpus import Corpus, Example

MANY_PAGES, RENDERS = 10_000, 300
CAES = (sys.executable, "-m", "caes_spiders")


@dataclass
class Cost:
    seconds: float
    cpu: float
    megabytes: list[int]
    """Memory twice a second, with that of the browser."""
    stored: int
    leftovers: int


def memory_of(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_full_info().pss
    return 0


def is_alive(process: psutil.Process) -> bool:
    """A zombie has ended, and only waits for the system to note it."""
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def crawl(urls: list[str], jobs: int = 1, *, weigh: bool = False, **given: object) -> Cost:
    """To `weigh` its memory takes CPU time from the crawl, so a measure by the clock does without."""
    with tempfile.TemporaryDirectory() as scratch:
        (listed := Path(scratch, "urls.txt")).write_text("\n".join(urls), encoding="utf-8")
        given = {"urls": listed, "render": "never", "CAES_DATABASE_URL": f"sqlite:///{scratch}/a.db"} | given
        command = [*CAES, "crawl", f"--jobs={jobs}", "-sDOWNLOAD_DELAY=0", "-o", f"{scratch}/feed.jsonl"]
        command += [f"{'-s' if name.isupper() else '--'}{name}={value}" for name, value in given.items()]
        start, before, megabytes, seen = time.perf_counter(), ended_cpu(), [], set()
        process = psutil.Popen(
            command, env=os.environ | {"CAES_DATA_DIR": scratch}, stdout=subprocess.DEVNULL
        )
        while weigh and process.poll() is None:
            with suppress(psutil.Error):
                seen.update(family := [process, *process.children(recursive=True)])
                megabytes.append(sum(map(memory_of, family)) >> 20)
            time.sleep(0.5)
        if process.wait():
            raise subprocess.CalledProcessError(process.returncode, command)
        seconds, cpu = time.perf_counter() - start, ended_cpu() - before
        stored = sum(path.stat().st_size for path in Path(scratch).glob("a.db*"))
        return Cost(seconds, cpu, megabytes, stored, sum(map(is_alive, seen)))


def ended_cpu() -> float:
    """Return the CPU time of the processes that have ended."""
    return sum(os.times()[2:4])


def shared_crawl(urls: list[str], workers: int, **given: object) -> Cost:
    """Crawl into PostgreSQL with `--run`, helped by `caes worker`s. The database server's CPU is left out."""
    with closing(Database()) as database, database.read() as connection:
        connection.execution_options(isolation_level="AUTOCOMMIT")
        size = select(func.pg_database_size(func.current_database()))
        empty, before = connection.scalar(size), ended_cpu()
        helpers = [subprocess.Popen([*CAES, "worker", "--jobs=1"]) for _ in range(workers)]
        try:
            while count_workers(connection) < workers and all(one.poll() is None for one in helpers):
                time.sleep(0.2)
            cost = crawl(
                urls, run=uuid.uuid4().hex, CAES_DATABASE_URL=os.environ["CAES_DATABASE_URL"], **given
            )
        finally:
            for helper in helpers:
                helper.terminate()
                helper.wait()
        return replace(cost, cpu=ended_cpu() - before, stored=connection.scalar(size) - empty)


def each_of(cost: Cost, count: int) -> str:
    return f"{1000 * cost.cpu / count:.0f} ms of CPU and {cost.stored / count / 1024:.0f} kB of disk"


def by_quarter(cost: Cost) -> str:
    size = len(cost.megabytes) // 4
    return ", ".join(str(max(cost.megabytes[n * size : (n + 1) * size])) for n in range(4))


def cost(examples: list[Example], urls: list[str], turns: int) -> None:
    """The measures take turns, and each one's best time counts, as a machine's pace drifts."""
    pages = list(zip(examples, urls, strict=True))
    extract(examples[0].html(), urls[0])
    extractions, starts, bare_crawls, whole_crawls = [], [], [], []
    for _ in range(turns):
        extractions.append(sum(cpu_time(extract, example.html(), url) for example, url in pages))
        starts.append(crawl(urls[:1]).cpu)
        bare_crawls.append(crawl(urls, CAES_DATABASE_URL="off").cpu)
        whole_crawls.append(crawl(urls, weigh=True))
    alone, start, bare = min(extractions), min(starts), min(bare_crawls)
    whole = min(whole_crawls, key=lambda one: one.cpu)
    print(f"a crawl with storage takes {whole.cpu / alone:.2f} x the CPU time of extract() alone")
    print(f"after its start, which takes {start:.1f} s, it takes {(whole.cpu - start) / alone:.2f} x")
    print(f"storage adds {whole.cpu / bare - 1:.0%} to a crawl's CPU time")
    print(f"a page takes {each_of(replace(whole, cpu=whole.cpu - start), len(urls))}")
    print(f"peak memory: {max(whole.megabytes)} MB")


def memory(examples: list[Example], urls: list[str]) -> None:
    many = [f"{urls[n % len(urls)]}?copy={n // len(urls)}" for n in range(MANY_PAGES)]
    print(f"peak MB in each quarter of {MANY_PAGES:,} pages: {by_quarter(crawl(many, weigh=True))}")


def renders(examples: list[Example], urls: list[str]) -> None:
    drawn = crawl(
        [f"{url.rpartition('/')[0]}/drawn{n}" for n, url in enumerate(urls[:RENDERS])],
        weigh=True,
        render="auto",
    )
    print(
        f"peak MB in each quarter of {RENDERS} renders: {by_quarter(drawn)}; "
        f"processes left: {drawn.leftovers}"
    )
    print(f"a render takes {drawn.seconds / RENDERS:.2f} s")


def jobs(examples: list[Example], urls: list[str]) -> None:
    one, two = (crawl(urls, jobs=count) for count in (1, 2))
    print(
        f"--jobs 1 does {len(urls) / one.seconds:.1f} pages a second and "
        f"--jobs 2 {len(urls) / two.seconds:.1f}, with {two.cpu / one.cpu:.2f} x the CPU time"
    )


def workers(examples: list[Example], urls: list[str]) -> None:
    """The command is one worker, and the second is a `caes worker`."""
    one, two = (shared_crawl([f"{url}?{uuid.uuid4().hex}" for url in urls], helpers) for helpers in (0, 1))
    print(
        f"one worker does {len(urls) / one.seconds:.1f} pages a second and two "
        f"{len(urls) / two.seconds:.1f}, with {two.cpu / one.cpu:.2f} x the CPU time"
    )
    print(f"a page takes {each_of(one, len(urls))}")


def sites(examples: list[Example], urls: list[str], count: int = 1000) -> None:
    """Crawl many sites of one page each, which are loopback addresses behind one proxy."""

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            number = self.path.rpartition("/")[2]
            self.send_response(200 if number.isdigit() else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            if number.isdigit():
                self.wfile.write(examples[int(number) % len(examples)].html().encode())

        def log_message(self, *_: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 256

    server = Server(("127.0.0.1", 0), Proxy)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    name = uuid.uuid4().hex
    listed = [f"http://127.1.{n // 250}.{n % 250 + 1}/{name}/{n}" for n in range(count)]
    cost = shared_crawl(listed, 0, jobs=2, proxy=f"127.0.0.1:{server.server_port}")
    print(f"{count:,} sites took {cost.seconds:.0f} s, and each {each_of(cost, count)}")


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (cost, memory, renders, jobs, workers, sites)}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.crawl", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("measures", nargs="+", choices=measures)
    parser.add_argument("--every", type=int, default=1, help="with 4, take every fourth page")
    parser.add_argument("--turns", type=int, default=3, help="of the measures of `cost`")
    parser.add_argument("--shops", action="store_true", help="take a few shops' similar pages")
    options = parser.parse_args()
    measures["cost"] = partial(cost, turns=options.turns)
    sets = ("specs", "sites") if options.shops else ("content", "products")
    pages = [example for name in sets for example in Corpus(options.corpus).examples(name)]
    pages = pages[:: options.every]
    urls = replay(pages)
    for name in options.measures:
        measures[name](pages, urls)
