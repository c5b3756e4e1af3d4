"""The pages and PDFs of a WARC archive."""

from collections.abc import Iterator
from io import BytesIO
from typing import IO, Any, NamedTuple

from urllib3 import HTTPResponse
from urllib3.exceptions import HTTPError
from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed

from caes_spiders.page.limits import MAX_BYTES

# An archive's plain text is mostly robots.txt files and logs.
PAGE_KINDS = ("html", "pdf", "markdown")
CUT_SHORT = "it is cut short, so its last pages are missing"


class ArchivedPage(NamedTuple):
    url: str | None
    content_type: str
    body: bytes


class Unbuffered(NamedTuple):
    """A file that gives all it has before it fails. warcio takes a packed file's early end for its end."""

    file: Any

    def read(self, size: int = -1) -> bytes:
        try:
            return bytes(self.file.read1(size))
        except EOFError as error:
            raise OSError(CUT_SHORT) from error


def archived_pages(file: IO[bytes], failures: list[str]) -> Iterator[ArchivedPage]:
    """Yield the pages that were answered with 200 or saved as resources. Note any that is unreadable."""
    records, has_pages = ArchiveIterator(Unbuffered(file)), False
    try:
        for record in records:
            content_type, url = content_type_of(record), record.rec_headers.get_header("WARC-Target-URI")
            is_page, body = any(kind in content_type.lower() for kind in PAGE_KINDS), None
            try:
                body = body_of(record) if is_page else None
            except HTTPError as error:
                failures.append(f"Cannot read {url} in its archive: {error.args[0]}")
            read_to_end(record)
            has_pages |= is_page
            if body is not None:
                yield ArchivedPage(url, content_type, body)
    except (ArchiveLoadFailed, AttributeError) as error:  # The second, for a record without its URL.
        raise OSError("it is not a whole WARC file") from error
    if records.offset < file.tell():
        raise OSError(CUT_SHORT)
    if not has_pages:
        raise OSError("it holds no HTML page")


def read_to_end(record: Any) -> None:
    while record.raw_stream.read(MAX_BYTES):
        pass
    if record.length is None or record.raw_stream.limit:
        raise OSError(CUT_SHORT)


def content_type_of(record: Any) -> str:
    """Return the type of what a record holds, or nothing where that is no successful download."""
    if record.rec_type == "resource":
        return str(record.content_type or "")
    if (
        record.rec_type == "response"
        and record.http_headers
        and record.http_headers.get_statuscode() == "200"
    ):
        return str(record.http_headers.get_header("Content-Type", "text/html"))
    return ""


def body_of(record: Any) -> bytes:
    """Return a record's content, decoded, up to just past the limit on a page's size."""
    headers, stream = record.http_headers, record.raw_stream
    encoding = (headers and headers.get_header("Content-Encoding", "").strip().lower()) or "identity"
    if encoding in ("identity", "none", "gzip", "deflate"):
        return bytes(record.content_stream().read(MAX_BYTES + 1))
    # warcio passes any other encoding on as it is.
    if not {part.strip() for part in encoding.split(",")} <= set(HTTPResponse.CONTENT_DECODERS):
        raise HTTPError(f"Its content encoding, {encoding[:40]}, is unknown.")
    if "chunked" in headers.get_header("Transfer-Encoding", "").lower():
        stream = ChunkedDataReader(stream)
    encoded = BytesIO(stream.read(MAX_BYTES + 1))
    return HTTPResponse(encoded, {"content-encoding": encoding}, preload_content=False).read(MAX_BYTES + 1)
