"""The process that turns a PDF on standard input into HTML on standard output."""

import re
import sys
from contextlib import closing, suppress

from pypdfium2 import PdfDocument, PdfiumError, raw

from caes_spiders.page.converted import converted_html, failed_html
from caes_spiders.page.pdf import MAX_MEMORY, MAX_PAGES, MAX_SECONDS
from caes_spiders.page.pdf.as_html import body_html, opening_title
from caes_spiders.page.pdf.paragraphs import paragraphs_of, without_margins
from caes_spiders.page.pdf.pdfium import read_sheet
from caes_spiders.page.pdf.reading_order import parts_in_order

DAY = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)")
# What programs leave for a title: nothing, or the name of a file.
NO_TITLE = re.compile(r"^(?:untitled|document\d*$|microsoft |powerpoint )|\.[a-z]{3,4}$", re.IGNORECASE)
# A page with a picture and fewer words than this, such as a stamp, is a scan.
SCAN_WORDS = 8


def document_html(document: PdfDocument) -> str:
    if len(document) > MAX_PAGES:
        return failed_html("pdf", "too_large")
    pages, words, scans = [], 0, 0
    for page in document:
        with closing(page):
            sheet = read_sheet(page)
            words += len(sheet.words)
            scans += len(sheet.words) < SCAN_WORDS and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
        pages.append(list(parts_in_order(sheet)))
    if scans == len(pages) or (scans and not words):
        return failed_html("pdf", "scanned")
    stated = document.get_metadata_dict()
    meta = {
        "author": stated["Author"],
        "description": stated["Subject"],
        "article:published_time": day_of(stated["CreationDate"]),
        "article:modified_time": day_of(stated["ModDate"]),
    }
    title = "" if NO_TITLE.search(stated["Title"]) else stated["Title"].strip()
    title = title or opening_title(paragraphs_of(pages[:1]))
    return converted_html("pdf", body_html(paragraphs_of(without_margins(pages))), title, meta)


def day_of(stamp: str) -> str:
    return "-".join(day.groups()) if (day := DAY.match(stamp)) else ""


def pdf_html(body: bytes) -> str:
    try:
        return document_html(PdfDocument(body))
    except PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        return failed_html("pdf", "locked" if is_locked else "damaged")
    except MemoryError:
        return failed_html("pdf", "too_large")


if __name__ == "__main__":
    with suppress(ImportError, ValueError, OSError):  # Not every system has these limits.
        import resource

        resource.setrlimit(resource.RLIMIT_CPU, (MAX_SECONDS, MAX_SECONDS))
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    sys.stdout.buffer.write(pdf_html(sys.stdin.buffer.read()).encode(errors="replace"))
