"""Saved pages, read from files and WARC archives, and analysed on several cores."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from caes_spiders.export.columns import Layout
from caes_spiders.export.files import write_feed
from caes_spiders.extraction.library import analyse
from caes_spiders.extraction.stages import check_extractors
from caes_spiders.page import Page
from caes_spiders.page.media_types import html_of
from caes_spiders.schema.errors import CaesError, about, hide_logins
from caes_spiders.schema.options import ExtractOptions
from caes_spiders.schema.pages import FileResult, values_of
from caes_spiders.schema.plain import plain_value
from caes_spiders.schema.profile import Profile
from caes_spiders.schema.result import Result
from caes_spiders.services.saved.archives import archived_pages
from caes_spiders.services.saved.file_kinds import UNREADABLE, body_in, is_archive, opened
from caes_spiders.services.workspace import Workspace

ENDINGS = {".html", ".htm", ".xhtml", ".pdf", ".md", ".markdown", ".txt", ".warc", ".gz", ".zst"}
# Pages read ahead for each process, which bounds memory however many there are.
READ_AHEAD = 8


class SavedPage(NamedTuple):
    file: str
    url: str | None
    content_type: str | None
    body: bytes


class SavedPages:
    def __init__(self, caes: Workspace, source: Path, options: ExtractOptions) -> None:
        profile = caes.learned().asking_for(options.field, options.schema_)
        self.url = options.url and hide_logins(options.url)
        with about("extractors"):
            self.options = options.query, check_extractors(options.extractors, profile), profile
        self.is_single = not source.is_dir() and not is_archive(source)
        if self.url and not self.is_single:
            raise CaesError("`url` can be given only with a single file.")
        self.failures: list[str] = []
        found = (path for path in source.rglob("*") if path.suffix.lower() in ENDINGS and not path.is_dir())
        self.paths = sorted(found) if source.is_dir() else [source]
        if not self.paths or not source.exists():
            raise CaesError(
                f"{source} is no page, archive, or folder with .html, .pdf, .md, .txt or .warc files."
            )
        self.total = None if any(map(is_archive, self.paths)) else len(self.paths)

    def pages(self) -> Iterator[SavedPage]:
        for path in self.paths:
            try:
                with opened(path) as file:
                    if is_archive(path):
                        archived = archived_pages(file, self.failures)
                        yield from (SavedPage(os.fspath(path), *page) for page in archived)
                    else:
                        yield SavedPage(os.fspath(path), self.url, None, body_in(file))
            except UNREADABLE as error:
                self.failures.append(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.")

    def results(self, jobs: int) -> Iterator[FileResult]:
        """Yield each page's result, with its `file`, in the order of the files."""
        if jobs == 1:
            yield from (extract_saved(page, *self.options) for page in self.pages())
            return
        with ProcessPoolExecutor(jobs) as pool:
            waiting: deque[Future[FileResult]] = deque()
            for page in self.pages():
                waiting.append(pool.submit(extract_saved, page, *self.options))
                if len(waiting) > READ_AHEAD * jobs:
                    yield waiting.popleft().result()
            yield from (future.result() for future in waiting)


def write_results(caes: Workspace, results: Iterable[Result], file: str, options: ExtractOptions) -> None:
    """Write a feed, with a column for each field that was taught or asked for."""
    write_feed(results, file, Layout(asked=caes.learned().asking_for(options.field, options.schema_).columns))


def extract_saved(
    page: SavedPage, query: str | None, extractors: list[str] | None, profile: Profile
) -> FileResult:
    html = html_of(page.body, page.url if page.content_type else page.file, page.content_type)
    result = analyse(Page(html, page.url), query, extractors, profile)
    return FileResult(**values_of(result), file=plain_value(page.file))
