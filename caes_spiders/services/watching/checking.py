"""A run's changes, with a second look at the prices that are hard to believe."""

from dataclasses import replace

from caes_spiders.offers.addresses import address_key
from caes_spiders.offers.page import page_offers
from caes_spiders.schema.change import Change
from caes_spiders.services.watching.crawls import WatchCrawler
from caes_spiders.store.changes import run_changes
from caes_spiders.store.pages import run_pages
from caes_spiders.store.storage import Visit, store_pages


def checked_changes(crawler: WatchCrawler, run_id: int) -> list[Change]:
    """Return a run's changes. Where a suspect price is not there on a second fetch, that fetch counts."""
    database = crawler.database
    with database.read() as connection:
        changes = run_changes(connection, run_id)
        suspects = {address_key(change["page_url"]) for change in changes if change["suspect"]}
        if not suspects:
            return changes
        seen = {
            key: page for page in run_pages(connection, run_id) if (key := address_key(page.url)) in suspects
        }
    visits = {}
    for page in crawler.fetch_again(page.url for page in seen.values()):
        if (first := seen.get(key := address_key(page.url))) and page_offers(page):
            again = replace(page, url=first.url, query=first.query, rank=first.rank, template=first.template)
            visits[key] = Visit(again, template=first.template["id"] if first.template else None)
    with database.write() as connection:
        if differing := [
            visit for key, visit in visits.items() if page_offers(visit.page) != page_offers(seen[key])
        ]:
            store_pages(connection, differing, run_id)
        revised = run_changes(connection, run_id) if differing else changes
    first_prices = {(change["key"], change["new"], change["currency"]) for change in changes}
    for change in revised:
        if change["suspect"]:
            is_repeated = (change["key"], change["new"], change["currency"]) in first_prices
            change["confirmed"] = is_repeated and address_key(change["page_url"]) in visits
    return revised
