"""HTML to the tree that a browser would show, by the HTML standard's algorithm (lexbor)."""

import re
from typing import TypeAlias

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from caes_spiders.page.streaming import STREAMED, place_streamed_parts

RawElement: TypeAlias = LexborNode

SHADOW_ROOTS = "template[shadowrootmode], template[shadowroot]"
# Shadow roots within more shadow roots than this stay templates, as each level moves all that it holds.
MAX_SHADOW_DEPTH = 32
TBODY = re.compile(rb"<tbody", re.IGNORECASE)


def encoded(html: str) -> bytes:
    source = html.removeprefix("\ufeff").encode("utf-8", "replace")
    return source.replace(b"\0", b"") if 0 in source else source


def parse(source: bytes) -> RawElement:
    """Return the root of a page's tree. The page must be within the limits."""
    # Events would run on each option of a `select`, in quadratic time.
    tree = LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS, scripting=True)
    root = tree.root
    assert root is not None  # the algorithm gives any input an `html` element
    if tree.tags("template"):
        attach_shadow_roots(root)
        if STREAMED in source:
            place_streamed_parts(root)
    for noscript in tree.tags("noscript"):
        read_noscript(noscript)
    # Users write their selectors from the source: `table > tr` must match where it has no `tbody`.
    if (bodies := tree.tags("tbody")) and b"<tbody" not in source and not TBODY.search(source):
        for body in bodies:
            body.unwrap()
    return root


def read_noscript(noscript: RawElement) -> None:
    """Turn a `noscript`'s text into elements. Parsed apart, a tag left open in it cannot swallow the page."""
    holder = noscript.parser.create_node("div")
    holder.inner_html = noscript.text()
    for unwanted in (*holder.css("noscript"), *noscript.iter(include_text=True)):
        unwanted.decompose(recursive=False)
    noscript.insert_child(holder, move=True)
    holder.unwrap(delete_empty=True)


def attach_shadow_roots(root: RawElement) -> None:
    for _ in range(MAX_SHADOW_DEPTH):
        if not (by_host := shadow_roots(root)):
            break
        for host, template in by_host.values():
            attach_shadow_root(host, template)


def shadow_roots(root: RawElement) -> dict[int, tuple[RawElement, RawElement]]:
    """Return each host with its first declarative shadow root."""
    templates = reversed(root.css(SHADOW_ROOTS))
    return {host.mem_id: (host, template) for template in templates if (host := template.parent)}


def attach_shadow_root(host: RawElement, template: RawElement) -> None:
    """Put a declarative shadow root's content in its host, and the host's children in their slots."""
    content = template.template_fragments()[0]
    slots = {slot.attrs.sget("name"): slot for slot in reversed(content.css("slot"))}
    children = list(host.iter(include_text=True))
    for child in list(content.iter(include_text=True)):
        template.insert_before(child, move=True)
    filled = set()
    for child in children:
        name = child.attrs.sget("slot") if child.is_element_node else ""
        is_shown = child.is_element_node or (
            child.is_text_node and (name in filled or not child.is_empty_text_node)
        )
        if is_shown and name in slots and child.mem_id != template.mem_id:
            slots[name].insert_before(child, move=True)
            filled.add(name)
    for replaced in (template, *(slots[name] for name in filled)):
        replaced.decompose(recursive=False)
