"""Fills a knowledge base as a crawl would, with no fetching."""

from dataclasses import replace

from caes_spiders import extract_site
from caes_spiders.schema.pages import CrawledPage
from caes_spiders.store.catching_up import compare_run
from caes_spiders.store.runs import end_run, start_run, store_drops
from caes_spiders.store.storage import Visit, store_pages


def store_run(database, pages, query="kettle", day=1, drops=(), profile=None, **arguments):
    """Store pages, given as HTML by address, as one finished run. Return its id."""
    results = extract_site(
        [(html, url) for url, html in pages.items()], query, arguments.get("extractors"), profile=profile
    )
    crawled = {"query": query, "fetched_at": f"2026-03-{day:02}T08:00:00+00:00", "rendered": False}
    stored = [
        Visit(
            CrawledPage(**vars(result), **crawled, rank=rank),
            html,
            result.template and result.template["id"],
        )
        for rank, (result, html) in enumerate(zip(results, pages.values(), strict=True), 1)
    ]
    return store_visits(database, stored, query, drops, **arguments)


def store_results(database, pages, query="kettle", day=1, drops=(), **arguments):
    """Store crawled pages as one finished run. Return its id."""
    crawled = {"query": query, "fetched_at": f"2026-03-{day:02}T08:00:00+00:00"}
    return store_visits(
        database, [Visit(replace(page, **crawled)) for page in pages], query, drops, **arguments
    )


def store_visits(database, stored, query, drops, incomplete=(), **arguments):
    with database.write() as connection:
        run_id = start_run(connection, None, query, arguments)
        if stored:
            store_pages(connection, stored, run_id)
        store_drops(connection, run_id, [(*drop, "")[:3] for drop in drops])
        end_run(connection, run_id, "finished", incomplete=incomplete)
    compare_run(database, run_id)
    return run_id
