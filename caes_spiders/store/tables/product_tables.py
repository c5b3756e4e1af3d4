"""Products across shops. But for the user's pins and rates, all of this is derived from the offers."""

from sqlalchemy import JSON, BigInteger, Column, DateTime, Float, Index, Integer, Table, Text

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
# The runs that were looked at last, with their offers ready to be sorted and paged.
ready_runs = Table(
    "ready_runs",
    metadata,
    part_of("run", key=True),
    Column("offers", Integer),
    Column("products", Integer),
    Column("sites", JSON),
    Column("made_at", DateTime),
)
run_rows = Table(
    "run_rows",
    metadata,
    part_of("run", key=True),
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("fetched_at", DateTime),
    *texts("name", "words", "site", "availability"),
    Column("price", Float),
    # The number of its product among the run's.
    Column("place", Integer),
    Index("ix_run_rows_name", "run_id", "name", "id"),
    *(Index(f"ix_run_rows_{by}", "run_id", by, "name", "id") for by in ("site", "availability", "price")),
    Index("ix_run_rows_place", "run_id", "place"),
)
