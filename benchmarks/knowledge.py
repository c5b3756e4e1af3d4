"""The knowledge base at size: `python -m benchmarks.knowledge CORPUS [--database URL]`."""

import argparse
import random
import tempfile
import time
import tracemalloc
from itertools import islice
from pathlib import Path

from caes_spiders import Result
from caes_spiders.schema.pages import CrawledPage
from caes_spiders.store.database import Database
from caes_spiders.store.export import export
from caes_spiders.store.runs import start_run
from caes_spiders.store.search import Filters, Search
from caes_spiders.store.storage import Visit, store_pages
from caes_spiders.training.corpus import Corpus

PAGES, BATCH, TEXT_LENGTH = 100_000, 1000, 1500
QUERIES = ("laptop", "usb-c charger", '"machine learning"', "best price", "how to choose a chair", "the")


def fill(database: Database, corpus: Corpus, numbers: range) -> None:
    """Store pages whose texts are stretches of the corpus's."""
    examples, generator = corpus.examples("content"), random.Random(numbers.start)

    def page(number: int) -> Visit:
        labels = generator.choice(examples).labels
        text = labels["text"][generator.randrange(max(len(labels["text"]) - TEXT_LENGTH, 1)) :][:TEXT_LENGTH]
        site = f"site{number % 2000}.example"
        result = Result(
            f"https://{site}/{number}", site, labels["title"], text=text.replace("\0", ""), quality=50
        )
        crawled = {"page_type": labels["page_type"], "rank": None, "fetched_at": "2026-01-01T00:00:00+00:00"}
        return Visit(CrawledPage(**vars(result) | crawled))

    pages = map(page, numbers)
    with database.write() as connection:
        run_id = start_run(connection, None, "benchmark", {})
        while batch := list(islice(pages, BATCH)):
            store_pages(connection, batch, run_id)


def show_export(database: Database, folder: Path, count: int) -> None:
    with database.read() as connection:
        tracemalloc.start()
        export(connection, folder / "all.jsonl")
        print(f"exporting {count:,} pages takes {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB")
        tracemalloc.stop()


def show_searches(database: Database) -> None:
    with database.read() as connection:
        for query in QUERIES:
            times = []
            for filters in (None, None, Filters(page_type="product")):
                start = time.perf_counter()
                Search(connection, query, filters).hits()
                times.append(1000 * (time.perf_counter() - start))
            print(f"find {query:<24}{times[1]:6.0f} ms; with a filter {times[2]:6.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.knowledge", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--database", help="an empty database to fill; by default a temporary SQLite file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        base = Database(options.database or f"sqlite:///{scratch}/a.db")
        for part in (range(PAGES // 10), range(PAGES // 10, PAGES)):
            fill(base, Corpus(options.corpus), part)
            show_export(base, Path(scratch), part.stop)
        show_searches(base)
