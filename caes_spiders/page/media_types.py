"""Which format a body has, and its HTML. How a body begins counts before its stated type and its name."""

import re

from caes_spiders.page.text_files import text_as_html

SNIFFED_LENGTH = 2000
# Readers allow some bytes before a PDF's header.
PDF_START = re.compile(rb"[^<]{0,1000}?%PDF-\d\.\d")
OPENING = r"\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+"
DOCUMENT_START = re.compile(rf"{OPENING}<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE | re.DOTALL)
FRAGMENT_START = re.compile(rf"{OPENING}<(?:title|meta|div|h1|p|table)[\s>]", re.IGNORECASE | re.DOTALL)
# JSON, feeds, and sitemaps in XML or as a list of URLs.
OTHER_START = re.compile(
    r'\s*(?:\{\s*"|\[\s*[{"]|(?:<\?xml[^>]*>\s*)*<(?:rss|feed|svg|urlset|sitemapindex)\b'
    r"|https?://\S+\s*(?:\Z|\nhttps?://))"
)
TAG = re.compile(r"\A\s*<[!?a-z]|</[a-z]+\d?>|<(?:br|p|div|img|script|meta|li|h1)\b", re.IGNORECASE)
MARKDOWN_START = re.compile(r"\s*#{1,6} \S|---\r?\n\w+:")
HTML_NAME = re.compile(r"[^?#]*\.x?html?(?:[?#.]|$)", re.IGNORECASE)
MARKDOWN_NAME = re.compile(r"[^?#]*\.(?:md|markdown|mdx)(?:[?#]|$)", re.IGNORECASE)
TEXT_NAME = re.compile(r"[^?#]*\.txt(?:[?#]|$)", re.IGNORECASE)
CONTROL_CHARACTERS = re.compile("[\x01-\x08\x0e-\x1a]")
MAX_CONTROL_SHARE = 0.03


def is_pdf(body: str | bytes) -> bool:
    return not isinstance(body, str) and PDF_START.match(body) is not None


def decoded(body: bytes, content_type: str | None) -> str:
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(content_type, body)[1]


def html_of(body: str | bytes, name: str | None = None, content_type: str | None = None) -> str:
    """Return a page, a PDF or a text file as HTML. `name` is its URL or its file's name."""
    if is_pdf(body):
        from caes_spiders.page.pdf import pdf_as_html

        return pdf_as_html(bytes(body))  # type: ignore[arg-type]
    text = body if isinstance(body, str) else decoded(body, content_type)
    kind = text_format(text, name or "", (content_type or "").lower())
    return text if kind == "html" else text_as_html(text, is_markdown=kind == "markdown")


def text_format(text: str, name: str, content_type: str) -> str:
    """Return `html`, `markdown` or `text`."""
    start = text[:SNIFFED_LENGTH].removeprefix("\ufeff")
    is_called_html = "html" in content_type if content_type else HTML_NAME.match(name)
    if is_called_html or DOCUMENT_START.match(start) or not text.strip():
        return "html"
    # Markdown may open with a tag, and many servers call it plain text.
    if "markdown" in content_type or MARKDOWN_NAME.match(name) or MARKDOWN_START.match(start):
        return "markdown"
    is_called_text = "text/plain" in content_type or TEXT_NAME.match(name)
    return "html" if (FRAGMENT_START.match(start) if is_called_text else TAG.search(text)) else "text"


def is_readable(body: bytes, name: str, content_type: str) -> bool:
    """Tell a download that `html_of` reads from a picture, a feed or another kind of file."""
    start = decoded(body[: 4 * SNIFFED_LENGTH], content_type)[:SNIFFED_LENGTH]
    if is_pdf(body) or DOCUMENT_START.match(start) or FRAGMENT_START.match(start) or not start.strip():
        return True
    is_binary = len(CONTROL_CHARACTERS.findall(start)) > MAX_CONTROL_SHARE * len(start)
    is_stated = re.search("html|markdown|text/plain", content_type.lower()) or MARKDOWN_NAME.match(name)
    return bool(is_stated) and not is_binary and not OTHER_START.match(start)
