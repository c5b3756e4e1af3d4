"""The user's splits and joins of products."""

from sqlalchemy import Column, Table, Text

from caes_spiders.store.tables.columns import metadata, own_id, texts

# Offers with one `pin` are one product, and those with two are two. `product` and `part` make an offer's key.
pins = Table("pins", metadata, own_id(), Column("product", Text, index=True), *texts("part", "pin"))
