"""A folder with a Markdown file for each page."""

import re
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import IO
from urllib.parse import unquote, urlsplit
from zipfile import ZIP_DEFLATED, ZipFile

import yaml
from anyascii import anyascii

from caes_spiders.export.columns import Layout
from caes_spiders.export.drafts import replacing
from caes_spiders.export.feed import Feed
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.result import Result
from caes_spiders.text.letters import letters_of
from caes_spiders.text.urls import page_key

FRONT_MATTER = ("title", "url", "file", "author", "published", "language", "page_type", "topic", "fetched_at")
MAX_NAME_LENGTH, KEY_LENGTH = 100, 10
MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>&#~|]")


class MarkdownFolder(Feed):
    def __init__(self, folder: Path, layout: Layout) -> None:
        self.folder, self.layout = folder, layout
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise CaesError(f"Cannot make the folder {folder}: {error.strerror}.") from error

    def add(self, result: Result) -> None:
        with replacing(self.folder / file_name(result)) as file:
            file.write(document(result).encode())


class MarkdownZip(MarkdownFolder):
    label = "Markdown files, zipped"

    def __init__(self, file: IO[bytes], layout: Layout) -> None:
        self.file, self.scratch = file, TemporaryDirectory(prefix="caes-")
        super().__init__(Path(self.scratch.name), layout)

    def close(self) -> None:
        super().close()
        with self.scratch, ZipFile(self.file, "w", ZIP_DEFLATED) as archive:
            for path in sorted(self.folder.iterdir()):
                archive.write(path, path.name)


def file_name(result: Result) -> str:
    """Return a name that is safe on every system, and that depends on the page's URL alone."""
    source: str = result.url or getattr(result, "file", "")
    if result.url:
        parts = urlsplit(result.url)
        words = f"{(parts.hostname or '').removeprefix('www.')} {unquote(parts.path)}"
    else:
        words = PurePath(source).name.partition(".")[0]
    slug = "-".join(re.findall("[a-z0-9]+", re.sub(r"\.html?$", "", anyascii(words).lower())))
    # URLs that differ only in case, signs or query share their words, but not their key.
    return f"{slug[:MAX_NAME_LENGTH].rstrip('-') or 'page'}-{page_key(source)[:KEY_LENGTH]}.md"


def document(result: Result) -> str:
    """Return the page's Markdown under its front matter and its title."""
    facts = {name: value for name in FRONT_MATTER if (value := getattr(result, name, None))}
    front_matter = yaml.safe_dump(facts, allow_unicode=True, sort_keys=False, width=float("inf"))
    body, title = result.markdown or "", " ".join((result.title or "").split())
    first_line, _, rest = body.partition("\n")
    if title and first_line.startswith("#") and letters_of(first_line) == letters_of(title):
        body = rest
    heading = title and "# " + MARKDOWN_SIGNS.sub(r"\\\g<0>", title)
    return "\n\n".join(filter(None, (f"---\n{front_matter}---", heading, body.strip("\n")))) + "\n"
