"""Note which request a stored page answered, and take the logins out of the URLs that runs stored."""

import json
import re

import sqlalchemy as sa
from alembic import op

revision, down_revision = "0007", "0006"

LOGIN = re.compile(r'(?<=://)[^\s/?#"]*@')


def upgrade() -> None:
    op.add_column("pages", sa.Column("variant", sa.Text()))
    scrub("runs", ["id"], ["query", "failure"], ["arguments", "incomplete"])
    scrub("drops", ["run_id", "key"], ["url", "detail"], [])


def scrub(name: str, keys: list[str], texts: list[str], documents: list[str]) -> None:
    columns = [*map(sa.column, keys + texts), *(sa.column(one, sa.JSON()) for one in documents)]
    table, connection = sa.table(name, *columns), op.get_bind()
    has_sign = sa.or_(*(sa.cast(table.c[one], sa.Text()).contains("@") for one in texts + documents))
    for row in connection.execute(sa.select(table).where(has_sign)).mappings().all():
        values = {one: json.loads(LOGIN.sub("", json.dumps(row[one]))) for one in texts + documents}
        connection.execute(table.update().where(*(table.c[key] == row[key] for key in keys)).values(values))
