"""Keep what each run saw, and give offers an identity.

Revision 0001 kept only each page's latest result, but each run's offers. An earlier visit therefore gets the
latest result, with its own query, time and offers in place of the latest's. The new offers' table is left
empty, since offers are derived from results.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import sqlalchemy as sa
import zstandard
from alembic import op

revision, down_revision = "0002", "0001"

OLD_FIELDS = ("name", "brand", "gtin", "mpn", "price", "regular_price", "currency", "availability", "image")
NAMES_PRODUCT = re.compile(r"(?i)(id|p|ean|gtin|model|(sku|prod|item|art|varia|id_).*)")


def upgrade() -> None:
    add_columns()
    add_tables()
    convert_visits(op.get_bind())
    op.execute(NUMBER_VISITS)
    op.execute(MARK_GONE)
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


def convert_visits(connection: sa.Connection) -> None:
    tables = sa.MetaData()
    # SQLite's copy has lost the types of its columns.
    kinds: dict[str, Any] = {"seen_at": sa.DateTime(), "listed": sa.Boolean(), "current": sa.Boolean()}
    old_offers = sa.Table(
        "old_offers", tables, *map(sa.Column, kinds, kinds.values()), autoload_with=connection
    )
    pages, properties, page_texts, runs, visits, results = (
        sa.Table(name, tables, autoload_with=connection)
        for name in ("pages", "properties", "page_texts", "runs", "visits", "results")
    )
    for page in connection.execute(sa.select(pages.c.id, pages.c.fetched_at)).all():
        stored = connection.execute(
            sa.select(properties.join(pages).join(page_texts)).where(pages.c.id == page.id)
        ).one()
        today = without_token(stored.result) | {"text": stored.text, "markdown": stored.markdown}
        connection.execute(
            properties.update().filter_by(page_id=page.id).values(result=without_token(stored.result))
        )
        sightings, packed = defaultdict(list), {}
        for offer in connection.execute(
            sa.select(old_offers).filter_by(page_id=page.id).order_by(old_offers.c.id.desc())
        ):
            sightings[offer.run_id].append(offer)
        visiting = sa.select(runs).join(visits).where(visits.c.page_id == page.id).order_by(runs.c.id.desc())
        result = today
        for later, run in enumerate(connection.execute(visiting).all()):
            seen = sightings[run.id]
            if not any(offer.current for offer in seen) and (later or None in sightings):
                result = as_seen(today, seen)
            written = json.dumps(result).encode()
            digest = int.from_bytes(hashlib.blake2b(written, digest_size=8).digest(), signed=True)
            packed[digest] = zstandard.compress(written)
            time = (
                page.fetched_at
                if result is today and not later
                else seen[0].seen_at
                if seen
                else run.started_at
            )
            visit = visits.update().filter_by(page_id=page.id, run_id=run.id)
            connection.execute(
                visit.values(
                    result_digest=digest, fetched_at=time, differences={"query": run.arguments.get("q")}
                )
            )
        for digest, one in packed.items():
            connection.execute(results.insert().values(page_id=page.id, digest=digest, packed=one))


def without_token(result: dict[str, Any]) -> dict[str, Any]:
    """Revision 0001 could take a token in the URL, such as the value of `_sid`, for a product's code."""
    tokens = [
        value for name, value in parse_qsl(urlsplit(result["url"]).query) if not NAMES_PRODUCT.fullmatch(name)
    ]
    product = result["product"]
    return result | {"product": product | {"sku": None}} if product and product["sku"] in tokens else result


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
