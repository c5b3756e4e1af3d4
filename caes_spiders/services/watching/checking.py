"""Comparing a watch's run, with further looks at what is missing from it or hard to believe."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, Row, select

from caes_spiders.offers.changes.differences import Comparison
from caes_spiders.offers.changes.look import Look
from caes_spiders.offers.identity import mentions_in
from caes_spiders.offers.product_urls import link_key
from caes_spiders.schema.pages import CrawledPage
from caes_spiders.services.watching.crawls import WatchCrawler
from caes_spiders.store import tables as t
from caes_spiders.store.changes.looks import answers_of, run_look
from caes_spiders.store.changes.memories import read_memory
from caes_spiders.store.identities import known_products, merge
from caes_spiders.store.storage import Visit, store_pages
from caes_spiders.text.urls import page_key

# One for what is missing, and one to confirm a doubtful value that this brings.
FURTHER_LOOKS = 2


def checked_comparison(crawler: WatchCrawler, run: Row[Any]) -> tuple[Comparison, list[CrawledPage]]:
    """Return the comparison, and the pages from further looks that belong in the run."""
    with_text = crawler.watch.rules["text"]
    with crawler.database.read() as connection:
        memory, look = read_memory(connection, run.series_id), run_look(connection, run, with_text=with_text)
    comparison, fetched = (
        Comparison(memory, look, may_ask=True, with_text=with_text),
        dict[str, CrawledPage](),
    )
    for _ in range(FURTHER_LOOKS):
        if not comparison.wanted:
            break
        controls = comparison.controls()
        ended = crawler.fetch(sorted({*comparison.wanted, *controls.values()}))
        pages = [one for one in ended if isinstance(one, CrawledPage)]
        drops = [one for one in ended if not isinstance(one, CrawledPage)]
        with crawler.database.read() as connection:
            later = Look(answers_of(connection, pages, drops, with_text=with_text))
        look, down = look.joined(later, controls), look.sites_down(later, controls)
        fetched |= {link_key(page.url): page for page in pages if page.site not in down}
        comparison = Comparison(memory, look, may_ask=True, with_text=with_text)
    believed = {
        link_key(url)
        for one in comparison.known.values()
        if one.verdict == "seen"
        for url in (*one.urls, *one.lists)
    }
    news = (
        key for key in believed & fetched.keys() - comparison.evidence.doubted if look.answers[key].is_news
    )
    return comparison, [fetched[key] for key in sorted(news)]


def add_to_run(connection: Connection, run: Row[Any], pages: Sequence[CrawledPage]) -> None:
    """Store pages that were fetched after their run, once its comparison has been stored."""
    if not pages:
        return
    ranked = select(t.pages.c.key, t.visits.c.rank).join(t.visits)
    ranks = {row.key: row.rank for row in connection.execute(ranked.where(t.visits.c.run_id == run.id))}
    visits = [
        Visit(
            replace(page, query=run.arguments.get("q"), rank=ranks.get(page_key(page.url))),
            template=page.template["id"] if page.template else None,
        )
        for page in pages
    ]
    mentions = [mention for page in pages for mention in mentions_in(page)]
    compared_as = known_products(connection, mentions)
    store_pages(connection, visits, run.id)
    for old, new in zip(compared_as, known_products(connection, mentions), strict=True):
        if old != new:
            merge(connection, old, new)
