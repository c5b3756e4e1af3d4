"""The white and black lists, and the dictionary."""

from sqlalchemy import JSON, Column, Table

from caes_spiders.store.tables.column_types import metadata, text_keys, texts

source_lists = Table("source_lists", metadata, *text_keys("site"), *texts("list", "reason"))
concepts = Table("concepts", metadata, *text_keys("name"), Column("terms", JSON))
