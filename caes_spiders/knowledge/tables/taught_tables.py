"""What users teach."""

from sqlalchemy import JSON, Boolean, Column, Table

from caes_spiders.knowledge.tables.columns import metadata, own_id, part_of, text_keys, texts

ratings = Table(
    "ratings", metadata, *text_keys("key", "extractor"), *texts("url", "page_type"), Column("good", Boolean)
)
labels = Table("labels", metadata, part_of("page", key=True), *text_keys("kind"), *texts("value"))
patterns = Table("patterns", metadata, own_id(), *texts("topic", "name", "expression"))
topics = Table("topics", metadata, *text_keys("name"), Column("texts", JSON))
