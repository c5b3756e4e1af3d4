"""Which fields of a result a crawl has to work out."""

from caes_spiders import settings as own_settings
from caes_spiders.crawling.context import Crawl
from caes_spiders.export.flat import FlatFeed
from caes_spiders.export.formats import FORMATS
from caes_spiders.extraction.wanted import ALL_FIELDS

TABLE_FORMATS = [name for name, kind in FORMATS.items() if issubclass(kind, FlatFeed)]
# No usual column of a table shows these, and the crawl does not steer by them.
IN_NO_TABLE = {"article", "breadcrumbs", "entities", "fields", "markdown", "markup", "posts", "tables"}
# These are worked out from all the others, for a user who has asked for fields or has extractors.
ON_REQUEST = {"data", "extras", "extractors"}


class Caller:
    """Whoever started the crawl, and is handed its pages."""

    def __init__(self, crawl: Crawl) -> None:
        self.reads_all = True


def wanted_fields(crawl: Crawl) -> frozenset[str]:
    """Return every field, unless the pages go to nothing but tables with their usual columns."""
    settings, profile = crawl.crawler.settings, crawl.profile
    is_kept = crawl.journal or crawl.plan.is_shared or (crawl.database and crawl.configuration.record)
    has_own_code = profile.extractors or any(
        settings.getdict(name) != getattr(own_settings, name) for name in ("ITEM_PIPELINES", "EXTENSIONS")
    )
    has_own_columns = profile.columns or settings["FEED_EXPORT_FIELDS"] or crawl.plan.options.rows == "chunks"
    are_tables = all(
        feed.get("format") in TABLE_FORMATS and feed.keys() <= {"format", "overwrite"}
        for feed in settings.getdict("FEEDS").values()
    )
    if crawl.part(Caller).reads_all or is_kept or has_own_code or has_own_columns or not are_tables:
        return ALL_FIELDS
    return ALL_FIELDS - IN_NO_TABLE - ON_REQUEST
