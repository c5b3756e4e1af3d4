"""The first tables, and each database's own full-text index."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "concepts",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("terms", sa.JSON()),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "extractors", sa.Column("name", sa.Text(), nullable=False), sa.PrimaryKeyConstraint("name")
    )
    op.create_table(
        "patterns",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("topic", sa.Text()),
        sa.Column("name", sa.Text()),
        sa.Column("expression", sa.Text()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "ratings",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("extractor", sa.Text(), nullable=False),
        sa.Column("url", sa.Text()),
        sa.Column("page_type", sa.Text()),
        sa.Column("good", sa.Boolean()),
        sa.PrimaryKeyConstraint("key", "extractor"),
    )
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text()),
        sa.Column("query", sa.Text()),
        sa.Column("status", sa.Text()),
        sa.Column("failure", sa.Text()),
        sa.Column("worker", sa.Text()),
        sa.Column("arguments", sa.JSON()),
        sa.Column("found", sa.Integer()),
        sa.Column("started_at", sa.DateTime()),
        sa.Column("seen_at", sa.DateTime()),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "sites",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("templates", sa.JSON()),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "source_lists",
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("list", sa.Text()),
        sa.Column("reason", sa.Text()),
        sa.PrimaryKeyConstraint("site"),
    )
    op.create_table(
        "topics",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("texts", sa.JSON()),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "drops",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("url", sa.Text()),
        sa.Column("reason", sa.Text()),
        sa.Column("detail", sa.Text()),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("run_id", "key"),
    )
    op.create_table(
        "pages",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("url", sa.Text()),
        sa.Column("title", sa.Text()),
        sa.Column("page_type", sa.Text()),
        sa.Column("topic", sa.Text()),
        sa.Column("template", sa.Text()),
        sa.Column("certainty", sa.Float()),
        sa.Column("quality", sa.Float()),
        sa.Column("first_seen_at", sa.DateTime()),
        sa.Column("fetched_at", sa.DateTime()),
        sa.ForeignKeyConstraint(["site"], ["sites.name"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("key"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_pages_fetched_at"), "pages", ["fetched_at"])
    op.create_index("ix_pages_source", "pages", ["site", "topic", "quality"])
    op.create_table(
        "categories",
        sa.Column("page_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text()),
        sa.Column("name", sa.Text()),
        sa.Column("probability", sa.Float()),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], ondelete="CASCADE"),
    )
    op.create_index(op.f("ix_categories_page_id"), "categories", ["page_id"])
    op.create_table(
        "data",
        sa.Column("page_id", sa.Integer(), nullable=False),
        sa.Column("extractor", sa.Text(), nullable=False),
        sa.Column("type", sa.Text()),
        sa.Column("label", sa.Text()),
        sa.Column("value", sa.Text()),
        sa.Column("extracted_at", sa.DateTime()),
        sa.ForeignKeyConstraint(
            ["extractor"],
            ["extractors.name"],
        ),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], ondelete="CASCADE"),
    )
    op.create_index(op.f("ix_data_page_id"), "data", ["page_id"])
    op.create_table(
        "history",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("page_id", sa.Integer(), nullable=False),
        sa.Column("field", sa.Text()),
        sa.Column("old", sa.Text()),
        sa.Column("new", sa.Text()),
        sa.Column("changed_at", sa.DateTime()),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(op.f("ix_history_page_id"), "history", ["page_id"])
    op.create_table(
        "labels",
        sa.Column("page_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("value", sa.Text()),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("page_id", "kind"),
    )
    op.create_table(
        "media",
        sa.Column("page_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text()),
        sa.Column("url", sa.Text()),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], ondelete="CASCADE"),
    )
    op.create_index(op.f("ix_media_page_id"), "media", ["page_id"])
    op.create_table(
        "offers",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("page_id", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.Integer()),
        sa.Column("key", sa.Text()),
        sa.Column("url", sa.Text()),
        sa.Column("name", sa.Text()),
        sa.Column("words", sa.Text()),
        sa.Column("brand", sa.Text()),
        sa.Column("gtin", sa.Text()),
        sa.Column("mpn", sa.Text()),
        sa.Column("price", sa.Text()),
        sa.Column("regular_price", sa.Text()),
        sa.Column("currency", sa.Text()),
        sa.Column("availability", sa.Text()),
        sa.Column("image", sa.Text()),
        sa.Column("listed", sa.Boolean()),
        sa.Column("current", sa.Boolean()),
        sa.Column("seen_at", sa.DateTime()),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(op.f("ix_offers_key"), "offers", ["key"])
    op.create_index(op.f("ix_offers_page_id"), "offers", ["page_id"])
    op.create_index(op.f("ix_offers_run_id"), "offers", ["run_id"])
    op.create_table(
        "page_sources",
        sa.Column("page_id", sa.Integer(), nullable=False),
        sa.Column("html", sa.LargeBinary()),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("page_id"),
    )
    op.create_table(
        "page_texts",
        sa.Column("page_id", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text()),
        sa.Column("markdown", sa.Text()),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("page_id"),
    )
    op.create_table(
        "properties",
        sa.Column("page_id", sa.Integer(), nullable=False),
        sa.Column("result", sa.JSON()),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("page_id"),
    )
    op.create_table(
        "visits",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("page_id", sa.Integer(), nullable=False),
        sa.Column("rank", sa.Integer()),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("run_id", "page_id"),
    )
    op.create_index("ix_visits_page", "visits", ["page_id"])
    if op.get_bind().dialect.name == "sqlite":
        op.execute("CREATE VIRTUAL TABLE page_index USING fts5(title, body, tokenize = 'ascii')")
        op.execute(
            "CREATE TRIGGER unindex AFTER DELETE ON pages "
            "BEGIN DELETE FROM page_index WHERE rowid = old.id; END"
        )
    else:
        op.execute(
            "CREATE TABLE page_index "
            "(page_id integer PRIMARY KEY REFERENCES pages ON DELETE CASCADE, words tsvector)"
        )
        op.execute("CREATE INDEX ix_page_index_words ON page_index USING gin (words)")
