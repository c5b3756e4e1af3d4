"""HTML to an lxml tree, within stated limits."""

import re
from typing import TypeAlias

from lxml import etree

RawElement: TypeAlias = etree._Element

MAX_BYTES = 10 * 1024 * 1024
MAX_ELEMENTS = 200_000
# A page past a limit is read only this far: enough for a title and a first impression.
SAMPLE_BYTES = 100_000

START_TAG = re.compile(rb"<[a-zA-Z]")
# Browsers read on after these tags; libxml2 would leave the rest out of the tree.
EARLY_END = re.compile(rb"</(?:html|body|HTML|BODY)\s*>")


def parse(html: str) -> tuple[RawElement, bool]:
    """Return the repaired tree, and whether the page is past a limit on size, elements or depth."""
    source = html[: MAX_BYTES + 1].encode("utf-8", "replace").replace(b"\0", b"")
    too_large = len(source) > MAX_BYTES or has_too_many_elements(source)
    if too_large:
        source = source[:SAMPLE_BYTES]
    # lxml's plain elements are several times cheaper to walk than those that parsel asks for.
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    root: RawElement | None = etree.fromstring(EARLY_END.sub(b"", source), parser)
    too_deep = any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log)
    return etree.Element("html") if root is None else root, too_large or too_deep


def has_too_many_elements(source: bytes) -> bool:
    if len(source) < 3 * MAX_ELEMENTS or source.count(b"<") <= MAX_ELEMENTS:
        return False
    return START_TAG.subn(b"", source, MAX_ELEMENTS + 1)[1] > MAX_ELEMENTS
