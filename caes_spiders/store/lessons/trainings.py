"""What `caes train` has learned, version by version.

The knowledge base keeps the trainings, so that every machine which crawls into it uses the same one. The one
in use is also written to `corrections.npz`, for `extract()`. A file that the knowledge base does not know,
because a user copied it in, stands until a training or an undo takes it in.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from sqlalchemy import Connection, func, insert, select, update

from caes_spiders.classify.corrections import MODEL
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.training import Report
from caes_spiders.scoring.model_files import write_model
from caes_spiders.store import tables as t

KEPT_VERSIONS = 10
STANDING = select(t.trainings).where(~t.trainings.c.undone).order_by(t.trainings.c.id.desc())


@dataclass(frozen=True)
class Training:
    number: int
    """0 for a file that the knowledge base does not know."""
    made_at: str | None
    reports: list[Report]

    def __str__(self) -> str:
        made = f"training {self.number}, of {(self.made_at or '')[:16].replace('T', ' ')} UTC"
        return made if self.number else f"the training in the file models/{MODEL}.npz"


def digest_of(model: bytes) -> str:
    return hashlib.sha256(model).hexdigest()


def foreign_file(connection: Connection, folder: Path) -> bytes | None:
    """Return the folder's `corrections.npz`, if it is none of the knowledge base's trainings."""
    path = folder / f"{MODEL}.npz"
    model = path.read_bytes() if path.is_file() else None
    is_known = model and connection.scalar(
        select(t.trainings.c.id).filter_by(digest=digest_of(model)).limit(1)
    )
    return None if is_known else model


def shared_training(connection: Connection, folder: Path) -> bytes | None:
    """Return the training for `Profile.training`: None where the folder's file decides."""
    if foreign_file(connection, folder) is not None or not connection.scalar(
        select(func.count(t.trainings.c.id))
    ):
        return None
    latest = connection.execute(STANDING.limit(1)).first()
    return bytes(latest.model) if latest else b""


def training_in_use(connection: Connection, folder: Path) -> Training | None:
    if foreign_file(connection, folder):
        return Training(0, None, [])
    latest = connection.execute(STANDING.limit(1)).first()
    return (
        Training(latest.id, t.stamp(latest.made_at), [Report(**one) for one in latest.reports])
        if latest
        else None
    )


def add_training(connection: Connection, folder: Path, model: bytes, reports: Sequence[Report]) -> None:
    """Put a training in use. One that is the same as the last adds no version."""
    take_in_file(connection, folder)
    insert_training(connection, model, reports)
    older = connection.scalars(STANDING.with_only_columns(t.trainings.c.id).offset(KEPT_VERSIONS + 1)).all()
    connection.execute(update(t.trainings).where(t.trainings.c.id.in_(older)).values(model=None))
    write_model(MODEL, folder, model)


def undo_training(connection: Connection, folder: Path, number: int | None = None) -> None:
    """Go back to before the last training. With its `number`, do so only if that is still the one in use."""
    in_use = training_in_use(connection, folder)
    if in_use and number not in (None, in_use.number):
        raise CaesError(f"Training {number} is no longer the one in use, so nothing was undone.")
    take_in_file(connection, folder)
    if not (standing := connection.execute(STANDING.limit(2)).all()):
        raise CaesError("There is no training to undo.")
    latest, *earlier = standing
    if earlier and earlier[0].model is None:
        raise CaesError(f"Only the last {KEPT_VERSIONS} trainings can be undone.")
    connection.execute(update(t.trainings).filter_by(id=latest.id).values(undone=True, model=None))
    if earlier:
        write_model(MODEL, folder, earlier[0].model)
    else:
        (folder / f"{MODEL}.npz").unlink(missing_ok=True)


def take_in_file(connection: Connection, folder: Path) -> None:
    if model := foreign_file(connection, folder):
        insert_training(connection, model, [])


def insert_training(connection: Connection, model: bytes, reports: Sequence[Report]) -> None:
    latest = connection.execute(STANDING.limit(1)).first()
    values = {"made_at": t.now(), "reports": [asdict(report) for report in reports]}
    if latest and latest.digest == digest_of(model):
        connection.execute(update(t.trainings).filter_by(id=latest.id).values(reports=values["reports"]))
    else:
        connection.execute(
            insert(t.trainings), values | {"model": model, "digest": digest_of(model), "undone": False}
        )
