"""The item that a crawl yields."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Self

from caes_spiders.classify.view import Categories, Reading
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.page import Page
from caes_spiders.schema.pages import CrawledPage
from caes_spiders.store.pages import NO_VALIDATORS, Validators


class PipelineState:
    """What travels with an item between pipelines. Not fields, since exporters write every field."""

    page: Page
    target: Target
    validators: Validators = NO_VALIDATORS
    template_id: str | None = None
    reading: Reading
    categories: Categories


@dataclass
class PageItem(CrawledPage, PipelineState):
    """A crawled page on its way through the pipelines."""

    @classmethod
    def of(cls, page: Page, target: Target | None = None, **values: Any) -> Self:
        """Return the item for a page that has just been fetched. It is all that the pipelines need."""
        url, now = page.url or "", datetime.now(UTC).isoformat(timespec="seconds")
        item = cls(url=url, fetched_at=now, **values)
        item.page, item.target = page, target or Target(url)
        return item
