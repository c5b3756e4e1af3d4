"""Keep the pages that wait for a new analysis. Take in the trainings that release 54646eb kept as files."""

import hashlib
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import sqlalchemy as sa
from alembic import context, op

revision, down_revision = "0010", "0009"


def upgrade() -> None:
    page = sa.ForeignKey("pages.id", ondelete="CASCADE")
    op.create_table(
        "stale_pages",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("page_id", sa.Integer, page, nullable=False, index=True),
        sa.Column("forgotten", sa.Text),
        sqlite_autoincrement=True,
    )
    models: Path = context.config.attributes["data_folder"] / "models"
    connection, in_use = op.get_bind(), models / "corrections.npz"
    trainings = sa.Table("trainings", sa.MetaData(), autoload_with=connection)
    if connection.scalar(sa.select(sa.func.count(trainings.c.id))) or not zipfile.is_zipfile(in_use):
        return
    for path in filter(zipfile.is_zipfile, [*sorted(models.glob("earlier/[0-9]*.npz")), in_use]):
        model, made_at = (
            path.read_bytes(),
            datetime.fromtimestamp(path.stat().st_mtime, UTC).replace(tzinfo=None),
        )
        # That release wrote an empty model for no training.
        with zipfile.ZipFile(path) as arrays:
            is_empty = not any("pulls" in name for name in arrays.namelist())
        row = {"digest": hashlib.sha256(model).hexdigest(), "model": model, "reports": [], "undone": is_empty}
        connection.execute(trainings.insert().values(**row, made_at=made_at))
