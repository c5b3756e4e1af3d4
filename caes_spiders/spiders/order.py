"""Which pages are fetched first: those of better sources, a few of each site at a time."""

from collections import Counter

from caes_spiders.analysis.topic import NO_TOPIC, keyword_shares, topic_scores
from caes_spiders.knowledge.database import Database
from caes_spiders.knowledge.sources import rank_sources
from caes_spiders.page.urls import site_of
from caes_spiders.profile import Profile

UNKNOWN_QUALITY, WHITE_LIST = 40, 10_000
# A site's pages come in rounds, so that one large site does not keep the others waiting.
ROUND_PAGES, MAX_ROUNDS = 4, 25
# Coarse steps, as JOBDIR keeps a file open for each priority.
QUALITY_STEP, ROUND_STEP = 10, 20


class Order:
    def __init__(self, database: Database | None, query: str | None, profile: Profile) -> None:
        self.white_list = profile.white_list
        self.qualities = source_qualities(database, query or "", profile) if database else {}
        self.taken: Counter[str | None] = Counter()

    def priority(self, url: str) -> int:
        """Return the priority of a site's next page."""
        site = site_of(url)
        turn = min(self.taken[site] // ROUND_PAGES, MAX_ROUNDS)
        self.taken[site] += 1
        quality = int(self.qualities.get(site or "", UNKNOWN_QUALITY) // QUALITY_STEP)
        return WHITE_LIST * (site in self.white_list) + quality - ROUND_STEP * turn


def source_qualities(database: Database, query: str, profile: Profile) -> dict[str, float]:
    """Return each site's mean quality in the query's topic or, with no pages there, over all of them."""
    scores = topic_scores(keyword_shares([query]), profile, {})
    topic = max(scores, key=scores.__getitem__)
    with database.read() as connection:
        sources = rank_sources(connection) + (rank_sources(connection, topic) if topic != NO_TOPIC else [])
    return {source.site: source.quality for source in sources if source.quality is not None}
