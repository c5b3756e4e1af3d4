"""A folder of labelled pages, split into folds by site."""

import gzip
import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from caes_spiders.page import Page
from caes_spiders.schema.errors import CaesError
from caes_spiders.text.urls import split_host

FOLDS = 5
# Nobody reads these pages or their errors while improving CaES, so their figures say what a new site gets.
UNREAD_FOLD, UNREAD_SETS = 4, ("shops", "shop_lists", "stock_lists", "news", "offers", "recipes", "tables")


def fold_of(group: str) -> int:
    return zlib.crc32(group.encode()) % FOLDS


@dataclass(frozen=True)
class Example:
    """One labelled page: `labels` is its line of the set's index."""

    set_name: str
    path: Path
    labels: dict[str, Any] = field(compare=False)

    @property
    def url(self) -> str | None:
        return self.labels.get("url")

    @property
    def group(self) -> str:
        """The site without its ending, as one owner's national sites share their templates."""
        return split_host(self.labels["site"]).domain

    @property
    def fold(self) -> int:
        return fold_of(self.group)

    @property
    def unread(self) -> bool:
        return self.set_name in UNREAD_SETS and self.fold == UNREAD_FOLD

    def html(self) -> str:
        return gzip.decompress(self.path.read_bytes()).decode()

    def page(self) -> Page:
        return Page(self.html(), self.url)


@dataclass(frozen=True)
class Corpus:
    """The sets under a folder, less the sites of one fold where that is held out."""

    folder: Path
    held_out: int | None = None

    def rows(self, set_name: str) -> list[dict[str, Any]]:
        """Return every line of a set's index, of the fold that is held out too."""
        index = self.folder / set_name / "index.jsonl"
        if not index.is_file():
            raise CaesError(f"{self.folder} is not a whole corpus: {set_name}/index.jsonl is missing.")
        return [
            json.loads(line) for line in index.read_text(encoding="utf-8-sig").split("\n") if line.strip()
        ]

    def examples(self, set_name: str) -> list[Example]:
        folder = self.folder / set_name
        examples = (Example(set_name, folder / row["file"], row) for row in self.rows(set_name))
        return [example for example in examples if example.fold != self.held_out]
