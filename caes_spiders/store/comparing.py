"""Comparing a crawl that is no watch's, as soon as it has ended."""

from caes_spiders.store import tables as t
from caes_spiders.store.changes.comparing import comparison_of, is_alone, record, take_turn, uncompared_runs
from caes_spiders.store.changes.verdicts import apply_verdicts
from caes_spiders.store.database import Database


def compare_run(database: Database, run_id: int) -> None:
    """The pages are read outside any transaction, so that a large run holds up no other writer."""
    with database.write() as connection:
        runs = [
            run for run in uncompared_runs(connection, t.runs.c.id == run_id) if not is_alone(connection, run)
        ]
    for run in runs:
        with database.read() as connection:
            comparison = comparison_of(connection, run)
        with database.write() as connection:
            if take_turn(connection, run):
                record(connection, run, comparison)
                if run.id == run_id:
                    apply_verdicts(connection, run.id, comparison)
