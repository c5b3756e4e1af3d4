"""The frontier, in SQLite: it spills to disk, and outlives a kill at any moment."""

import json
import os
import time
import uuid
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from caes_spiders.crawling.frontier import BEGUN_GROUP, BEGUN_PRIORITY, Limits, Progress
from caes_spiders.crawling.frontier.sqlite_file import SqliteFile
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.plain import plain_value

# The queues whose sites have a download to spare, the best first, each with the time of its next turn.
OPEN_QUEUES = """
    SELECT id, site, name, max(next_turn, held_until), delay FROM queues CROSS JOIN sites USING (site)
    WHERE size > 0 AND priority >= ? AND (SELECT count(*) FROM lent WHERE turn_at = site) < ?
    ORDER BY priority DESC, id
"""


class Frontier:
    """The first worker adds the seeds, and takes back the pages of workers that have ended.

    Any method raises `FrontierError` rather than give a wrong answer.
    """

    def __init__(self, limits: Limits, path: Path | None = None, *, is_first_worker: bool = True) -> None:
        self.limits, self.is_first_worker, self.worker = limits, is_first_worker, os.getpid()
        self.file = SqliteFile(path, files(__package__).joinpath("local.sql").read_text(encoding="utf-8"))
        self.name: str | None = None
        """The run's name, if it outlives this process, so that the same command can go on with it."""

    def join(self, arguments: Mapping[str, Any]) -> None:
        """Begin the run, or take it up. Refuse one that was begun with other arguments."""
        given = json.dumps(arguments, sort_keys=True)
        with self.file.transaction() as db:
            db.execute(
                "INSERT OR IGNORE INTO run (only, name, arguments) VALUES (1, ?, ?)",
                (uuid.uuid4().hex, given),
            )
            name, begun_with = db.execute("SELECT name, arguments FROM run").fetchone()
            if begun_with != given:
                raise CaesError(
                    "This JOBDIR holds a crawl with other arguments. Repeat those, or name another."
                )
            if self.is_first_worker:
                db.execute("UPDATE run SET seeds = 'wait' WHERE seeds = 'failed'")
        self.name = name if self.file.path else None
        if self.is_first_worker:
            self.take_back()

    def take_back(self, worker: int | None = None) -> None:
        """Queue the pages that were lent to one worker, or to any."""
        with self.file.transaction() as db:
            lent = db.execute(
                "DELETE FROM lent WHERE worker = coalesce(?, worker) RETURNING target", (worker,)
            )
            for (target,) in lent.fetchall():
                queue_again(db, Target.from_json(target))

    def lacks_seeds(self) -> bool:
        """Tell whether the first worker has still to add seeds."""
        with self.file.transaction() as db:
            return bool(db.execute("SELECT seeds FROM run").fetchone() == ("wait",))

    def end_seeds(self, *, done: bool) -> None:
        """Unless the seeds are all in, the next command starts them again."""
        with self.file.transaction() as db:
            db.execute("UPDATE run SET seeds = ?", ("done" if done else "failed",))

    def add(self, targets: Sequence[Target]) -> int:
        """Queue the pages that the run has never seen, and return how many those are."""
        with self.file.transaction() as db:
            seen = "INSERT OR IGNORE INTO seen VALUES (?)"
            new = [target for target in targets if db.execute(seen, (bytes.fromhex(target.key),)).rowcount]
            enqueue(db, [(t.site, t.group, t.priority, t.rank is not None, t.to_json()) for t in new])
            ranked = sum(target.rank is not None for target in new)
            db.execute("UPDATE run SET found = found + ?, not_begun = not_begun + ?", (ranked, len(new)))
        return len(new)

    def is_first(self, mark: str, key: str) -> bool:
        """Tell whether no other page has shown this mark, such as a final URL or a list of records."""
        with self.file.transaction() as db:
            db.execute("INSERT OR IGNORE INTO marks VALUES (?, ?)", (mark, key))
            return bool(db.execute("SELECT key FROM marks WHERE mark = ?", (mark,)).fetchone() == (key,))

    def has_waiting(self, site: str) -> bool:
        """Tell whether more of a site's pages are to be fetched."""
        with self.file.transaction() as db:
            waiting = "SELECT 1 FROM queues WHERE site = ? AND size > 0 AND priority >= ?"
            return bool(db.execute(waiting, (site, self.least_priority(db))).fetchone())

    def take(self, count: int, ended: Mapping[str, bool]) -> tuple[list[Target], Progress]:
        """Borrow up to `count` pages whose sites have a free turn, the highest priority first.

        `ended` has the keys whose downloads are over, each with whether its site was really asked.
        """
        with self.file.transaction() as db:
            unused = "UPDATE sites SET next_turn = 0 WHERE site = (SELECT turn_at FROM lent WHERE key = ?)"
            db.executemany(unused, [(key,) for key, was_asked in ended.items() if not was_asked])
            db.executemany("UPDATE lent SET turn_at = NULL WHERE key = ?", [(key,) for key in ended])
            taken: list[Target] = []
            wait = None
            while len(taken) < count:
                target, wait = self.take_best(db)
                if not target:
                    break
                taken.append(target)
            return taken, self.progress(db, wait)

    def take_best(self, db: Connection) -> tuple[Target | None, float | None]:
        """Return the best page whose turn it is, or else the seconds until there is one."""
        now, waits = time.time(), []
        for queue, site, group, free_at, delay in db.execute(
            OPEN_QUEUES, (self.least_priority(db), self.limits.per_site)
        ):
            if free_at > now:
                waits.append(free_at - now)
                continue
            next_turn = now + max(delay, self.limits.delay)
            db.execute("UPDATE sites SET next_turn = ? WHERE site = ?", (next_turn, site))
            (first,) = db.execute("SELECT min(id) FROM waiting WHERE queue = ?", (queue,)).fetchone()
            target = self.lend(db, first, site)
            if group != BEGUN_GROUP:
                begin = "UPDATE run SET begun = begun + 1, not_begun = not_begun - 1, found = found + ?"
                db.execute(begin, (target.rank is None,))
            return target, None
        return None, min(waits, default=None)

    def lend(self, db: Connection, row: int, turn_at: str) -> Target:
        [(queue, text)] = db.execute("DELETE FROM waiting WHERE id = ? RETURNING queue, target", (row,))
        target = Target.from_json(text)
        db.execute("UPDATE queues SET size = size - 1 WHERE id = ?", (queue,))
        db.execute(
            "INSERT OR REPLACE INTO lent VALUES (?, ?, ?, ?)", (target.key, self.worker, turn_at, text)
        )
        return target

    def is_full(self, db: Connection) -> bool:
        most = self.limits.max_pages
        return most is not None and db.execute("SELECT begun FROM run").fetchone()[0] >= most

    def least_priority(self, db: Connection) -> int:
        """Return the priority below which no queue is served. At `max_pages`, only begun pages go on."""
        return BEGUN_PRIORITY if self.is_full(db) else -BEGUN_PRIORITY

    def progress(self, db: Connection, wait: float | None) -> Progress:
        found, not_begun, begun_waiting, lent = db.execute(
            "SELECT found, not_begun, (SELECT total(size) FROM queues WHERE size > 0 AND priority >= ?), "
            "(SELECT count(*) FROM lent) FROM run",
            (BEGUN_PRIORITY,),
        ).fetchone()
        over_limit = not_begun if self.is_full(db) else 0
        return Progress(found, int(begun_waiting) + not_begun - over_limit, lent, over_limit, wait)

    def over_limit(self) -> list[Target]:
        """Return the pages with a rank that were never begun, as `max_pages` left them out."""
        with self.file.transaction() as db:
            texts = db.execute("SELECT target FROM waiting WHERE is_ranked").fetchall()
        return [Target.from_json(text) for (text,) in texts]

    def put_back(self, target: Target) -> None:
        """Let a borrowed page wait for another turn, at the site of its `location`."""
        with self.file.transaction() as db:
            if db.execute("DELETE FROM lent WHERE key = ?", (target.key,)).rowcount:
                queue_again(db, target)

    def hold(self, site: str, seconds: float, delay: float = 0) -> None:
        """Leave a site alone for a while, and from then on keep at least `delay` between its turns."""
        with self.file.transaction() as db:
            db.execute(
                "INSERT INTO sites (site, held_until, delay) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET "
                "held_until = max(held_until, excluded.held_until), delay = max(delay, excluded.delay)",
                (site, time.time() + seconds, delay),
            )

    def finish(self, keys: Collection[str]) -> None:
        """Note that these pages, or their drops, are safely recorded."""
        with self.file.transaction() as db:
            db.executemany("DELETE FROM lent WHERE key = ?", [(key,) for key in keys])

    def add_gap(self, gap: str) -> None:
        """Note, in a few words, something that the run has missed."""
        with self.file.transaction() as db:
            db.execute("INSERT OR IGNORE INTO gaps VALUES (?)", (plain_value(gap),))

    def gaps(self) -> list[str]:
        """Return what the run has missed, on any worker."""
        with self.file.transaction() as db:
            return [gap for (gap,) in db.execute("SELECT gap FROM gaps ORDER BY gap")]

    def close(self) -> None:
        """Put back what is still borrowed, and leave."""
        self.take_back(self.worker)


def queue_again(db: Connection, target: Target) -> None:
    enqueue(db, [(target.site, BEGUN_GROUP, BEGUN_PRIORITY, False, target.to_json())])


def enqueue(db: Connection, pages: Sequence[tuple[str, str, int, bool, str]]) -> None:
    """Append pages, each given as its site, group, priority, whether it has a rank, and its JSON."""
    priorities = {(site, group): priority for site, group, priority, *_ in reversed(pages)}
    queues = {}
    for (site, group), size in Counter((site, group) for site, group, *_ in pages).items():
        db.execute("INSERT OR IGNORE INTO sites (site) VALUES (?)", (site,))
        [(queues[site, group],)] = db.execute(
            "INSERT INTO queues (site, name, priority, size) VALUES (?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET size = size + excluded.size RETURNING id",
            (site, group, priorities[site, group], size),
        )
    db.executemany(
        "INSERT INTO waiting (queue, is_ranked, target) VALUES (?, ?, ?)",
        [(queues[site, group], is_ranked, text) for site, group, _, is_ranked, text in pages],
    )
