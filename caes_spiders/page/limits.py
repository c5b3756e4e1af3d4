"""The limits on a page, checked before it is parsed.

The HTML standard's algorithm is quadratic on some shapes of page, and the parser cannot be stopped once it
has begun. It compares each attribute with the tag's others, searches the open elements at most tags, and
copies every unclosed `b` or `font` into each later paragraph. One scan clears most pages of all three. The
rest are first parsed in short pieces, each inside the elements that the last one left open.
"""

import re
from html import escape

import numpy as np
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from caes_spiders.page.scan import IS_COPIED, MAX_COMMON_TAG_BYTES, MERGED_TAGS, NAMES, all_tags, other_tags

MAX_BYTES = 10 * 1024 * 1024
MAX_ELEMENTS, MAX_DEPTH = 200_000, 2048
# On one element, and of different tag and attribute names in the page.
MAX_ATTRIBUTES, MAX_NAMES = 1000, 50_000
# The sum, over all tags, of the elements open around each.
MAX_TOTAL_DEPTH = 30_000_000
# The tree written out again, with the copies that the parser made.
MAX_WRITTEN_LENGTH = 4 * MAX_BYTES

# A page within these three costs the parser a second or two at most, whatever its shape.
SAFE_TAGS, SAFE_OTHER_TAG_BYTES, SAFE_COPIED_BYTES = 20_000, 500_000, 200_000_000
ELEMENT_BYTES = 200
# The standard copies no more open elements that have the same tag and attributes.
MAX_ALIKE = 3
# So few tags cannot pass the limits on elements and depth.
PIECE_TAGS = 600
# A page past a limit is read only this far: enough for a title and a first impression.
SAMPLE_BYTES = 30_000

# What a template holds is out of a selector's reach, so the trial parse makes it a plain element.
TEMPLATE = re.compile(rb"<(/?)template(?=[\s/>])", re.IGNORECASE)
END_MARK = "caes-end"


def is_within_limits(source: bytes) -> bool:
    """Tell whether the parser may be given this page. The walk then counts its elements exactly."""
    if len(source) > MAX_BYTES:
        return False
    tags = other_tags(source)
    merged = b">".join(tag for tag in tags if tag[:5].lower() in MERGED_TAGS)
    if any(has_too_many_attributes(tag) for tag in (merged, *tags) if len(tag) > 2 * MAX_ATTRIBUTES):
        return False
    count = int(np.count_nonzero(np.frombuffer(source, np.uint8) == ord("<")))
    sizes = {tag: len(tag) + ELEMENT_BYTES for tag in filter(IS_COPIED.match, tags)}
    longest = max([MAX_COMMON_TAG_BYTES, *sizes.values()])
    # Of links only the last is copied, so the longest tag stands for them.
    copied = longest + MAX_ALIKE * sum(size for tag, size in sizes.items() if tag[:2].lower() != b"<a")
    has_few_names = count <= SAFE_TAGS and sum(map(len, tags)) <= SAFE_OTHER_TAG_BYTES
    if has_few_names and copied * count <= SAFE_COPIED_BYTES:
        return True
    found = all_tags(TEMPLATE.sub(rb"<\1object", source))
    if not has_few_names and len(set(NAMES.findall(b">".join(set(found))))) > MAX_NAMES:
        return False
    return passes_in_pieces(found, min(PIECE_TAGS, MAX_WRITTEN_LENGTH // longest))


def has_too_many_attributes(tags: bytes) -> bool:
    return len(set(NAMES.findall(tags))) > 1 + MAX_ATTRIBUTES


def passes_in_pieces(tags: list[bytes], piece_tags: int) -> bool:
    """Tell whether a page's tags stay within the limits when they are parsed a piece at a time."""
    opened: list[LexborNode] = []
    elements = total_depth = written = 0
    for start in range(0, len(tags), piece_tags):
        # Any text may make the parser copy the open formatting elements, so one follows each tag.
        marked = [*tags[start : start + piece_tags], f"<{END_MARK}>".encode()]
        piece = b"".join(map(start_tag, opened)) + b">x".join(marked)
        tree = LexborHTMLParser(piece, options=LexborDocumentOptions.WO_EVENTS)
        html = tree.html or ""
        written += len(html)
        elements += html.count("</") - len(opened) - 2  # the mark, and the head that each piece gains
        opened = open_elements(tree) or opened
        total_depth += len(opened) * piece_tags
        if len(opened) > MAX_DEPTH or total_depth > MAX_TOTAL_DEPTH:
            return False
        if elements > MAX_ELEMENTS or written > MAX_WRITTEN_LENGTH:
            return False
    return True


def open_elements(tree: LexborHTMLParser) -> list[LexborNode]:
    """Return the elements around the end of a piece, outermost first."""
    marks, found = tree.tags(END_MARK), []
    node = marks[-1].parent if marks else None
    while node is not None and node.is_element_node:
        found.append(node)
        node = node.parent
    return found[::-1]


def start_tag(element: LexborNode) -> bytes:
    """Return a tag that opens the element again. Its attributes matter only where they may be copied."""
    name = f"<{element.tag}".encode()
    attributes = element.attributes if IS_COPIED.match(name) else {}
    written = "".join(f' {key}="{escape(value or "")}"' for key, value in attributes.items())
    return b"%b%b>" % (name, written.encode())


def sample_of(source: bytes) -> bytes:
    """Return an opening of the page that is within the limits, whatever it holds."""
    return b"<".join(source[:SAMPLE_BYTES].split(b"<")[:PIECE_TAGS])
