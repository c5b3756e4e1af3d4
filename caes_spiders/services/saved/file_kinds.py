"""What a saved file holds. Its first bytes count before its name, which browsers change as they save it."""

import codecs
import gzip
import zlib
from pathlib import Path
from typing import IO, Any, cast

import zstandard

from caes_spiders.page.limits import MAX_BYTES
from caes_spiders.page.media_types import is_pdf

UNREADABLE = (OSError, EOFError, zlib.error, zstandard.ZstdError)
WARC_START = b"WARC/"
OPENERS_BY_START: dict[bytes, Any] = {
    b"\x1f\x8b": gzip.open,
    zstandard.FRAME_HEADER: zstandard.open,
    WARC_START: open,
}
OPENERS_BY_ENDING: dict[str, Any] = {".gz": gzip.open, ".zst": zstandard.open}
ZIP_START = b"PK\x03\x04"
# Text has no zero bytes, except in UTF-16. A damaged page may, but begins with a tag.
TEXT_STARTS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, b"<", b"\0<")
SNIFFED_LENGTH = 512


def opened(path: Path) -> IO[bytes]:
    """Return a file, unpacked."""
    start = start_of(path, open)
    by_start = (opener for known, opener in OPENERS_BY_START.items() if start.startswith(known))
    return cast(IO[bytes], next(by_start, OPENERS_BY_ENDING.get(path.suffix.lower(), open))(path, "rb"))


def is_archive(path: Path) -> bool:
    is_named_so = path.name.lower().removesuffix(".gz").removesuffix(".zst").endswith(".warc")
    return is_named_so or start_of(path, lambda *_: opened(path)) == WARC_START


def start_of(path: Path, opener: Any) -> bytes:
    """Return a file's first bytes. A pipe has none to spare, and a fault is left for its reader to report."""
    if not path.is_file():
        return b""
    try:
        with opener(path, "rb") as file:
            return bytes(file.read(len(WARC_START)))
    except UNREADABLE:
        return b""


def body_in(file: IO[bytes]) -> bytes:
    """Return a page, up to just past the limit on its size. Raise `OSError` for a file of another kind."""
    body = file.read(MAX_BYTES + 1)
    if body.startswith(ZIP_START):
        raise OSError("it is a ZIP or WACZ file, so unpack it first")
    head = body[:SNIFFED_LENGTH]
    if b"\0" in head and not head.lstrip().startswith(TEXT_STARTS) and not is_pdf(body):
        raise OSError("it is not HTML, a PDF or text")
    return body
