"""A folder with a Markdown file for each page, and an `llms.txt` that lists them.

The folder's manifest says which files CaES wrote. No other file, and none that was edited since, is relinked
or removed.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Annotated
from urllib.parse import urlsplit
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic import BaseModel, Field, ValidationError

from caes_spiders.export.columns import Layout
from caes_spiders.export.drafts import replacing
from caes_spiders.export.feed import Feed
from caes_spiders.export.markdown.page_files import document, escaped, file_name, relinked
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.result import Result
from caes_spiders.text.urls import page_key

MANIFEST, INDEX = ".caes.json", "llms.txt"
MAX_SUMMARY_LENGTH = 200
GONE = ("not_found", "soft_404")
# A site in maintenance looks like one that has lost its pages. So unless few are missing, most must remain.
FEW_FILES = 3


class Entry(BaseModel):
    urls: list[str]
    """The page's own, then those that redirect to it. A saved file may have none."""
    title: str
    summary: str
    crawl: str
    """What the crawl that wrote it was asked for."""
    digest: str = ""


class Manifest(BaseModel):
    files: dict[Annotated[str, Field(pattern=r"^[a-z0-9-]+\.md$")], Entry] = {}
    index: str = ""
    """The digest of llms.txt."""


class MarkdownFolder(Feed):
    def __init__(self, folder: Path, layout: Layout, crawl: str = "") -> None:
        self.folder, self.layout, self.crawl = folder, layout, crawl
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise CaesError(f"Cannot make the folder {folder}: {error.strerror}.") from error
        try:
            self.manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
        except (OSError, ValidationError):
            self.manifest = Manifest()
        self.files = self.manifest.files
        self.written: set[str] = set()
        self.dropped: dict[str, str] = {}
        self.removed: dict[str, str] = {}
        """By its name, the URL of each file that is removed."""

    def add(self, result: Result) -> None:
        name = file_name(result)
        self.files[name] = Entry(
            urls=[url for url in (result.url, *getattr(result, "redirected_from", ())) if url],
            title=result.title or result.url or name,
            summary=(result.summary or "")[:MAX_SUMMARY_LENGTH],
            crawl=self.crawl,
            digest=self.write(name, document(result)),
        )
        self.written.add(name)

    def add_drop(self, url: str, reason: str, detail: str) -> None:
        self.dropped[page_key(url)] = reason

    def remove_gone(self) -> int:
        """After a complete crawl, remove the files of pages that are gone. Return how many are left in doubt.

        A page is gone if it says so, or if the same crawl found it before and now nothing leads to it.
        """
        gone, unlinked = [], []
        for name, entry in self.files.items():
            if name not in self.written:
                reasons = {self.dropped.get(page_key(url)) for url in entry.urls} - {None, "duplicate"}
                if reasons.intersection(GONE):
                    gone.append(name)
                elif self.crawl and entry.crawl == self.crawl and not reasons:
                    unlinked.append(name)
        is_doubtful = len(unlinked) > max(FEW_FILES, len(self.written))
        for name in gone if is_doubtful else gone + unlinked:
            entry = self.files.pop(name)
            if self.own_text(name, entry.digest) is not None:
                (self.folder / name).unlink()
                self.removed[name] = entry.urls[0]
        return len(unlinked) * is_doubtful

    def close(self) -> None:
        for name in [name for name in self.files if not (self.folder / name).exists()]:
            del self.files[name]
        names = {page_key(url): name for name, entry in self.files.items() for url in entry.urls[1:]}
        names |= {page_key(url): name for name, entry in self.files.items() for url in entry.urls[:1]}
        for name, entry in self.files.items():
            text = self.own_text(name, entry.digest)
            if text and (linked := relinked(text, names, self.removed)) != text:
                entry.digest = self.write(name, linked)
        if self.files:
            if not (self.folder / INDEX).exists() or self.own_text(INDEX, self.manifest.index):
                self.manifest.index = self.write(INDEX, "\n".join(self.index_lines()) + "\n")
            self.write(MANIFEST, self.manifest.model_dump_json())

    def index_lines(self) -> Iterator[str]:
        """Yield llms.txt as llmstxt.org describes it, with a section for each top folder of each host."""
        sections, hosts = defaultdict(list), set()
        for name, entry in sorted(self.files.items(), key=lambda file: (file[1].urls[:1], file[0])):
            url = urlsplit("".join(entry.urls[:1]))
            top, slash, _ = url.path.lstrip("/").partition("/")
            line = f"- [{escaped(entry.title)}]({name}): {escaped(entry.summary)}"
            sections[(url.hostname or "Pages") + f"/{top}" * bool(slash)].append(line.removesuffix(": "))
            hosts.add(url.hostname)
        yield f"# {escaped((hosts.pop() if len(hosts) == 1 else None) or 'Pages')}\n"
        yield "> Each page is a Markdown file in this folder, with its URL in the front matter."
        for heading, lines in sections.items():
            yield from (f"\n## {escaped(heading)}\n", *lines)

    def write(self, name: str, text: str) -> str:
        """Write a file, and return its digest."""
        with replacing(self.folder / name) as file:
            file.write(content := text.encode())
        return digest_of(content)

    def own_text(self, name: str, digest: str) -> str | None:
        """Return a file's text, if it is still as CaES wrote it."""
        path = self.folder / name
        content = path.read_bytes() if path.is_file() else b""
        return content.decode() if digest_of(content) == digest else None


class MarkdownZip(MarkdownFolder):
    label = "Markdown files, zipped"

    def __init__(self, file: IO[bytes], layout: Layout) -> None:
        self.file, self.scratch = file, TemporaryDirectory(prefix="caes-")
        super().__init__(Path(self.scratch.name), layout)

    def close(self) -> None:
        super().close()
        with self.scratch, ZipFile(self.file, "w", ZIP_DEFLATED) as archive:
            for path in sorted(self.folder.glob("[!.]*")):
                archive.write(path, path.name)


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
