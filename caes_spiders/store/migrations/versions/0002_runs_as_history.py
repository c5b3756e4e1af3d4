"""Keep what each run saw, and give offers an identity.

Revision 0001 kept only each page's latest result, but each run's offers. An earlier visit therefore gets the
latest result, with its own query, time and offers in place of the latest's.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from alembic import op

from caes_spiders.offers.identity import KnownProducts, mentions_in
from caes_spiders.schema.pages import CrawledPage, values_of
from caes_spiders.schema.stored import from_stored
from caes_spiders.store.packing import offer_rows, offers_digest, pack_result, result_digest

revision, down_revision = "0002", "0001"

OLD_FIELDS = ("name", "brand", "gtin", "mpn", "price", "regular_price", "currency", "availability", "image")


def upgrade() -> None:
    add_columns()
    add_tables()
    Conversion(op.get_bind()).run()
    op.drop_table("old_offers")


def add_columns() -> None:
    op.add_column("runs", sa.Column("incomplete", sa.JSON()))
    op.add_column("runs", sa.Column("cancelling", sa.Boolean()))
    for column in (*texts("etag", "last_modified"), sa.Column("gone", sa.Boolean())):
        op.add_column("pages", column)
    op.add_column("visits", sa.Column("position", sa.Integer()))
    op.add_column("visits", sa.Column("fetched_at", sa.DateTime()))
    op.add_column("visits", sa.Column("result_digest", sa.BigInteger()))
    op.add_column("visits", sa.Column("offers_digest", sa.BigInteger()))
    op.add_column("visits", sa.Column("differences", sa.JSON()))
    op.create_index("ix_visits_position", "visits", ["run_id", "position"])


def texts(*names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, sa.Text()) for name in names]


def reference(name: str, kind: Any, target: str, *, key: bool = False) -> sa.Column[Any]:
    return sa.Column(name, kind, sa.ForeignKey(target, ondelete="CASCADE"), nullable=False, primary_key=key)


def add_tables() -> None:
    # A copy, since a renamed table would keep the names of its indexes and its sequence.
    op.execute("CREATE TABLE old_offers AS SELECT * FROM offers")
    op.create_index("ix_old_offers", "old_offers", ["page_id"])
    op.drop_table("offers")
    op.create_table(
        "offers",
        sa.Column("id", sa.Integer(), primary_key=True),
        reference("page_id", sa.Integer(), "pages.id"),
        sa.Column("digest", sa.BigInteger()),
        *texts("product", "variant", "condition", "seller", "name", "words", "currency", "availability"),
        sa.Column("price", sa.Float()),
        *(sa.Column(name, sa.Boolean()) for name in ("listed", "selected", "current")),
        sa.Column("offer", sa.JSON()),
    )
    op.create_table(
        "results",
        reference("page_id", sa.Integer(), "pages.id", key=True),
        sa.Column("digest", sa.BigInteger(), primary_key=True),
        sa.Column("packed", sa.LargeBinary()),
    )
    for table, key, *others in (
        ("aliases", "alias", "product"),
        ("descriptions", "product", "code", "words"),
    ):
        site = reference("site", sa.Text(), "sites.name")
        op.create_table(table, sa.Column(key, sa.Text(), primary_key=True), *texts(*others), site)
    for table, column in (("offers", "page_id"), ("offers", "product"), ("aliases", "product")):
        op.create_index(f"ix_{table}_{column}", table, [column])


class Conversion:
    """Fills the new tables from the old, a site at a time."""

    def __init__(self, connection: sa.Connection) -> None:
        self.connection, metadata = connection, sa.MetaData()
        # SQLite's copy has lost the types of its columns.
        kinds: dict[str, Any] = {"seen_at": sa.DateTime(), "listed": sa.Boolean(), "current": sa.Boolean()}
        typed: list[sa.Column[Any]] = [sa.Column(name, kind) for name, kind in kinds.items()]
        self.old_offers = sa.Table("old_offers", metadata, *typed, autoload_with=connection)
        names = (
            "pages",
            "properties",
            "page_texts",
            "runs",
            "visits",
            "offers",
            "results",
            "aliases",
            "descriptions",
        )
        self.tables = {name: sa.Table(name, metadata, autoload_with=connection) for name in names}
        self.runs = {run.id: run for run in connection.execute(sa.select(self.tables["runs"]))}

    def rows(self, table: sa.Table, column: str, value: object) -> Sequence[sa.Row[Any]]:
        return self.connection.execute(sa.select(table).where(table.c[column] == value)).all()

    def insert(self, table: str, rows: list[dict[str, Any]]) -> None:
        if rows:
            self.connection.execute(self.tables[table].insert(), rows)

    def run(self) -> None:
        offers = self.tables["offers"]
        for site in self.connection.scalars(sa.text("SELECT name FROM sites")).all():
            catalogue = KnownProducts()
            for page in self.rows(self.tables["pages"], "site", site):
                self.convert_page(page.id, catalogue)
            for old in catalogue.merged:
                merged = offers.update().where(offers.c.product == old)
                self.connection.execute(merged.values(product=catalogue.resolved(old)))
            aliases = catalogue.products.items()
            self.insert(
                "aliases", [{"alias": a, "product": catalogue.resolved(p), "site": site} for a, p in aliases]
            )
            described = catalogue.descriptions.items()
            self.insert(
                "descriptions", [{"product": p, "site": site, **one._asdict()} for p, one in described]
            )
        op.execute(NUMBER_VISITS)
        op.execute(MARK_GONE)
        op.execute(RETIRE_GONE)

    def convert_page(self, page_id: int, catalogue: KnownProducts) -> None:
        (properties,) = self.rows(self.tables["properties"], "page_id", page_id)
        (text,) = self.rows(self.tables["page_texts"], "page_id", page_id)
        today = properties.result | {"text": text.text, "markdown": text.markdown}
        sightings = defaultdict(list)
        for offer in sorted(self.rows(self.old_offers, "page_id", page_id), key=lambda offer: -offer.id):
            sightings[offer.run_id].append(offer)
        visits = self.tables["visits"]
        run_ids = sorted((visit.run_id for visit in self.rows(visits, "page_id", page_id)), reverse=True)
        stored: set[int] = set()
        digests = self.store(page_id, from_stored(CrawledPage, today), catalogue, stored)
        for run_id in run_ids:
            run, seen = self.runs[run_id], sightings[run_id]
            if not any(offer.current for offer in seen) and (run_id != run_ids[0] or None in sightings):
                digests = self.store(
                    page_id, from_stored(CrawledPage, as_seen(today, seen)), catalogue, stored
                )
            last = sa.select(self.tables["pages"].c.fetched_at).where(self.tables["pages"].c.id == page_id)
            time = (
                seen[0].seen_at
                if seen
                else last.scalar_subquery()
                if run_id == run_ids[0]
                else run.started_at
            )
            visit = visits.update().where(visits.c.page_id == page_id, visits.c.run_id == run_id)
            self.connection.execute(
                visit.values(**digests, fetched_at=time, differences={"query": run.arguments.get("q")})
            )

    def store(
        self, page_id: int, page: CrawledPage, catalogue: KnownProducts, stored: set[int]
    ) -> dict[str, int]:
        """Store one state of a page unless it is among `stored`. The first is today's. Return its digests."""
        values, mentions, is_current = values_of(page), mentions_in(page), not stored
        result, offers = result_digest(values), offers_digest(mentions)
        if result not in stored:
            self.insert("results", [{"page_id": page_id, "digest": result, "packed": pack_result(values)}])
        place = {"page_id": page_id, "digest": offers, "current": is_current}
        for mention in mentions if offers not in stored else ():
            rows = offer_rows(
                mention, catalogue.add(mention), page.product["price"] if page.product else None
            )
            self.insert("offers", [row | place for row in rows])
        stored |= {result, offers}
        return {"result_digest": result, "offers_digest": offers}


def as_seen(today: dict[str, Any], offers: Sequence[sa.Row[Any]]) -> dict[str, Any]:
    """Return today's result with the offers of an earlier run in place of its own."""
    values = [{name: offer._mapping[name] for name in (*OLD_FIELDS, "url")} for offer in offers]
    if offers and not offers[0].listed:
        product = {**(today["product"] or {}), **values[0], "variants": []}
        return today | {"page_type": "product", "product": product}
    records = [one | {"title": one["name"], "text": one["name"]} for one in values]
    unpriced = [record for record in today["records"] if not record["price"]]
    return today | {"product": None, "records": records or unpriced}


NUMBER_VISITS = """
    UPDATE visits SET position = numbered.place FROM (
        SELECT run_id, page_id,
            row_number() OVER (PARTITION BY run_id ORDER BY rank NULLS LAST, page_id) place
        FROM visits
    ) AS numbered WHERE numbered.run_id = visits.run_id AND numbered.page_id = visits.page_id"""
MARK_GONE = """
    UPDATE pages SET gone = true FROM drops
    WHERE drops.key = pages.key AND drops.reason IN ('not_found', 'soft_404')
    AND drops.run_id > (SELECT max(run_id) FROM visits WHERE page_id = pages.id)"""
RETIRE_GONE = 'UPDATE offers SET "current" = false WHERE page_id IN (SELECT id FROM pages WHERE gone)'
