"""CaES's formats as Scrapy's item exporters."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.feeds.feed_state import Delivery
from caes_spiders.export.columns import Layout
from caes_spiders.export.feed import Feed
from caes_spiders.export.formats import FOLDER, FORMATS
from caes_spiders.export.markdown.folder import MarkdownFolder, digest_of
from caes_spiders.export.nested import JsonFeed
from caes_spiders.schema.options import CHUNK_SIZE
from caes_spiders.schema.result import Result

# The arguments that decide which pages a crawl finds.
CHOOSING = (
    "urls",
    "checksum",
    "follow",
    "only",
    "include",
    "exclude",
    "lang",
    "render",
    "cookies",
    "actions",
)


def layout_for(crawl: Crawl, fields: Mapping[str, str] | list[str] | None, rows: str | None) -> Layout:
    """Return the layout of a feed. Scrapy's `fields` are names, or headings by name."""
    headings = dict(fields) if isinstance(fields, Mapping) else {name: name for name in fields or ()}
    options = crawl.plan.options
    return Layout(
        rows or options.rows or "pages", headings, crawl.plan.asked, options.chunk_size or CHUNK_SIZE
    )


def coverage_of(crawl: Crawl) -> str:
    """Return a mark that crawls share if they should find the same pages. A search's results may differ."""
    given = crawl.plan.arguments
    chosen = [given.get(name) for name in CHOOSING]
    return digest_of(ascii(chosen).encode()) if given.get("urls") else ""


class Exporter(BaseItemExporter):
    """Hands the items to a `Feed`, with the options that are the format's own, such as CSV's `delimiter`."""

    kind: ClassVar[type[Feed]]

    def __init__(self, crawl: Crawl, file: Any, rows: str | None = None, **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        usual = ("fields_to_export", "encoding", "indent", "export_empty_fields")
        own = {name: value for name, value in options.items() if name not in usual}
        if self.kind is JsonFeed:
            own["indent"] = self.indent or None
        elif self.kind is MarkdownFolder:
            own["crawl"] = coverage_of(crawl)
        self.crawl, self.delivery = crawl, crawl.part(Delivery)
        self.feed = self.kind(file, layout_for(crawl, options.get("fields_to_export"), rows), **own)

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: Any, **options: Any) -> Self:
        return cls(Crawl.of(crawler), file, **options)

    def export_item(self, item: Any) -> None:
        # In a user's own project, their other items come here too.
        if isinstance(item, Result):
            self.feed.add(item)

    def finish_exporting(self) -> None:
        for drop in self.delivery.drops:
            self.feed.add_drop(drop["url"], drop["reason"], drop["detail"])
        is_complete = self.delivery.content == "whole" and not self.crawl.incomplete
        if isinstance(self.feed, MarkdownFolder) and is_complete and (doubtful := self.feed.remove_gone()):
            self.crawl.notes.add(
                f"{doubtful:,} pages in {self.feed.folder} were not found again. "
                "That is most of them, so their files stay."
            )
        self.feed.close()


# The last two are Scrapy's other names for JSON Lines.
KINDS = FORMATS | {FOLDER: MarkdownFolder} | dict.fromkeys(("jsonlines", "jl"), FORMATS["jsonl"])
EXPORTERS = {
    name: type(f"{kind.__name__}Exporter", (Exporter,), {"kind": kind}) for name, kind in KINDS.items()
}
