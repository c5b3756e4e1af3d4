"""Pages from another knowledge base's export, or from a crawl's feed, stored as one run."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import ijson  # type: ignore[import-untyped]
from pydantic import TypeAdapter, ValidationError
from sqlalchemy import Connection

from caes_spiders.offers.page_offers import page_offers
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.pages import CrawledPage, values_of
from caes_spiders.schema.plain import plain_value
from caes_spiders.schema.result import PAGE_TYPES
from caes_spiders.schema.stored import from_stored
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import rows_among
from caes_spiders.store.runs import end_run, report_progress, start_run
from caes_spiders.store.storage import Visit, store_pages
from caes_spiders.text.urls import absolute_url, page_key, site_of
from caes_spiders.text.user_files import open_text

BATCH, CHUNK = 200, 1 << 16
PAGES_IMPORTED = "Pages imported: {imported}. Stored pages kept, as they are no older: {kept}."
PRICE = re.compile(r"\d{1,15}(?:\.\d+)?")
checker = TypeAdapter(CrawledPage)


def import_pages(connection: Connection, path: Path) -> dict[str, int]:
    """Return how many pages were `imported`, and how many `kept` because the stored one is no older."""
    pages, run_id, counts = pages_in(path), None, {"imported": 0, "kept": 0}
    while batch := list(islice(pages, BATCH)):
        stored = rows_among(connection, t.pages.c.key, [page_key(page.url) for page in batch])
        times = {row.key: row.fetched_at for row in stored}
        newer = [
            page
            for page in batch
            if page_key(page.url) not in times or t.stored_time(page.fetched_at) > times[page_key(page.url)]
        ]
        if newer:
            run_id = run_id or start_run(connection, None, f"imported from {plain_value(path.name)}", {})
            store_pages(connection, [Visit(page) for page in newer], run_id)
            report_progress(connection, run_id, len(newer))
        counts["imported"] += len(newer)
        counts["kept"] += len(batch) - len(newer)
    if run_id:
        end_run(connection, run_id, "finished")
    return counts


def pages_in(path: Path) -> Iterator[CrawledPage]:
    if path.suffix.lower() not in (".jsonl", ".json"):
        raise CaesError(f"Cannot import {path.name}: give a .jsonl or .json file from `caes export`.")
    number = 1
    try:
        for item in items_in(path):
            yield page_of(item)
            number += 1
    except ValidationError as error:
        fault = error.errors()[0]
        raise CaesError(
            f"{path}, page {number}: {'.'.join(map(str, fault['loc']))}: {fault['msg']}."
        ) from None
    except CaesError:
        raise
    except (ValueError, TypeError, OverflowError, RecursionError, ijson.JSONError) as error:
        is_garbled = isinstance(error, json.JSONDecodeError | ijson.JSONError)
        cause = "it is not JSON" if is_garbled else str(error).partition("\n")[0].rstrip(".")
        raise CaesError(f"{path}, page {number}: {cause}. It should be a file from `caes export`.") from None


def items_in(path: Path) -> Iterator[Any]:
    """Yield the members of a JSON array, or the values of JSON Lines, holding one at a time."""
    with open_text(path) as file:
        is_array = file.read(CHUNK).lstrip().startswith("[")
    with open_text(path) as file:
        if is_array:
            chunks = map(str.encode, iter(partial(file.read, CHUNK), ""))
            yield from ijson.items(ijson.from_iter(chunks), "item", use_float=True)
        else:
            yield from map(json.loads, filter(str.strip, file))


def page_of(item: Any) -> CrawledPage:
    if not isinstance(item, dict) or not (url := absolute_url(None, str(item.get("url") or ""))):
        raise ValueError("it has no web URL as its `url`")
    page = checker.validate_python(values_of(from_stored(CrawledPage, plain_value(item))))
    if page.page_type not in (None, *PAGE_TYPES):
        raise ValueError(f"its page_type {page.page_type!r} is none of {', '.join(PAGE_TYPES)}")
    for offer in page_offers(page):
        if not all(PRICE.fullmatch(offer[field] or "0") for field in ("price", "regular_price")):
            raise ValueError(f"the price of {offer['name'][:40]!r} is no number")
    fetched = t.stored_time(page.fetched_at) if page.fetched_at else t.now()
    return replace(page, site=site_of(url), fetched_at=t.stamp(fetched))
