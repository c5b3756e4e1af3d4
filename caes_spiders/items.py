"""The item that a crawl yields."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from caes_spiders.schema.pages import CrawledPage

if TYPE_CHECKING:
    from caes_spiders.analysis.view import Categories, Reading
    from caes_spiders.page import Page


class PipelineState:
    """What travels with an item between pipelines. Not fields, since exporters write every field."""

    page: "Page"
    ticket: str
    template_id: str | None = None
    reading: "Reading"
    categories: "Categories"


@dataclass
class PageItem(CrawledPage, PipelineState):
    """A crawled page on its way through the pipelines."""
