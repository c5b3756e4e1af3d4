"""What one run saw of each product, and what it can say of those that it did not see."""

from dataclasses import dataclass, field

from sqlalchemy import Connection, exists, select

from caes_spiders.offers.addresses import address_key
from caes_spiders.offers.identity import Identity
from caes_spiders.schema.change import Kind
from caes_spiders.schema.offer import StoredOffer
from caes_spiders.store import tables as t
from caes_spiders.store.changes.series import FinishedRun
from caes_spiders.store.identities import products_at
from caes_spiders.store.offers import identity_of, offer_in, sightings
from caes_spiders.store.runs import GONE, LED_ELSEWHERE


@dataclass
class SeenProduct:
    run: FinishedRun
    """The last that saw it."""
    offers: dict[Identity, StoredOffer] = field(default_factory=dict)
    """Those of its own page, the selected variant first."""
    record: StoredOffer | None = None
    pages: set[str] = field(default_factory=set)
    """The keys of the addresses of the pages that showed it, lists among them."""

    @property
    def own_pages(self) -> set[str]:
        return {address_key(offer["page_url"]) for offer in self.offers.values()}


@dataclass(frozen=True)
class Sightings:
    run: FinishedRun
    products: dict[str, SeenProduct]
    answered: set[str]
    """The keys of the addresses that gave a page, led elsewhere or are gone."""
    failed: set[str]
    gone_products: set[str]
    failed_products: set[str]

    def absence(self, product: str, last: SeenProduct) -> Kind | None:
        """Return why a product was not seen again, or None where the run cannot tell."""
        if self.run.is_incomplete:
            return None
        if product in self.gone_products or (last.offers and last.own_pages <= self.answered):
            return "vanished"
        if product in self.failed_products or last.pages & self.failed:
            return None
        if last.pages & self.answered:
            return "unlisted" if last.offers else "vanished"
        # A run that was asked for other pages says nothing of these.
        return "unlisted" if last.run.scope == self.run.scope else None


def read_sightings(connection: Connection, run: FinishedRun, unlike: int | None = None) -> Sightings:
    """Return what a run saw. With `unlike`, leave out the products that this other run saw just the same."""
    drops = connection.execute(select(t.drops).where(t.drops.c.run_id == run.id)).all()
    failed = [drop.url for drop in drops if drop.reason not in (*GONE, LED_ELSEWHERE)]
    gone = products_at(connection, [drop.url for drop in drops if drop.reason in GONE])
    loaded = connection.scalars(select(t.pages.c.url).join(t.visits).where(t.visits.c.run_id == run.id))
    answered = {*loaded, *(drop.url for drop in drops)} - set(failed)
    # A list may go on showing a product whose page is gone.
    products = {
        key: one
        for key, one in seen_products(connection, run, unlike).items()
        if one.offers or key not in gone
    }
    return Sightings(
        run,
        products,
        set(map(address_key, answered)),
        set(map(address_key, failed)),
        gone,
        products_at(connection, failed),
    )


def seen_products(connection: Connection, run: FinishedRun, unlike: int | None) -> dict[str, SeenProduct]:
    products: dict[str, SeenProduct] = {}
    seen = sightings(t.visits.c.run_id == run.id)
    seen = seen.order_by(t.offers.c.page_id, t.offers.c.selected.desc(), t.offers.c.id)
    if unlike:
        other = t.visits.alias()
        same = (other.c.page_id == t.visits.c.page_id) & (other.c.offers_digest == t.visits.c.offers_digest)
        differing = sightings(t.visits.c.run_id == run.id, ~exists().where(other.c.run_id == unlike, same))
        seen = seen.where(t.offers.c.product.in_(select(differing.subquery().c.product)))
    for row in connection.execute(seen):
        product, offer = products.setdefault(row.product, SeenProduct(run)), offer_in(row)
        product.pages.add(address_key(offer["page_url"]))
        if row.listed:
            product.record = product.record or offer
        else:
            product.offers.setdefault(identity_of(row), offer)
    return products
