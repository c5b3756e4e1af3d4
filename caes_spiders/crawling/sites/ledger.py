"""Every URL that a crawl has met on a site, and what became of it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from sqlite3 import Connection, Row
from typing import NamedTuple

from caes_spiders.crawling.frontier.sqlite_file import SqliteFile
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.sites.hints import group_of
from caes_spiders.crawling.sites.leads import Lead, Role, words_of
from caes_spiders.crawling.sites.schedule import MAX_STAGED, SAMPLES, Stage, due_leads
from caes_spiders.crawling.sites.scope import Prospect, Scope
from caes_spiders.offers.product_urls import link_key, stem_of


class Novelty(NamedTuple):
    """The records of a page that no other page has shown."""

    in_its_list: set[str]
    on_the_site: set[str]


class Ledger:
    def __init__(self, scope: Scope, path: Path | None, max_pages: int | None) -> None:
        self.scope = scope
        self.most_staged = min(max_pages or MAX_STAGED, MAX_STAGED)
        self.file = SqliteFile(path, files(__package__).joinpath("ledger.sql").read_text(encoding="utf-8"))
        self.file.connection.row_factory = Row
        self.recent: set[Lead] = set()

    def begin(self, start: Target) -> None:
        with self.file.transaction() as db:
            new = "INSERT OR IGNORE INTO hosts (host, url, trusted) VALUES (?, ?, ?)"
            db.execute(new, (start.within, start.url, start.trusted))

    def end_seeds(self, host: str) -> None:
        with self.file.transaction() as db:
            db.execute("UPDATE hosts SET is_seeded = 1 WHERE host = ?", (host,))

    def hosts(self) -> list[Row]:
        with self.file.transaction() as db:
            return db.execute("SELECT * FROM hosts").fetchall()

    def add(self, host: str, leads: Iterable[Lead]) -> list[Lead]:
        """Keep leads, each at the earliest stage that any link gives it. Return the new ones."""
        if len(self.recent) > MAX_STAGED:
            self.recent.clear()
        with self.file.transaction() as db:
            fresh = [lead for lead in dict.fromkeys(leads) if lead not in self.recent]
            new = [lead for lead in fresh if self.add_lead(db, host, lead)]
            size = sum(not lead.doubt for lead in new)
            db.execute("UPDATE hosts SET size = size + ? WHERE host = ?", (size, host))
        self.recent.update(fresh)
        return new

    def add_lead(self, db: Connection, host: str, lead: Lead) -> bool:
        stage, doubt = self.placed(lead)
        group = group_of(lead.url, doubt)
        sample = SAMPLES[doubt]
        db.execute(
            "INSERT OR IGNORE INTO groups (host, name, sample) VALUES (?, ?, ?)", (host, group, sample)
        )
        values = lead._asdict() | {"key": lead.key, "host": host, "stem": stem_of(lead.url), "grp": group}
        values |= {"stage": stage, "doubt": doubt}
        values |= {"is_listed": lead.role == Role.SITEMAP, "was_kept": lead.role == Role.LAST_RUN}
        new = f"INSERT OR IGNORE INTO leads ({', '.join(values)}) VALUES (:{', :'.join(values)})"
        if db.execute(new, values).rowcount:
            return True
        # Of a page's spellings, the sitemap's is fetched, or else the shortest.
        noted = """
            UPDATE leads SET
                url = iif(
                    (NOT :is_listed, length(:url), :url) < (NOT is_listed, length(url), url), :url, url
                ),
                card = coalesce(min(card, :card), card, :card), series = coalesce(series, :series),
                role = max(role, :role), misses = min(misses, :misses),
                is_listed = is_listed OR :is_listed, was_kept = was_kept OR :was_kept
            WHERE key = :key
        """
        db.execute(noted, values)
        moved = "UPDATE leads SET stage = :stage, grp = :grp, hint = :hint, doubt = :doubt"
        db.execute(f"{moved} WHERE key = :key AND state = 'waiting' AND stage > :stage", values)
        return False

    def placed(self, lead: Lead) -> tuple[Stage, str]:
        """Return the stage at which a lead is fetched, and the doubt on it."""
        prospect = self.scope.prospect(lead)
        doubt = lead.doubt if self.scope.may_fetch(lead.url) else "excluded"
        doubt = doubt or "unlikely" * (prospect == Prospect.UNLIKELY)
        if not SAMPLES[doubt] or lead.role == Role.LAST_RUN:
            return Stage.NONE, doubt
        if doubt:
            return Stage.DOUBTS, doubt
        if lead.role == Role.CARD:
            return Stage.CARDS if prospect == Prospect.LIKELY else Stage.LINKS, ""
        if lead.leads_on and lead.hint != "product" and (self.scope.wants_products or lead.hint != "list"):
            return Stage.LISTS, ""
        return Stage.SITEMAP if lead.role == Role.SITEMAP else Stage.LINKS, ""

    def lead(self, key: str) -> Lead | None:
        with self.file.transaction() as db:
            row = db.execute(f"SELECT {', '.join(Lead._fields)} FROM leads WHERE key = ?", (key,)).fetchone()
        return row and Lead(*row)

    def state_of(self, key: str) -> str | None:
        with self.file.transaction() as db:
            row = db.execute("SELECT state FROM leads WHERE key = ?", (key,)).fetchone()
        return row and str(row[0])

    def show(self, page: Target, series: str, marks: Iterable[str]) -> Novelty:
        """Note the records that a page of a list shows."""
        first = "INSERT INTO shown VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET page = page RETURNING page"
        novelty = Novelty(set(), set())
        with self.file.transaction() as db:
            for mark in marks:
                for name, new in zip((series, ""), novelty, strict=True):
                    if db.execute(first, (page.within, name, mark, page.key)).fetchall()[0][0] == page.key:
                        new.add(mark)
        return novelty

    def claim(self, page: Target, series: str, total: int | None) -> None:
        """Note a list of products, and the total that one of its pages claims."""
        noted = """
            INSERT INTO lists VALUES (?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET claim = max(claim, excluded.claim), url = min(url, excluded.url)
        """
        with self.file.transaction() as db:
            db.execute(noted, (series, page.within, page.url, total or 0))

    def widen_samples(self, host: str) -> None:
        """Give the groups that are in doubt as many tries as the others have."""
        with self.file.transaction() as db:
            db.execute(
                "UPDATE groups SET sample = max(sample, ?) WHERE host = ? AND sample", (SAMPLES[""], host)
            )

    def take_product(self, page: Target, product: str, facts: Mapping[str, str]) -> str | None:
        """Note a page's product. Return the URL of an earlier page of which it is a repeat."""
        with self.file.transaction() as db:
            own = db.execute("SELECT * FROM leads WHERE key = ?", (page.key,)).fetchone()
            alike = "SELECT * FROM leads WHERE product = ? AND host = ? AND key != ?"
            for other in db.execute(alike, (product, page.within, page.key)).fetchall():
                is_alike = all(
                    facts.get(name, value) == value for name, value in json.loads(other["facts"]).items()
                )
                if is_alike and not (own and are_offered_apart(own, other)):
                    return str(other["url"])
            noted = "UPDATE leads SET product = ?, facts = ? WHERE key = ?"
            db.execute(noted, (product, json.dumps(facts), page.key))
        return None

    def end(
        self,
        page: Target,
        state: str,
        landed: str | None = None,
        *,
        is_hit: bool = False,
        is_kept: bool = False,
    ) -> None:
        """Note what became of a page, and the URL that it led to. Only the first word on a page counts."""
        ended = """
            UPDATE leads SET state = ?, landed = ?, is_kept = ?
            WHERE key = ? AND state IN ('waiting', 'released') RETURNING grp, stem, doubt
        """
        counted = "UPDATE groups SET tried = tried - ?, hits = hits + ?, offers = offers + ?"
        freed = "UPDATE leads SET stage = ?, doubt = '' WHERE stem = ? AND state = 'waiting'"
        with self.file.transaction() as db:
            values = state, link_key(landed or page.location), is_kept, page.key
            for group, stem, doubt in db.execute(ended, values).fetchall():
                # A dead link says nothing of the others in its group.
                is_void, has_offers = state == "gone" and not doubt, is_hit and state in ("product", "list")
                db.execute(
                    f"{counted} WHERE host = ? AND name = ?",
                    (is_void, is_hit, has_offers, page.within, group),
                )
                if not doubt and state not in ("product", "repeat", "duplicate"):
                    db.execute(f"{freed} AND doubt = 'duplicate'", (Stage.CARDS, stem))

    def due(self, host: str, *, is_idle: bool = False) -> list[Target]:
        """Return the leads that may be fetched now. They stay due until they are released."""
        with self.file.transaction() as db:
            site = db.execute("SELECT * FROM hosts WHERE host = ?", (host,)).fetchone()
            rows = due_leads(db, site, self.most_staged, is_idle=is_idle) if site else []
        return [target_of(row, site["trusted"]) for row in rows]

    def release(self, targets: Sequence[Target]) -> None:
        with self.file.transaction() as db:
            for target in targets:
                released = (
                    "UPDATE leads SET state = 'released' WHERE key = ? AND state = 'waiting' RETURNING grp"
                )
                for (group,) in db.execute(released, (target.key,)).fetchall():
                    tried = "UPDATE groups SET tried = tried + 1 WHERE host = ? AND name = ?"
                    db.execute(tried, (target.within, group))


def target_of(lead: Row, trusted: str | None) -> Target:
    is_product = lead["stage"] == Stage.CARDS or lead["hint"] == "product"
    # Where the stages overlap, a cap should leave out other links first, then lists, and products last.
    priority = 2 if is_product else int(lead["stage"] <= Stage.SITEMAP)
    may_be_list = not is_product and lead["stage"] != Stage.SITEMAP
    place = {"within": lead["host"], "key": lead["key"]}
    return Target(lead["url"], None, may_be_list, trusted, f"priority {priority}", priority, **place)


def are_offered_apart(lead: Row, other: Row) -> bool:
    """Tell whether the site offers two pages each in its own right, under unrelated URLs."""
    is_related = lead["stem"] == other["stem"] or words_of(lead["url"]) > words_of(other["url"])
    return not is_related and all(one["card"] or one["is_listed"] for one in (lead, other))
