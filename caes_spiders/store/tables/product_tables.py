"""Products across shops. But for the user's pins and rates, all of this is derived from the offers."""

from sqlalchemy import JSON, BigInteger, Column, DateTime, Float, ForeignKey, Index, Integer, Table, Text
from sqlalchemy.schema import SchemaItem

from caes_spiders.store.tables.column_types import metadata, own_id, part_of, text_keys, texts

# Offers with one `pin` are one product, and those with two are two. `product` and `part` make an offer's key.
pins = Table("pins", metadata, own_id(), Column("product", Text, index=True), *texts("part", "pin"))
rates = Table("rates", metadata, *text_keys("currency", "source"), *texts("per_euro", "day"))
# A queue of the shops' products whose offers have changed since the tables below were brought up to date.
changed_products = Table("changed_products", metadata, own_id(), *texts("product"))
# Each of today's offers. One with no group waits to be matched.
members = Table(
    "members",
    metadata,
    *text_keys("key"),
    Column("product", Text, index=True),
    *texts("site", "name", "words"),
    Column("group_id", BigInteger),
    Index("ix_members_group", "group_id", "name"),
)
product_groups = Table(
    "product_groups",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    # Lower for a product that more shops sell, and highest for samples.
    Column("place", Integer),
    *texts("name"),
    Index("ix_product_groups_order", "place", "name", "id"),
)


def terms_table(name: str) -> Table:
    """Return an index of the words, and pairs of words, by which its owners are found."""
    owner = Column("owner", BigInteger, primary_key=True, index=True)
    return Table(name, metadata, *text_keys("term"), owner, sqlite_with_rowid=False)


group_terms = terms_table("group_terms")
# The runs that ended or were looked at last, whose offers the three tables below index.
indexed_runs = Table(
    "indexed_runs",
    metadata,
    part_of("run", key=True),
    *(Column(name, Integer) for name in ("offers", "products", "doubtful_pages")),
    Column("sites", JSON),
    Column("made_at", DateTime),
    # The run's own `seen_at` when it was counted.
    Column("seen_at", DateTime),
)


def run_table(name: str, *parts: SchemaItem) -> Table:
    run = Column[int]("run_id", ForeignKey("indexed_runs.run_id", ondelete="CASCADE"), primary_key=True)
    return Table(name, metadata, run, *parts)


run_rows = run_table(
    "run_rows",
    Column("id", Integer, primary_key=True),
    Column("group_id", BigInteger),
    Column("fetched_at", DateTime),
    *texts("product", "name", "words", "site", "availability"),
    Column("price", Float),
    # Its least confidence, where that is low.
    Column("doubt", Float),
    *(Index(f"ix_run_rows_{by}", "run_id", by, "id") for by in ("name", "doubt")),
    *(Index(f"ix_run_rows_{by}", by, "run_id") for by in ("product", "group_id")),
    *(Index(f"ix_run_rows_{by}", "run_id", by, "name", "id") for by in ("site", "availability", "price")),
)
run_groups = run_table(
    "run_groups",
    Column("group_id", BigInteger, primary_key=True),
    Column("place", Integer),
    *texts("name"),
    Index("ix_run_groups_order", "run_id", "place", "name", "group_id"),
)
run_terms = run_table(
    "run_terms",
    # Only in the order of their bytes are the words with one start a range.
    Column("term", Text().with_variant(Text(collation="C"), "postgresql"), primary_key=True),
    Column("group_id", BigInteger, primary_key=True),
    Index("ix_run_terms_group", "run_id", "group_id"),
)
