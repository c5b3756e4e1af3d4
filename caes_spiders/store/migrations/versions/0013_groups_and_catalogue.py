"""Store the groups of offers, the user's catalogue, and exchange rates. Watches get the `undercut` rule."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision, down_revision = "0013", "0012"


def upgrade() -> None:
    add_groups()
    add_run_index()
    add_catalogue()
    watches, connection = sa.table("watches", sa.column("id"), sa.column("rules", sa.JSON)), op.get_bind()
    for watch in connection.execute(sa.select(watches)).all():
        connection.execute(
            watches.update().filter_by(id=watch.id).values(rules=watch.rules | {"undercut": False})
        )


def columns(kind: Any, *names: str, **options: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, **options) for name in names]


def keys(*names: str) -> list[sa.Column[Any]]:
    return columns(sa.Text, *names, primary_key=True)


def own_id() -> sa.Column[Any]:
    return sa.Column("id", sa.Integer, primary_key=True)


def part_of(name: str, table: str, **options: Any) -> sa.Column[Any]:
    return sa.Column(
        name, sa.Integer, sa.ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=False, **options
    )


def product() -> sa.Column[Any]:
    return sa.Column("product", sa.Text, index=True)


def add_groups() -> None:
    op.create_table("rates", *keys("currency", "source"), *columns(sa.Text, "per_euro", "day"))
    op.create_table("changed_products", own_id(), sa.Column("product", sa.Text))
    op.create_table(
        "members",
        *keys("key"),
        product(),
        *columns(sa.Text, "site", "name", "words"),
        sa.Column("group_id", sa.BigInteger),
        sa.Index("ix_members_group", "group_id", "name"),
    )
    op.create_table(
        "product_groups",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("place", sa.Integer),
        sa.Column("name", sa.Text),
        sa.Index("ix_product_groups_order", "place", "name", "id"),
    )
    for name in ("group_terms", "item_terms"):
        owner = sa.Column("owner", sa.BigInteger, primary_key=True, index=True)
        op.create_table(name, *keys("term"), owner, sqlite_with_rowid=False)


def add_run_index() -> None:
    op.create_table(
        "indexed_runs",
        part_of("run_id", "runs", primary_key=True),
        *columns(sa.Integer, "offers", "products", "doubtful_pages"),
        sa.Column("sites", sa.JSON),
        *columns(sa.DateTime, "made_at", "seen_at"),
    )
    add_run_table(
        "run_rows",
        own_id(),
        sa.Column("group_id", sa.BigInteger),
        sa.Column("fetched_at", sa.DateTime),
        *columns(sa.Text, "product", "name", "words", "site", "availability"),
        *columns(sa.Float, "price", "doubt"),
        *(sa.Index(f"ix_run_rows_{by}", "run_id", by, "id") for by in ("name", "doubt")),
        *(sa.Index(f"ix_run_rows_{by}", by, "run_id") for by in ("product", "group_id")),
        *(
            sa.Index(f"ix_run_rows_{by}", "run_id", by, "name", "id")
            for by in ("site", "availability", "price")
        ),
    )
    add_run_table(
        "run_groups",
        sa.Column("group_id", sa.BigInteger, primary_key=True),
        sa.Column("place", sa.Integer),
        sa.Column("name", sa.Text),
        sa.Index("ix_run_groups_order", "run_id", "place", "name", "group_id"),
    )
    add_run_table(
        "run_terms",
        sa.Column("term", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), primary_key=True),
        sa.Column("group_id", sa.BigInteger, primary_key=True),
        sa.Index("ix_run_terms_group", "run_id", "group_id"),
    )


def add_run_table(name: str, *parts: Any) -> None:
    indexed = sa.ForeignKey("indexed_runs.run_id", ondelete="CASCADE")
    op.create_table(name, sa.Column("run_id", sa.Integer, indexed, primary_key=True), *parts)


def add_catalogue() -> None:
    op.create_table(
        "items",
        own_id(),
        sa.Column("key", sa.Text, unique=True),
        sa.Column("item", sa.JSON),
        *columns(sa.Text, "name", "words", "undercut_since", "undercut_seen", "currency"),
        *columns(sa.Text, "site", "pending", index=True),
        sa.Column("follows", sa.Boolean),
        sa.Column("searched_at", sa.DateTime),
        *columns(sa.Float, "gap", "gap_percent"),
        sa.Column("rank", sa.Integer),
        sa.Index("ix_items_name", "name", "id"),
        *(sa.Index(f"ix_items_{by}", by, "name", "id") for by in ("gap", "gap_percent", "undercut_since")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "item_prices",
        part_of("item_id", "items", primary_key=True),
        sa.Column("since", sa.DateTime, primary_key=True),
        *columns(sa.Text, "price", "currency"),
    )
    op.create_table(
        "matches",
        part_of("item_id", "items", primary_key=True),
        *keys("key"),
        product(),
        sa.Column("matched_by", sa.Text),
        *columns(sa.Float, "probability", "pack_ratio"),
        sa.Column("is_sure", sa.Boolean),
        sa.Index("ix_matches_doubts", "is_sure", "probability", "item_id", "key"),
    )
    op.create_table(
        "decisions",
        own_id(),
        part_of("item_id", "items", index=True),
        product(),
        sa.Column("part", sa.Text),
        sa.Column("is_same", sa.Boolean),
    )
    op.create_table(
        "shares", *keys("day"), *columns(sa.Integer, "products", "compared", "cheapest", "doubtful")
    )
    op.create_table(
        "told_undercuts",
        part_of("watch_id", "watches", primary_key=True),
        part_of("item_id", "items", primary_key=True),
        *keys("key"),
        sa.Column("price", sa.Text),
    )
