"""Which of a ledger's URLs are fetched next.

A site is fetched in stages, each begun when the one before it has ended. So the outcome does not depend on
the order of the replies, and a doubtful URL is judged against all that the sure ones gave. In the later
stages a group of like URLs is sampled, and fetched whole as soon as one of them gives something new.
"""

from enum import IntEnum
from sqlite3 import Connection, Row

from caes_spiders.crawling.sites.hints import group_of
from caes_spiders.crawling.sites.variant_pages import name_words, path_words

# By the doubt on a group, how many of its URLs are tried before the rest is passed over.
SAMPLES = {
    "": 30,
    "sublist": 100,  # under a list: a subcategory, or a filter in the path
    "view": 3,  # a list with more parameters
    "facet": 3,  # its parameters' names are those of filters
    "subpage": 3,  # under a product, or another page with more parameters
    "duplicate": 2,  # it ends like the URL of a product that the crawl has
    "account": 2,  # its path begins like a cart's or a login's
    "unlikely": 2,  # its words hint at another type of page than the one wanted
    "action": 0,
    "endless": 0,
    "excluded": 0,
}
# With more URLs than this, or than the crawl may fetch, products do not wait for the lists.
MAX_STAGED = 20_000


class Stage(IntEnum):
    LISTS = 0
    CARDS = 1
    SITEMAP = 2
    LINKS = 3
    DOUBTS = 4
    NONE = 5


def due_leads(db: Connection, site: Row, most_staged: int, *, is_idle: bool) -> list[Row]:
    """Lists never wait. The next stage begins when nothing of the site, or of the crawl, is under way."""
    host = site["host"]
    rows = waiting(db, host, Stage.LISTS)
    if site["size"] > most_staged:
        rows += [
            row
            for stage in (Stage.CARDS, Stage.SITEMAP, Stage.LINKS)
            for row in without_duplicates(db, waiting(db, host, stage))
        ]
    under_way = db.execute("SELECT 1 FROM leads WHERE host = ? AND state = 'released'", (host,)).fetchone()
    is_quiet = is_idle or (site["is_seeded"] and not under_way)
    return next_stage(db, host) if is_quiet and not rows else rows


def next_stage(db: Connection, host: str) -> list[Row]:
    prefer_listed_urls(db, host)
    for stage in (Stage.CARDS, Stage.SITEMAP, Stage.LINKS, Stage.DOUBTS):
        while rows := waiting(db, host, stage):
            if rows := without_duplicates(db, rows):
                return without_dependants(rows) if stage <= Stage.SITEMAP else rows
    # What the last run kept and no link has led to is asked for directly, if the site is in working order.
    lacking = """
        SELECT * FROM leads WHERE host = :host AND state = 'waiting' AND was_kept AND doubt != 'excluded'
        AND EXISTS (SELECT 1 FROM leads WHERE host = :host AND state = 'product') LIMIT :most
    """
    return db.execute(lacking, {"host": host, "most": MAX_STAGED}).fetchall()


def waiting(db: Connection, host: str, stage: Stage) -> list[Row]:
    """Return the leads of a stage, or as many of them as their groups have earned."""
    leads = "FROM leads WHERE host = :host AND state = 'waiting' AND stage = :stage"
    values = {"host": host, "stage": stage, "most": MAX_STAGED}
    if stage <= Stage.CARDS:
        return db.execute(f"SELECT * {leads} LIMIT :most", values).fetchall()
    earned = f"""
        SELECT name AS grp, iif(hits, :most, sample - tried) AS most FROM groups
        WHERE host = :host AND sample AND (hits OR tried < sample)
        AND EXISTS (SELECT 1 {leads} AND grp = name)
    """
    chosen = f"SELECT * {leads} AND grp = :grp ORDER BY key LIMIT :most"
    groups = db.execute(earned, values).fetchall()
    return [row for group in groups for row in db.execute(chosen, values | dict(group)).fetchall()]


def prefer_listed_urls(db: Connection, host: str) -> None:
    """Give a card to the sitemap's URL of its product, where the two differ and only one can be meant."""
    moved = """
        UPDATE leads AS listed SET stage = :cards, card = (
            SELECT min(card) FROM leads WHERE stem = listed.stem AND state = 'waiting' AND host = :host
        )
        WHERE host = :host AND state = 'waiting' AND stage = :sitemap AND stem IN (
            SELECT stem FROM leads WHERE host = :host AND state = 'waiting' AND stage = :cards
        ) AND (SELECT total(is_listed) FROM leads WHERE stem = listed.stem AND host = :host) = 1
    """
    db.execute(moved, {"host": host, "cards": Stage.CARDS, "sitemap": Stage.SITEMAP})


def without_duplicates(db: Connection, rows: list[Row]) -> list[Row]:
    """Put doubt on the leads that seem to be a known product under another URL. Return the others."""
    same = """
        SELECT 1 FROM leads WHERE stem = :stem AND state IN ('product', 'released') AND host = :host
        AND NOT (is_listed AND :is_listed)
        AND (:card IS NULL OR :card IN (card, product) OR coalesce(card, product) IS NULL)
    """
    kept = []
    for row in rows:
        # Where the query chooses the page and no known name in it says so, the stem is only a script's name.
        is_named = row["stem"] and (row["card"] or "?" not in row["url"] or " " in row["stem"])
        if row["doubt"] or not is_named or not db.execute(same, dict(row)).fetchone():
            kept.append(row)
            continue
        group = row["host"], group_of(row["url"], "duplicate"), SAMPLES["duplicate"]
        db.execute("INSERT OR IGNORE INTO groups (host, name, sample) VALUES (?, ?, ?)", group)
        doubted = "UPDATE leads SET stage = ?, grp = ?, doubt = 'duplicate' WHERE key = ?"
        db.execute(doubted, (Stage.DOUBTS, group[1], row["key"]))
    return kept


def without_dependants(rows: list[Row]) -> list[Row]:
    """Hold back each lead that may be the same as another of them, or a variant or a part of it."""
    rows = sorted(rows, key=lambda row: (not row["is_listed"], len(row["url"]), row["url"]))
    names = [
        (tuple(path_words(row["url"])), ("", *name_words((row["card"] or "").partition("\t")[0])))
        for row in rows
    ]
    known = {name for pair in names for name in pair} - {("",)}
    firsts: dict[str, Row] = {}
    for row, pair in zip(rows, names, strict=True):
        if not any(name[:end] in known for name in pair for end in range(1, len(name))):
            firsts.setdefault(row["card"] or row["key"], row)
    return list(firsts.values()) or rows
