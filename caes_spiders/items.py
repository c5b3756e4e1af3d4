"""The item that a crawl yields."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from caes_spiders.schema.pages import CrawledPage

if TYPE_CHECKING:
    from caes_spiders.analysis.templates import Match
    from caes_spiders.page import Page


class Carrier:
    """What travels with an item between pipelines. Not fields, since exporters write every field."""

    page: "Page"
    ticket: str
    template_id: str | None = None
    match: "Match | None" = None


@dataclass
class PageItem(CrawledPage, Carrier):
    """A crawled page on its way through the pipelines."""
