"""Pages and drops in the form in which they are compared."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, cast

from sqlalchemy import Connection, Row

from caes_spiders.offers.changes.look import Answer, Look
from caes_spiders.offers.changes.memory import Known, Sighting
from caes_spiders.offers.changes.passages import passages_in
from caes_spiders.offers.identity import Identity, Mention, identities, mentions_in
from caes_spiders.offers.product_urls import link_key
from caes_spiders.schema.blank import blank
from caes_spiders.schema.offer import Offer
from caes_spiders.schema.pages import CrawledPage
from caes_spiders.schema.result import SURE
from caes_spiders.schema.run import DroppedPage
from caes_spiders.store.changes.series import scope_of
from caes_spiders.store.identities import known_products
from caes_spiders.store.pages import PAGES_PER_READ, run_pages
from caes_spiders.store.runs import read_drops
from caes_spiders.text.urls import site_of, without_tracking

LIKELY_LIST = 0.2
LEADS_TO = "leads to "


def run_look(connection: Connection, run: Row[Any], *, with_text: bool = False) -> Look:
    drops = read_drops(connection, run.id, None)
    return Look(
        answers_of(connection, run_pages(connection, run.id), drops, with_text=with_text),
        scope_of(run),
        is_complete=run.status == "finished" and not run.incomplete,
        is_search=not run.arguments.get("urls"),
        explores=bool(run.arguments.get("follow") or not run.arguments.get("urls")),
        is_capped=any(drop["reason"] == "max_pages" for drop in drops),
    )


def answers_of(
    connection: Connection,
    pages: Iterable[CrawledPage],
    drops: Iterable[DroppedPage] = (),
    *,
    with_text: bool = False,
) -> dict[str, Answer]:
    """Return what each URL gave, by its key. A page counts before a redirect, and that before a drop."""
    others = [dropped(drop) for drop in drops if drop["reason"] != "max_pages"]
    loaded: dict[str, Answer] = {}
    pages = iter(pages)
    while batch := [(page, mentions_in(page)) for page in islice(pages, PAGES_PER_READ)]:
        products = iter(known_products(connection, [one for _, mentions in batch for one in mentions]))
        for page, mentions in batch:
            answer = page_answer(page, {next(products): one for one in mentions}, with_text)
            loaded.setdefault(link_key(page.url), answer)
            others += [Answer(url, site_of(url) or "", led_to=page.url) for url in page.redirected_from]
    return {link_key(one.url): one for one in others} | loaded


def dropped(drop: DroppedPage) -> Answer:
    url, site = drop["url"], site_of(drop["url"]) or ""
    if drop["reason"] == "duplicate" and drop["detail"].startswith(LEADS_TO):
        return Answer(url, site, led_to=drop["detail"].removeprefix(LEADS_TO))
    return Answer(url, site, drop["reason"])


def page_answer(page: CrawledPage, mentions: dict[str, Mention], with_text: bool) -> Answer:
    url, site, title = without_tracking(page.url), page.site or "", page.title or ""
    # A name with neither a price nor stock is what an error page in a shop's frame gives.
    stated = {
        product: one.offers
        for product, one in mentions.items()
        if any(offer["price"] or offer["availability"] for offer in one.offers)
    }
    offers = {product: sightings_of(product, own, page) for product, own in stated.items()}
    is_list, text = any(own[0]["listed"] for own in stated.values()), None
    if with_text and (passages := passages_in(page.markdown or page.text or "")):
        named = {"key": link_key(url), "name": title or url, "site": site, "url": url, "page_url": url}
        whole = cast(Sighting, blank(Sighting) | named | {"seen_at": page.fetched_at})
        text = Known([whole], passages=passages, has_product=bool(offers) and not is_list)
    return Answer(
        url, site, title=title, offers=offers, is_list=is_list, may_be_list=may_be_list(page), text=text
    )


def may_be_list(page: CrawledPage) -> bool:
    """Tell whether a page that the crawl came to by a link has a price, but little else of a product's."""
    product = page.product
    is_bare = product is not None and not any(
        (product["description"], product["sku"], product["gtin"], product["variants"])
    )
    return is_bare and page.rank is None and page.page_types.get("product_list", 0) >= LIKELY_LIST


def sightings_of(product: str, offers: list[Offer], page: CrawledPage) -> list[Sighting]:
    """Return a product's offers on one page, those at the price that the page shows first."""
    found = [
        sighting_of(offer, identity, page.fetched_at)
        for identity, offer in zip(identities(product, offers), offers, strict=True)
    ]
    return sorted(found, key=lambda one: not page.product or one["price"] != page.product["price"])


def sighting_of(offer: Offer, identity: Identity, seen_at: str) -> Sighting:
    values: dict[str, Any] = dict(offer)
    own = {
        "key": identity.key,
        "identity": [*identity[1:]],
        "code": offer["sku"] or offer["gtin"],
        "lowest": offer["price"],
        "seen_at": seen_at,
    }
    own["doubtful"] = [name for name in ("price", "availability") if offer["confidence"].get(name, 1) < SURE]
    return cast(Sighting, {name: values.get(name) for name in Sighting.__annotations__} | own)
