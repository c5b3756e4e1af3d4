"""What a crawl costs: `python -m benchmarks.crawl CORPUS MEASURE...`.

`workers` and `sites` need a PostgreSQL database that they may fill in CAES_DATABASE_URL.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil

from benchmarks.replay import replay
from benchmarks.speed import cpu_time
from caes_spiders import extract
from caes_spiders.training.corpus import Corpus, Example

MANY_PAGES, RENDERS = 10_000, 300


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


def crawl(urls: list[str], workers: int = 1, jobs: int = 1, *, weigh: bool = True, **given: object) -> Cost:
    """To `weigh` its memory takes a tenth of a core, so a measure by the clock does without."""
    with tempfile.TemporaryDirectory() as scratch:
        (listed := Path(scratch, "urls.txt")).write_text("\n".join(urls), encoding="utf-8")
        given = {"urls": listed, "render": "never", "CAES_DATABASE_URL": f"sqlite:///{scratch}/a.db"} | given
        command = [sys.executable, "-m", "caes_spiders", "crawl", f"--jobs={jobs}", "-sDOWNLOAD_DELAY=0"]
        command += [f"{'-s' if name.isupper() else '--'}{name}={value}" for name, value in given.items()]
        environment = os.environ | {"CAES_DATA_DIR": scratch}
        start, before, megabytes, seen = time.perf_counter(), os.times(), [], set()
        processes = [
            psutil.Popen([*command, "-o", f"{scratch}/{n}.jsonl"], env=environment, stdout=subprocess.DEVNULL)
            for n in range(workers)
        ]
        while weigh and any(process.poll() is None for process in processes):
            with suppress(psutil.Error):
                seen.update(family := [processes[0], *processes[0].children(recursive=True)])
                megabytes.append(sum(map(memory_of, family)) >> 20)
            time.sleep(0.5)
        if any([process.wait() for process in processes]):  # noqa: C419  All are waited for.
            raise subprocess.CalledProcessError(1, command)
        cpu = sum(os.times()[2:4]) - sum(before[2:4])
        stored = sum(path.stat().st_size for path in Path(scratch).glob("a.db*"))
        return Cost(time.perf_counter() - start, cpu, megabytes, stored, sum(map(is_alive, seen)))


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
        whole_crawls.append(crawl(urls))
    alone, start, bare = min(extractions), min(starts), min(bare_crawls)
    whole = min(whole_crawls, key=lambda one: one.cpu)
    print(f"a crawl with storage takes {whole.cpu / alone:.2f} x the CPU time of extract() alone")
    print(f"after its start, which takes {start:.1f} s, it takes {(whole.cpu - start) / alone:.2f} x")
    print(f"storage adds {whole.cpu / bare - 1:.0%} to a crawl's CPU time")
    print(
        f"a page takes {1000 * (whole.cpu - start) / len(urls):.0f} ms of CPU and "
        f"{whole.stored / len(urls) / 1024:.0f} kB of disk"
    )
    print(f"peak memory: {max(whole.megabytes)} MB")


def memory(examples: list[Example], urls: list[str]) -> None:
    many = [f"{urls[n % len(urls)]}?copy={n // len(urls)}" for n in range(MANY_PAGES)]
    print(f"peak MB in each quarter of {MANY_PAGES:,} pages: {by_quarter(crawl(many))}")


def renders(examples: list[Example], urls: list[str]) -> None:
    drawn = crawl(
        [f"{url.rpartition('/')[0]}/drawn{n}" for n, url in enumerate(urls[:RENDERS])], render="auto"
    )
    print(
        f"peak MB in each quarter of {RENDERS} renders: {by_quarter(drawn)}; "
        f"processes left: {drawn.leftovers}"
    )
    print(f"a render takes {drawn.seconds / RENDERS:.2f} s")


def jobs(examples: list[Example], urls: list[str]) -> None:
    one, two = (crawl(urls, jobs=count, weigh=False) for count in (1, 2))
    print(
        f"--jobs 1 does {len(urls) / one.seconds:.1f} pages a second and "
        f"--jobs 2 {len(urls) / two.seconds:.1f}, with {two.cpu / one.cpu:.2f} x the CPU time"
    )


def workers(examples: list[Example], urls: list[str]) -> None:
    shared = {"CAES_DATABASE_URL": os.environ["CAES_DATABASE_URL"]}
    one, two = (
        crawl([f"{url}?{(name := uuid.uuid4().hex)}" for url in urls], n, weigh=False, run=name, **shared)
        for n in (1, 2)
    )
    print(
        f"two workers are {one.seconds / two.seconds:.2f} x as fast as one, "
        f"with {two.cpu / one.cpu:.2f} x the CPU time; one does {len(urls) / one.seconds:.1f} pages a second"
    )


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
    given = {"CAES_DATABASE_URL": os.environ["CAES_DATABASE_URL"], "proxy": f"127.0.0.1:{server.server_port}"}
    name = uuid.uuid4().hex
    listed = [f"http://127.1.{n // 250}.{n % 250 + 1}/{name}/{n}" for n in range(count)]
    cost = crawl(listed, jobs=2, weigh=False, run=name, **given)
    print(f"{count:,} sites took {cost.seconds:.0f} s, and {1000 * cost.cpu / count:.0f} ms of CPU each")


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
