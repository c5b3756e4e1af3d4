"""Put the corrections that revision 0001 kept apart into their pages' results. Nothing is extracted again."""

import json
from typing import Any

import sqlalchemy as sa
import zstandard
from alembic import op

revision, down_revision = "0008", "0007"

properties = sa.table("properties", sa.column("page_id"), sa.column("result", sa.JSON()))
results = sa.table(
    "results", sa.column("page_id"), sa.column("digest"), sa.column("packed", sa.LargeBinary())
)
categories = sa.table("categories", *map(sa.column, ("page_id", "kind", "name", "probability")))
PENDING = "SELECT pages.id, kind, value FROM labels JOIN pages ON pages.key = labels.key WHERE pending"
LAST_DIGEST = (
    "SELECT result_digest FROM visits WHERE page_id = :id ORDER BY fetched_at DESC, run_id DESC LIMIT 1"
)


def upgrade() -> None:
    connection = op.get_bind()
    for page_id, kind, value in connection.execute(sa.text(PENDING)).all():
        apply_label(connection, page_id, kind, None if value == "none" else value)
    op.execute("ALTER TABLE labels DROP COLUMN pending")


def apply_label(connection: sa.Connection, page_id: int, kind: str, value: str | None) -> None:
    label: dict[str, Any] = {kind: value, f"{kind}s": {value: 1.0} if value else {}}
    today = connection.execute(sa.select(properties.c.result).filter_by(page_id=page_id)).scalar_one()
    connection.execute(properties.update().filter_by(page_id=page_id).values(result=today | label))

    last = {"page_id": page_id, "digest": connection.scalar(sa.text(LAST_DIGEST), {"id": page_id})}
    if packed := connection.scalar(sa.select(results.c.packed).filter_by(**last)):
        labelled = json.dumps(json.loads(zstandard.decompress(packed)) | label).encode()
        connection.execute(results.update().filter_by(**last).values(packed=zstandard.compress(labelled)))

    connection.execute(categories.delete().filter_by(page_id=page_id, kind=kind))
    if value:
        connection.execute(
            categories.insert().values(page_id=page_id, kind=kind, name=value, probability=1.0)
        )
