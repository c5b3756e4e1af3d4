"""The leads of a steered crawl. They wait here, on disk, until their group has earned a request."""

from collections.abc import Iterable, Sequence
from importlib.resources import files
from pathlib import Path
from sqlite3 import Connection
from typing import Literal, TypeAlias

from caes_spiders.frontier.sqlite_file import SqliteFile
from caes_spiders.frontier.target import Target
from caes_spiders.sites import steering
from caes_spiders.sites.addresses import shape_of
from caes_spiders.sites.leads import Lead, Role
from caes_spiders.sites.scope import Prospect, Scope

Outcome: TypeAlias = Literal["wanted", "useful", "missed", "gone", "void"]

# The frontier is fed this many of a group at a time, which bounds memory.
MAX_RELEASE = 1000


class Pool:
    def __init__(self, scope: Scope, path: Path | None) -> None:
        self.scope = scope
        self.file = SqliteFile(path, files(__package__).joinpath("pool.sql").read_text(encoding="utf-8"))

    def begin(self, start: Target) -> None:
        """Note a page that the user named."""
        with self.file.transaction() as db:
            db.execute(
                "INSERT OR IGNORE INTO hosts (host, trusted) VALUES (?, ?)", (start.within, start.trusted)
            )
            is_new = db.execute(
                "INSERT OR IGNORE INTO leads (key, state) VALUES (?, 'named')", (start.key,)
            ).rowcount
        self.count_requests(start.within, is_new)

    def count_requests(self, host: str, count: int) -> None:
        with self.file.transaction() as db:
            db.execute("UPDATE hosts SET other_requests = other_requests + ? WHERE host = ?", (count, host))

    def add(self, host: str, leads: Iterable[Lead]) -> int:
        """Keep leads, each in the group that says most of it. Return how many are new and promising."""
        promising = 0
        with self.file.transaction() as db:
            for lead in leads:
                prospect = self.scope.prospect(lead)
                promising += add_lead(db, host, lead, prospect) and prospect != Prospect.UNLIKELY
        return promising

    def observe(self, key: str, outcome: Outcome) -> None:
        with self.file.transaction() as db:
            # A kill may have come between the frontier's taking a lead and its release here.
            db.execute("UPDATE leads SET state = 'released' WHERE key = ? AND state = 'waiting'", (key,))
            db.execute("UPDATE leads SET state = ? WHERE key = ? AND state = 'released'", (outcome, key))

    def due(self, host: str) -> list[Target]:
        """Return the leads that may be fetched now. They stay due until they are released."""
        with self.file.transaction() as db:
            return targets(db, host, steering.earned(read_site(db, host)))

    def due_when_idle(self) -> list[Target]:
        due = []
        with self.file.transaction() as db:
            for (host,) in db.execute("SELECT host FROM hosts").fetchall():
                unlisted = "SELECT 1 FROM leads WHERE host = ? AND state = 'wanted' AND NOT is_listed"
                if steering.is_stale(
                    read_site(db, host).groups, bool(db.execute(unlisted, (host,)).fetchone())
                ):
                    db.execute("UPDATE hosts SET is_walked = 1 WHERE host = ?", (host,))
                due += targets(db, host, steering.when_idle(read_site(db, host)))
        return due

    def release(self, due: Sequence[Target]) -> None:
        with self.file.transaction() as db:
            released = "UPDATE leads SET state = 'released' WHERE key = ? AND state = 'waiting'"
            db.executemany(released, [(target.key,) for target in due])

    def passed_over(self) -> int:
        with self.file.transaction() as db:
            return int(db.execute("SELECT total(waiting) FROM groups").fetchone()[0])


def add_lead(db: Connection, host: str, lead: Lead, prospect: Prospect) -> bool:
    key, is_listed = lead.key, lead.role == Role.SITEMAP
    strength = lead.role + len(Role) * (prospect == Prospect.LIKELY)
    known = db.execute("SELECT strength, state FROM leads WHERE key = ?", (key,)).fetchone()
    if known and is_listed:
        db.execute("UPDATE leads SET is_listed = 1 WHERE key = ?", (key,))
    if known and (known[1] != "waiting" or known[0] >= strength):
        return False
    name = f"{prospect.name} {lead.role.name} {lead.hint} {shape_of(lead.url)}"
    group = "INSERT OR IGNORE INTO groups (host, name, role, hint, prospect) VALUES (?, ?, ?, ?, ?)"
    db.execute(group, (host, name, lead.role, lead.hint, prospect))
    if known:
        db.execute("UPDATE leads SET name = ?, strength = ? WHERE key = ?", (name, strength, key))
    else:
        new = "INSERT INTO leads (key, host, name, url, strength, is_listed) VALUES (?, ?, ?, ?, ?, ?)"
        db.execute(new, (key, host, name, lead.url, strength, is_listed))
    return not known


def read_site(db: Connection, host: str) -> steering.Site:
    rows = db.execute(f"SELECT {', '.join(steering.Group._fields)} FROM groups WHERE host = ?", (host,))
    groups = [steering.Group(*row) for row in rows]
    facts = db.execute("SELECT other_requests, is_walked FROM hosts WHERE host = ?", (host,)).fetchone()
    return steering.Site(groups, *facts)


def targets(db: Connection, host: str, counts: dict[str, int]) -> list[Target]:
    waiting = """
        SELECT url, role, hint, prospect, trusted
        FROM leads JOIN groups USING (host, name) JOIN hosts USING (host)
        WHERE host = ? AND name = ? AND state = 'waiting' ORDER BY key LIMIT ?
    """
    return [
        Lead(url, Role(role), hint).target(host, trusted, prospect)
        for name, count in counts.items()
        for url, role, hint, prospect, trusted in db.execute(
            waiting, (host, name, min(count, MAX_RELEASE))
        ).fetchall()
    ]
