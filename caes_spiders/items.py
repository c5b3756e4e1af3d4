"""The item that a crawl yields."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

from caes_spiders.schema.result import Result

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
class PageItem(Result, Carrier):
    """A page's result, and how the crawl came by it."""

    query: str | None = None
    rank: int | None = None
    fetched_at: str | None = None
    rendered: bool = False

    def as_dict(self) -> dict[str, Any]:
        """Return the fields by name, without the copying that `dataclasses.asdict` does."""
        return {one.name: getattr(self, one.name) for one in fields(self)}
