"""Which pages are fetched first: those of better sources."""

from caes_spiders.classify.topic import NO_TOPIC, keyword_shares, topic_scores
from caes_spiders.schema.profile import Profile
from caes_spiders.store.database import Database
from caes_spiders.store.sources import rank_sources
from caes_spiders.text.urls import is_listed, site_of

UNKNOWN_QUALITY, WHITE_LIST = 40, 10_000


class Order:
    def __init__(self, database: Database | None, query: str | None, profile: Profile) -> None:
        self.white_list = profile.white_list
        self.qualities = source_qualities(database, query or "", profile) if database else {}

    def priority(self, url: str) -> int:
        """Return the priority of a site's pages."""
        site = site_of(url)
        return WHITE_LIST * is_listed(url, self.white_list) + round(
            self.qualities.get(site or "", UNKNOWN_QUALITY)
        )


def source_qualities(database: Database, query: str, profile: Profile) -> dict[str, float]:
    """Return each site's mean quality in the query's topic or, with no pages there, over all of them."""
    scores = topic_scores(keyword_shares([query]), profile, {})
    topic = max(scores, key=scores.__getitem__)
    with database.read() as connection:
        sources = rank_sources(connection) + (rank_sources(connection, topic) if topic != NO_TOPIC else [])
    return {source.site: source.quality for source in sources if source.quality is not None}
