"""Keep a page's latest result among its other results, in place of a second copy."""

import hashlib
import json

import sqlalchemy as sa
import zstandard
from alembic import op

revision, down_revision = "0009", "0008"

OF_CRAWL = ("url", "query", "rendered", "redirected_from", "template", "rank")
pages = sa.table("pages", sa.column("id"), sa.column("result_digest"), sa.column("differences", sa.JSON()))
results = sa.table(
    "results", sa.column("page_id"), sa.column("digest"), sa.column("packed", sa.LargeBinary())
)
TODAY = sa.text("SELECT result, text, markdown FROM properties NATURAL JOIN page_texts WHERE page_id = :id")


def upgrade() -> None:
    op.add_column("pages", sa.Column("result_digest", sa.BigInteger()))
    op.add_column("pages", sa.Column("differences", sa.JSON()))
    connection = op.get_bind()
    for page_id in connection.scalars(sa.select(pages.c.id)).all():
        row = connection.execute(TODAY.columns(result=sa.JSON()), {"id": page_id}).one()
        today = row.result | {"text": row.text, "markdown": row.markdown}
        own = {name: today[name] for name in OF_CRAWL if name in today}
        differences = {"query": None, "template": None, "rank": None} | own
        digest = digest_for(connection, page_id, today)
        connection.execute(
            pages.update().filter_by(id=page_id).values(result_digest=digest, differences=differences)
        )
    op.drop_table("properties")
    op.drop_table("page_texts")


def digest_for(connection: sa.Connection, page_id: int, today: dict[str, object]) -> int:
    """Return the digest of the stored result that says the same, which is added if there is none."""
    for stored in connection.execute(sa.select(results).filter_by(page_id=page_id)).all():
        if content_of(json.loads(zstandard.decompress(stored.packed))) == content_of(today):
            return int(stored.digest)
    written = json.dumps(today).encode()
    digest = int.from_bytes(hashlib.blake2b(written, digest_size=8).digest(), signed=True)
    connection.execute(
        results.insert().values(page_id=page_id, digest=digest, packed=zstandard.compress(written))
    )
    return digest


def content_of(result: dict[str, object]) -> dict[str, object]:
    skipped = (*OF_CRAWL, "fetched_at", "version")
    return {name: value for name, value in result.items() if value is not None and name not in skipped}
