"""What a crawl costs: `python -m benchmarks.crawl CORPUS [cost] [memory] [renders] [workers]`.

`workers` needs CAES_REDIS_URL, and a PostgreSQL database that it may fill in CAES_DATABASE_URL.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.replay import replay
from benchmarks.speed import cpu_time
from caes_spiders import extract
from caes_spiders.training.corpus import Corpus, Example

MANY_PAGES, RENDERS, TURNS = 10_000, 300, 3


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


def crawl(urls: list[str], workers: int = 1, **given: object) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        (listed := Path(scratch, "urls.txt")).write_text("\n".join(urls), encoding="utf-8")
        given = {"urls": listed, "render": "never", "CAES_DATABASE_URL": f"sqlite:///{scratch}/a.db"} | given
        command = [sys.executable, "-m", "scrapy", "crawl", "search", "-L", "ERROR", "-s", "DOWNLOAD_DELAY=0"]
        command += [
            part
            for name, value in given.items()
            for part in ("-s" if name.isupper() else "-a", f"{name}={value}")
        ]
        environment = os.environ | {"CAES_DATA_DIR": scratch}
        start, before, megabytes, seen = time.perf_counter(), os.times(), [], set()
        jobs = [
            psutil.Popen([*command, "-O", f"{scratch}/{n}.jsonl"], env=environment) for n in range(workers)
        ]
        while any(job.poll() is None for job in jobs):
            with suppress(psutil.Error):
                seen.update(family := [jobs[0], *jobs[0].children(recursive=True)])
                megabytes.append(sum(map(memory_of, family)) >> 20)
            time.sleep(0.5)
        if any(job.returncode for job in jobs):
            raise subprocess.CalledProcessError(1, command)
        cpu = sum(os.times()[2:4]) - sum(before[2:4])
        stored = sum(path.stat().st_size for path in Path(scratch).glob("a.db*"))
        return Cost(time.perf_counter() - start, cpu, megabytes, stored, sum(map(is_alive, seen)))


def by_quarter(cost: Cost) -> str:
    size = len(cost.megabytes) // 4
    return ", ".join(str(max(cost.megabytes[n * size : (n + 1) * size])) for n in range(4))


def cost(examples: list[Example], urls: list[str]) -> None:
    """The three jobs take turns, and each one's best time counts, as a machine's pace drifts."""
    pages = list(zip(examples, urls, strict=True))
    extractions, bare_crawls, whole_crawls = [], [], []
    for _ in range(TURNS):
        extractions.append(sum(cpu_time(extract, example.html(), url) for example, url in pages))
        bare_crawls.append(crawl(urls, CAES_DATABASE_URL="off").cpu)
        whole_crawls.append(crawl(urls))
    alone, bare, whole = min(extractions), min(bare_crawls), min(whole_crawls, key=lambda one: one.cpu)
    print(f"a crawl with storage takes {whole.cpu / alone:.2f} x the CPU time of extract() alone")
    print(f"storage adds {whole.cpu / bare - 1:.0%} to a crawl's CPU time")
    print(
        f"a page takes {1000 * whole.cpu / len(urls):.0f} ms of CPU and "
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


def workers(examples: list[Example], urls: list[str]) -> None:
    shared = {"CAES_DATABASE_URL": os.environ["CAES_DATABASE_URL"]}
    one, two = (
        crawl([f"{url}?{(name := uuid.uuid4().hex)}" for url in urls], n, run=name, **shared) for n in (1, 2)
    )
    print(
        f"two workers are {one.seconds / two.seconds:.2f} x as fast as one, "
        f"with {two.cpu / one.cpu:.2f} x the CPU time"
    )


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (cost, memory, renders, workers)}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.crawl", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("measures", nargs="+", choices=measures)
    options = parser.parse_args()
    pages = [example for name in ("content", "products") for example in Corpus(options.corpus).examples(name)]
    addresses = replay(pages)
    for name in options.measures:
        measures[name](pages, addresses)
