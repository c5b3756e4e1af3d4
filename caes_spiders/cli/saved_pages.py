"""Saved pages, read from files and WARC archives, and analysed on several cores."""

import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from caes_spiders.cli.archives import archived_pages
from caes_spiders.cli.saved_files import UNREADABLE, html_in, is_archive, opened
from caes_spiders.extraction.library import extract
from caes_spiders.extraction.stages import check_extractors
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.folders import data_folder
from caes_spiders.schema.pages import FileResult, values_of
from caes_spiders.schema.plain import plain_value
from caes_spiders.schema.profile import Profile
from caes_spiders.settings.configuration import read_configuration
from caes_spiders.store.user_profile import open_database, profile_for

ENDINGS = {".html", ".htm", ".xhtml", ".warc", ".gz", ".zst"}
# Pages read ahead for each process, which bounds memory however many there are.
READ_AHEAD = 8


class SavedPage(NamedTuple):
    file: str
    url: str | None
    content_type: str | None
    body: bytes


class SavedPages:
    def __init__(
        self, source: Path, url: str | None, query: str | None, extractors: str | None, profile: Profile
    ) -> None:
        self.url, self.options = url, (query, check_extractors(extractors, profile), profile)
        self.failures: list[str] = []
        found = (path for path in source.rglob("*") if path.suffix.lower() in ENDINGS and not path.is_dir())
        self.paths = sorted(found) if source.is_dir() else [source]
        if not self.paths or not source.exists():
            raise CaesError(f"{source} is no page, archive, or folder with .html, .gz or .warc files in it.")
        self.total = None if any(map(is_archive, self.paths)) else len(self.paths)

    def pages(self) -> Iterator[SavedPage]:
        for path in self.paths:
            try:
                with opened(path) as file:
                    if is_archive(path):
                        archived = archived_pages(file, self.failures)
                        yield from (SavedPage(os.fspath(path), *page) for page in archived)
                    else:
                        yield SavedPage(os.fspath(path), self.url, None, html_in(file))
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


def saved_profile() -> Profile:
    """Return what a crawl would go by: the settings, and the knowledge base if there is one already."""
    configuration = read_configuration()
    exists = configuration.database_url or (data_folder() / "caes.db").exists()
    database = open_database(configuration) if exists else None
    try:
        return profile_for(configuration, database)
    finally:
        if database:
            database.close()


def extract_saved(
    page: SavedPage, query: str | None, extractors: list[str] | None, profile: Profile
) -> FileResult:
    html = html_to_unicode(page.content_type, page.body)[1]
    return FileResult(
        **values_of(extract(html, page.url, query, extractors, profile=profile)), file=plain_value(page.file)
    )
