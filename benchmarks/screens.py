"""The screens at two sizes: `python -m benchmarks.screens [--products N]`. Each product has ten offers."""

import argparse
import csv
import os
import random
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from fastapi.testclient import TestClient

from caes_spiders.schema.blank import blank
from caes_spiders.schema.change import Change
from caes_spiders.schema.pages import CrawledPage
from caes_spiders.schema.result import Record
from caes_spiders.services import catalogue
from caes_spiders.services import products as compared
from caes_spiders.services.workspace import Workspace
from caes_spiders.store.catching_up import catch_up_after_run
from caes_spiders.store.changes.detection import store_changes, uncompared_runs
from caes_spiders.store.run_offers import run_offers
from caes_spiders.store.runs import end_run, start_run
from caes_spiders.store.storage import Visit, store_pages
from caes_spiders.web.app import create_app

SHOPS, RECORDS_A_PAGE, PAGES_A_BATCH, REPEATS = 10, 50, 50, 5
BRANDS = ("Orla", "Brenna", "Tarn", "Norvia", "Quillon", "Tessaly", "Corvane")
KINDS = ("Kettle", "Toaster", "Blender", "Drill", "Lamp", "Speaker", "Monitor", "Backpack", "Chair")
WORDINGS = ("{brand} {code} {kind}", "{brand} {kind} {code}", "{kind} {code}, {brand}")
SCREENS = (
    "/", "/products", "/products?q=ab10007", "/products?q=kettle", "/catalogue", "/catalogue?sort=name",
    "/catalogue?q=ab10007", "/catalogue?q=kettle", "/catalogue/product?sku=7", "/catalogue/doubts",
    "/runs/1", "/runs/1?sort=price", "/runs/1?q=ab10007", "/runs/1?q=kettle", "/runs/1?q=shop3",
    "/runs/1?offset=999999", "/runs/1/products", "/runs", "/changes", "/changes?kind=price",
    "/changes?site=shop3.example", "/sources", "/search", "/search?q=ab10007",
)  # fmt: skip
# The run is said to have found a new price for one offer in this many.
CHANGED = 5


def name_of(product: int, shop: int) -> str:
    brand, kind = BRANDS[product % len(BRANDS)], KINDS[product % len(KINDS)]
    return WORDINGS[shop % len(WORDINGS)].format(brand=brand, kind=kind, code=f"AB{10_000 + product}")


def list_pages(products: int) -> Iterator[CrawledPage]:
    generator = random.Random(0)
    for shop in range(SHOPS):
        site = f"shop{shop}.example"
        for start in range(0, products, RECORDS_A_PAGE):
            records = [
                blank(Record)
                | {
                    "title": name_of(one, shop),
                    "url": f"https://{site}/p/{one}",
                    "text": "",
                    "currency": "EUR",
                }
                | {"price": f"{generator.uniform(48, 70):.2f}"}
                for one in range(start, min(start + RECORDS_A_PAGE, products))
            ]
            crawled = {"page_type": "product_list", "fetched_at": "2026-01-01T00:00:00+00:00"}
            yield CrawledPage(url=f"https://{site}/all/{start}", site=site, records=records, **crawled)


def add_changes(caes: Workspace, run_id: int) -> None:
    with caes.database.write() as connection:
        (run,) = uncompared_runs(connection)
        changes = (
            blank(Change)
            | {name: offer[name] for name in offer.keys() & Change.__annotations__.keys()}
            | {"change": "price", "old": "99.00", "new": offer["price"], "old_currency": "EUR"}
            for offer in run_offers(connection, run_id)[::CHANGED]
        )
        store_changes(connection, run, changes)


def fill(folder: Path, products: int) -> None:
    caes, pages, start = Workspace(), map(Visit, list_pages(products)), time.process_time()
    with caes.database.write() as connection:
        run_id = start_run(connection, None, "benchmark", {})
        while batch := list(islice(pages, PAGES_A_BATCH)):
            store_pages(connection, batch, run_id)
        end_run(connection, run_id, "finished")
    stored = time.process_time()
    catch_up_after_run(caes.database)
    add_changes(caes, run_id)
    grouped = time.process_time()
    with (folder / "list.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [("SKU", "Name", "Price EUR"), *((one, name_of(one, 0), 50) for one in range(products))]
        )
    catalogue.load(caes, folder / "list.csv")
    print(
        f"{products * SHOPS:,} offers: stored in {stored - start:.0f} s of CPU, "
        f"grouped and indexed in {grouped - stored:.0f} s, "
        f"catalogue matched in {time.process_time() - grouped:.0f} s",
        catalogue.shares(caes)[-1],
        flush=True,
    )


def seconds(client: TestClient, path: str) -> float:
    start = time.process_time()
    client.get(path).raise_for_status()
    return time.process_time() - start


def screen_times(folder: Path, products: int) -> dict[str, float]:
    """Return each screen's least CPU time. A folder that is filled already is used as it is."""
    os.environ["CAES_DATA_DIR"] = str(folder)
    if not folder.exists():
        fill(folder, products)
    with TestClient(create_app(), "http://localhost") as client:
        # These load the templates and the modules, which is no cost of the first look.
        for path in ("/products", "/changes"):
            seconds(client, path)
        times = {"the first look at the run": seconds(client, "/runs/1")}
        times |= {path: min(seconds(client, path) for _ in range(REPEATS)) for path in SCREENS}
        caes, after = Workspace(), []
        for correct in (compared.split, compared.rematch):
            correct(caes, ["https://shop0.example/p/7"])
            after.append(seconds(client, "/runs/1"))
        return times | {"the run, after a change": min(after)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.screens", description=__doc__)
    parser.add_argument("--products", type=int, default=20_000)
    parser.add_argument("--keep", type=Path, help="keep the databases in this folder between runs")
    options = parser.parse_args()
    os.environ.pop("CAES_DATABASE_URL", None)
    with tempfile.TemporaryDirectory() as scratch:
        sizes = (max(options.products // 100, 200), options.products)
        small, large = (screen_times((options.keep or Path(scratch)) / str(size), size) for size in sizes)
    for screen in small:
        few, many = 1000 * small[screen], 1000 * large[screen]
        print(f"{screen:<28}{few:6.0f} ms{many:6.0f} ms{many / few:6.1f} times")
