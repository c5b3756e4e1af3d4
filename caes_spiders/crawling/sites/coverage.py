"""What a site claimed, beside what the crawl found of it. It is worked out from the ledger."""

from collections import Counter
from collections.abc import Iterable, Sequence
from sqlite3 import Connection, Row
from typing import NamedTuple

from caes_spiders.crawling.sites.hints import ending_of
from caes_spiders.crawling.sites.leads import Role
from caes_spiders.crawling.sites.schedule import Stage
from caes_spiders.crawling.sites.scope import Scope
from caes_spiders.schema.coverage import Coverage, PassedOver

# A URL that ended in one of these states hides nothing.
ANSWERED = (
    "product", "variant", "list", "repeat", "gone", "unwanted", "noise", "pipeline", "not_html", "bad_url",
    "black_list", "scanned", "locked", "damaged",
)  # fmt: skip
UNDER_WAY = ("waiting", "released")
# These may be meant for the one page, on a site that is otherwise open.
CLOSED = ("robots", "login_wall", "empty", "private_address", "redirect_loop")
# A shop whose lists lead to a larger share of dead pages, and to more than a few, is out of order.
MAX_DEAD_SHARE, FEW = 0.25, 2
REASON_OF_DOUBT = {"": "unlikely", "facet": "view", "sublist": "view", "subpage": "view"}


class Listing(NamedTuple):
    url: str
    claim: int
    shown: frozenset[str]

    @property
    def lacking(self) -> int:
        return max(self.claim - len(self.shown), 0)


class SiteCoverage:
    """It is read within one transaction."""

    def __init__(self, db: Connection, host: str, scope: Scope, *, is_refusing: bool = False) -> None:
        """A site `is_refusing` if it no longer gives even its start page."""
        self.db, self.host, self.is_refusing = db, host, is_refusing
        self.is_shop = scope.wants_products and bool(scope.only or self.count("state = 'list'"))
        self.found = self.count("is_kept AND state = 'product'" if self.is_shop else "is_kept")
        self.failed = self.rows(f"state NOT IN {ANSWERED + UNDER_WAY}")
        self.lost = [(reason, row) for row in self.failed if (reason := self.loss(row))]
        self.known = self.found + self.count_under_way()
        self.known += len(
            {(row["stem"], row["card"] or row["key"]) for _, row in self.lost if self.is_counted(row)}
        )
        # A list's total is of no use where only a part of the site is wanted.
        self.short, claimed = self.claims() if self.is_shop and not scope.is_partial else ([], 0)
        answered = self.count("card IS NOT NULL AND state IN ('gone', 'variant', 'list', 'unwanted')")
        self.unseen = max(min(claimed - answered - self.known, sum(one.lacking for one in self.short)), 0)

    def count(self, condition: str, what: str = "*") -> int:
        counted = f"SELECT count({what}) FROM leads WHERE host = ? AND ({condition})"
        return int(self.db.execute(counted, (self.host,)).fetchone()[0])

    def rows(self, condition: str) -> list[Row]:
        """Return leads with what their groups gave. A page that is no product matters only for a card."""
        chosen = f"""
            SELECT leads.*, offers, EXISTS (
                SELECT 1 FROM leads AS same
                WHERE same.landed = leads.landed AND same.state IN ('product', 'variant', 'repeat')
            ) AS is_product
            FROM leads JOIN groups ON groups.host = leads.host AND name = grp
            WHERE leads.host = ? AND ({condition}) AND (state != 'page' OR card IS NOT NULL) ORDER BY url
        """
        return self.db.execute(chosen, (self.host,)).fetchall()

    def loss(self, row: Row) -> str | None:
        """Return why a URL that gave no product counts as lost, unless nothing speaks for its having any."""
        state, is_named = row["state"], row["is_listed"] or row["was_kept"]
        # A menu's link that did not load may be a list whose token only looks like a filter.
        may_be_list = row["doubt"] == "facet" and row["role"] == Role.MENU
        if not (row["doubt"] in ("", "sublist", "account") or may_be_list) or ending_of(row["url"]) == "pdf":
            return None
        if state in ("page", "shared", "duplicate"):
            is_promised = row["card"] or (state == "shared" and is_named and row["offers"])
            return "no_product" if self.is_shop and is_promised and not row["is_product"] else None
        if row["card"] or row["role"] == Role.NEXT:
            is_lost = True
        elif state in CLOSED:
            is_lost = is_named and row["offers"]
        else:
            is_hidden = row["offers"] or row["hint"] == "list" or is_named or self.is_refusing
            is_lost = state != "blocked" or is_hidden
        return state if is_lost else None

    def is_counted(self, row: Row) -> bool:
        is_named = row["is_listed"] or row["was_kept"]
        return bool(not self.is_shop or row["card"] or (is_named and row["stage"] != Stage.LISTS))

    def count_under_way(self) -> int:
        """Count the pages that are still to come and are likely to be wanted."""
        likely = f"state IN {UNDER_WAY} AND doubt = ''"
        giving = f"SELECT name FROM groups WHERE host = leads.host AND {'offers' if self.is_shop else 'hits'}"
        if not self.is_shop:
            return self.count(f"{likely} AND (state = 'released' OR grp IN ({giving}))")
        named = (
            f"(is_listed OR was_kept) AND stage != {Stage.LISTS} AND (hint = 'product' OR grp IN ({giving}))"
        )
        # Where a sitemap and the lists spell a product's URL differently, it waits under both.
        return max(
            self.count(f"{likely} AND card IS NOT NULL", "DISTINCT stem || card"),
            self.count(f"{likely} AND ({named})"),
        )

    def claims(self) -> tuple[list[Listing], int]:
        """Return the lists that show less than they claim, and the products that all claim together."""
        sizes = """
            SELECT *, (SELECT count(*) FROM shown WHERE host = lists.host AND series = lists.series) AS size
            FROM lists WHERE host = ?
        """
        rows = self.db.execute(sizes, (self.host,)).fetchall()
        if all(row["claim"] <= row["size"] for row in rows):
            return [], 0
        lists = [Listing(row["url"], row["claim"], self.shown(row["series"])) for row in rows]
        lists.sort(key=lambda one: (not one.lacking, -one.claim, -len(one.shown), one.url))
        widest, rest = lists[0], total_of(lists[1:])
        # A list of everything shares its products with all others, though its first page does not.
        holds_all = widest.claim >= rest and any(widest.shown & one.shown for one in lists[1:])
        return [one for one in lists if one.lacking], widest.claim if holds_all else total_of(lists)

    def shown(self, series: str) -> frozenset[str]:
        marks = self.db.execute("SELECT mark FROM shown WHERE host = ? AND series = ?", (self.host, series))
        return frozenset(mark for (mark,) in marks)

    def passed_over(self) -> Iterable[PassedOver]:
        waiting = (
            "SELECT doubt, count(*), min(url) FROM leads WHERE host = ? AND state = 'waiting' GROUP BY 1"
        )
        for doubt, count, url in self.db.execute(waiting, (self.host,)).fetchall():
            yield PassedOver(reason=REASON_OF_DOUBT.get(doubt, doubt), count=count, example=url[:300])

    def gaps(self) -> list[str]:
        """Return what the crawl has missed of the site, in whole sentences."""
        gaps = []
        if self.lost:
            reasons = Counter(reason for reason, _ in self.lost)
            counts = ", ".join(f"{reason} {count:,}" for reason, count in reasons.most_common())
            gaps.append(f"Pages of {self.host} were lost ({counts}), such as {self.lost[0][1]['url'][:200]}.")
        elif self.is_refusing:
            gaps.append(f"By the end, {self.host} no longer gave its start page.")
        if self.unseen:
            url, claim, shown = self.short[0]
            others = f", and {len(self.short) - 1:,} more lists fall short" * (len(self.short) > 1)
            gaps.append(f"The list {url[:200]} claims {claim:,} products and shows {len(shown):,}{others}.")
        dead = self.count("card IS NOT NULL AND state = 'gone'")
        if self.is_shop and dead > min(max(MAX_DEAD_SHARE * (dead + self.found), FEW), self.found):
            gaps.append(f"The lists of {self.host} show {dead:,} products whose pages are gone.")
        if self.is_shop and not self.found and (before := self.count("was_kept AND state = 'waiting'")):
            gaps.append(f"{self.host} gave no product, where earlier runs found {before:,}.")
        return gaps


def total_of(lists: Sequence[Listing]) -> int:
    """Return the sum over those lists that share no product with an earlier one."""
    total, seen = 0, set[str]()
    for one in lists:
        if seen.isdisjoint(one.shown):
            total, seen = total + max(one.claim, len(one.shown)), seen | one.shown
    return total


def coverage_of(sites: Sequence[SiteCoverage], *, has_ended: bool) -> Coverage:
    """Return the sum over a crawl's sites: over its shops, if it has any."""
    counted = [site for site in sites if site.is_shop] or sites
    passed: dict[str, PassedOver] = {}
    for one in (one for site in sites for one in site.passed_over() if has_ended):
        passed.setdefault(one["reason"], one | {"count": 0})["count"] += one["count"]
    return Coverage(
        unit="products" if any(site.is_shop for site in sites) else "pages",
        found=sum(site.found for site in counted),
        expected=sum(site.known + site.unseen for site in counted),
        passed_over=sorted(passed.values(), key=lambda one: (-one["count"], one["reason"])),
    )
