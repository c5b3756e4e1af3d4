"""CaES inside a user's own Scrapy project."""

from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy.settings.default_settings import FEED_EXPORTERS_BASE

from caes_spiders import settings as own_settings
from caes_spiders.crawling.feeds.exporters import EXPORTERS
from caes_spiders.crawling.items import PageItem
from caes_spiders.export.formats import FORMATS
from caes_spiders.page.loading import page_from

# A user's own pipelines come after the analysis, so that they see it, and before storing, so they can drop.
PIPELINES = {
    path: 999 if path.endswith("StoragePipeline") else place
    for place, path in enumerate(own_settings.ITEM_PIPELINES, 1)
}
# Scrapy's own formats stay the user's. These take only pages.
ADDED_FORMATS = {name: EXPORTERS[name] for name in FORMATS if name not in FEED_EXPORTERS_BASE}


class Addon:
    """Adds the pipelines that analyse and store pages, and the formats that Scrapy lacks. Nothing else."""

    def update_settings(self, settings: BaseSettings) -> None:
        # In the base settings, so that the user's own entries win and none of theirs is replaced.
        settings["ITEM_PIPELINES_BASE"].update(PIPELINES, "addon")
        settings["FEED_EXPORTERS_BASE"].update(ADDED_FORMATS | {"caes_csv": EXPORTERS["csv"]}, "addon")


def page_item(response: Response, query: str | None = None) -> PageItem:
    """Return an item that the add-on analyses, stores and exports. `query` steers its summary."""
    return PageItem.of(page_from(response), query=query)
