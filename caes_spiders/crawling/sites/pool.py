"""The leads of a steered crawl. They wait here, on disk, until their group has earned a request."""

from collections.abc import Iterable, Sequence
from importlib.resources import files
from pathlib import Path
from sqlite3 import Connection
from typing import Literal, TypeAlias

from caes_spiders.crawling.frontier.sqlite_file import SqliteFile
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.sites import steering
from caes_spiders.crawling.sites.hints import shape_of
from caes_spiders.crawling.sites.leads import Lead, Role
from caes_spiders.crawling.sites.scope import Prospect, Scope
from caes_spiders.offers.addresses import stem_of

Outcome: TypeAlias = Literal["wanted", "useful", "missed", "gone", "void", "duplicate"]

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
            if outcome not in ("wanted", "duplicate"):
                free_twins(db, key)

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
    """Keep a lead, and tell whether it is a new page's."""
    # Menus and the pages of a list often share their last word, and are all needed.
    may_be_twin = prospect != Prospect.UNLIKELY and lead.role not in (Role.MENU, Role.NEXT)
    key, stem = lead.key, stem_of(lead.url) if may_be_twin else ""
    known = db.execute("SELECT coalesce(twin_of, key) FROM leads WHERE key = ?", (key,)).fetchone()
    first = known[0] if known else first_with_stem(db, host, lead, stem)
    if not known:
        group = group_of(db, host, lead, Prospect.TWIN if first else prospect)
        db.execute(
            "INSERT INTO leads (key, host, name, url, strength, is_listed, stem, twin_of) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (key, host, group, lead.url, strength_of(lead, prospect), lead.is_listed, stem or None, first),
        )
    if first:
        strengthen(db, host, first, lead, prospect)
    return not first


def first_with_stem(db: Connection, host: str, lead: Lead, stem: str) -> str | None:
    """Return the earlier lead whose twin this is. Two URLs that a sitemap lists are two pages."""
    earlier = """
        SELECT key FROM leads WHERE stem = ? AND host = ? AND twin_of IS NULL AND NOT (is_listed AND ?)
        AND state IN ('waiting', 'released', 'wanted', 'duplicate')
    """
    row = db.execute(earlier, (stem, host, lead.is_listed)).fetchone()
    return str(row[0]) if row else None


def strengthen(db: Connection, host: str, key: str, lead: Lead, prospect: Prospect) -> None:
    """Note a further lead to a page. While the page waits, it moves to the group that says more of it."""
    if lead.is_listed:
        db.execute("UPDATE leads SET is_listed = 1 WHERE key = ?", (key,))
    strength = strength_of(lead, prospect)
    weaker = "SELECT 1 FROM leads WHERE key = ? AND state = 'waiting' AND strength < ?"
    if db.execute(weaker, (key, strength)).fetchone():
        moved = "UPDATE leads SET name = ?, strength = ? WHERE key = ?"
        db.execute(moved, (group_of(db, host, lead, prospect), strength, key))


def free_twins(db: Connection, key: str) -> None:
    """Let the first twin take the place of a lead that gave no wanted page, in that lead's group."""
    twin = db.execute("SELECT key FROM leads WHERE twin_of = ? AND state = 'waiting'", (key,)).fetchone()
    if twin:
        db.execute("UPDATE leads SET twin_of = ? WHERE twin_of = ?", (*twin, key))
        freed = "UPDATE leads SET twin_of = NULL, name = (SELECT name FROM leads WHERE key = ?) WHERE key = ?"
        db.execute(freed, (key, *twin))


def strength_of(lead: Lead, prospect: Prospect) -> int:
    return lead.role + len(Role) * (prospect == Prospect.LIKELY)


def group_of(db: Connection, host: str, lead: Lead, prospect: Prospect) -> str:
    """Return the name of a lead's group, which is made if it is new."""
    # Twins are all sampled together, as they are seldom worth a request.
    kind = "" if prospect == Prospect.TWIN else f"{lead.role.name} {lead.hint} {shape_of(lead.url)}"
    group = "INSERT OR IGNORE INTO groups (host, name, role, hint, prospect) VALUES (?, ?, ?, ?, ?)"
    db.execute(group, (host, name := f"{prospect.name} {kind}", lead.role, lead.hint, prospect))
    return name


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
