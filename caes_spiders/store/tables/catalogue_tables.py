"""The user's own products, their rivals' offers, and how they stand."""

from sqlalchemy import JSON, Boolean, Column, DateTime, Float, ForeignKey, Index, Integer, Table, Text

from caes_spiders.store.tables.column_types import metadata, own_id, part_of, text_keys, texts
from caes_spiders.store.tables.product_tables import terms_table

items = Table(
    "items",
    metadata,
    own_id(),
    Column("key", Text, unique=True),
    Column("item", JSON),
    *texts("name", "words", "undercut_since"),
    # When a cheaper rival was last seen. History before that need not be read again.
    *texts("undercut_seen"),
    # The user's own shop, which is no rival. An item that `follows` it takes its price from there.
    Column("site", Text, index=True),
    Column("follows", Boolean),
    Column("searched_at", DateTime),
    # What is out of date: "matches", or only its "standing", which is the columns below.
    Column("pending", Text, index=True),
    Column("currency", Text),
    Column("gap", Float),
    Column("gap_percent", Float),
    Column("rank", Integer),
    Index("ix_items_name", "name", "id"),
    *(Index(f"ix_items_{by}", by, "name", "id") for by in ("gap", "gap_percent", "undercut_since")),
    sqlite_autoincrement=True,
)
item_terms = terms_table("item_terms")
item_prices = Table(
    "item_prices",
    metadata,
    part_of("item", key=True),
    Column("since", DateTime, primary_key=True),
    *texts("price", "currency"),
)
matches = Table(
    "matches",
    metadata,
    part_of("item", key=True),
    *text_keys("key"),
    Column("product", Text, index=True),
    *texts("matched_by"),
    Column("probability", Float),
    Column("is_sure", Boolean),
    Column("pack_ratio", Float),
    Index("ix_matches_doubts", "is_sure", "probability", "item_id", "key"),
)
# The user's word on whether an offer is of an item. `product` and `part` make the offer's key.
decisions = Table(
    "decisions",
    metadata,
    own_id(),
    part_of("item"),
    Column("product", Text, index=True),
    *texts("part"),
    Column("is_same", Boolean),
)
shares = Table(
    "shares",
    metadata,
    *text_keys("day"),
    *(Column(name, Integer) for name in ("products", "compared", "cheapest", "doubtful")),
)
# The undercuts that a watch has told of, for as long as they last.
told_undercuts = Table(
    "told_undercuts",
    metadata,
    Column("watch_id", ForeignKey("watches.id", ondelete="CASCADE"), primary_key=True),
    part_of("item", key=True),
    *text_keys("key"),
    *texts("price"),
)
