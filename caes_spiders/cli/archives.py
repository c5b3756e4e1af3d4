"""The HTML pages of a WARC archive."""

from collections.abc import Iterator
from io import BytesIO
from typing import IO, Any, NamedTuple

from urllib3 import HTTPResponse
from urllib3.exceptions import HTTPError
from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed

from caes_spiders.page.limits import MAX_BYTES


class ArchivedPage(NamedTuple):
    url: str | None
    content_type: str
    body: bytes


def archived_pages(file: IO[bytes], failures: list[str]) -> Iterator[ArchivedPage]:
    """Yield the pages that were answered with 200 or saved as resources. Note any that is unreadable."""
    try:
        for record in ArchiveIterator(file):
            content_type, url = content_type_of(record), record.rec_headers.get_header("WARC-Target-URI")
            if "html" not in content_type.lower():
                continue
            try:
                yield ArchivedPage(url, content_type, body_of(record))
            except HTTPError as error:
                failures.append(f"Cannot read {url} in its archive: {error.args[0]}")
    except ArchiveLoadFailed as error:
        raise OSError("it is not a whole WARC file") from error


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
