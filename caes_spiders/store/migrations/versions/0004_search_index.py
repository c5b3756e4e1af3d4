"""Index the stored pages and offers again: with codes, compounds and exact words, and digits apart."""

import sqlalchemy as sa
from alembic import op

from caes_spiders.schema.offer import Offer
from caes_spiders.schema.result import Result
from caes_spiders.schema.stored import from_stored
from caes_spiders.store.index import index_pages
from caes_spiders.store.packing import words_of_offer

revision, down_revision = "0004", "0003"

BATCH = 500
properties = sa.table("properties", sa.column("page_id"), sa.column("result", sa.JSON()))
page_texts = sa.table("page_texts", sa.column("page_id"), sa.column("text"))
offers = sa.table("offers", sa.column("id"), sa.column("words"), sa.column("offer", sa.JSON()))


def upgrade() -> None:
    connection = op.get_bind()
    if connection.dialect.name == "sqlite":
        op.execute("DROP TABLE page_index")
        op.execute(
            "CREATE VIRTUAL TABLE page_index USING fts5(title, body, extra, exact, tokenize = 'ascii')"
        )
    else:
        op.add_column("page_index", sa.Column("stems", sa.Text()))
    index_all_pages(connection)
    index_all_offers(connection)


def index_all_pages(connection: sa.Connection) -> None:
    page_id, last = properties.c.page_id, 0
    stored = sa.select(properties, page_texts.c.text).join(page_texts, page_texts.c.page_id == page_id)
    while rows := connection.execute(stored.where(page_id > last).order_by(page_id).limit(BATCH)).all():
        index_pages(
            connection, {row.page_id: from_stored(Result, row.result | {"text": row.text}) for row in rows}
        )
        last = rows[-1].page_id


def index_all_offers(connection: sa.Connection) -> None:
    stored, last = sa.select(offers).order_by(offers.c.id).limit(BATCH), 0
    update = offers.update().where(offers.c.id == sa.bindparam("row")).values(words=sa.bindparam("indexed"))
    while rows := connection.execute(stored.where(offers.c.id > last)).all():
        words = [{"row": row.id, "indexed": words_of_offer(from_stored(Offer, row.offer))} for row in rows]
        connection.execute(update, words)
        last = rows[-1].id
