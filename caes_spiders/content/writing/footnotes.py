"""Footnotes: the marks in the text, and the notes that they lead to."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from caes_spiders.content.writing.node_search import nearest
from caes_spiders.page import Page
from caes_spiders.text.data import markup_pattern

MARK = re.compile(r"[\[(]?\s*((?:[a-z]{1,5} )?\d{1,4}|[a-z]|[ivx]{1,5}|[*†‡§]{1,3})\s*[\])]?\.?")
NAMED_AS_NOTE = markup_pattern("markup_words", "note")
# An element with more blocks than this is a section that a link leads to, and no note.
MAX_BLOCKS = 8


class Footnote(NamedTuple):
    label: str
    """As the page shows it, without brackets."""
    mark: int
    """The node in the text."""
    note: int
    """The node that holds the note."""


def find_footnotes(page: Page, anchors: list[int]) -> list[Footnote]:
    """Return the footnotes among links to places on the page itself."""
    marks = [(link, match[1]) for link in anchors if (match := MARK.fullmatch(page.text_of(link)[:20]))]
    marks = [(link, label) for link, label in marks if is_mark(page, link)]
    if not marks:
        return []
    targets = {page.attribute(node, "name"): node for node in page.nodes("a")}
    targets |= {name: node for node, name in reversed([*page.values_of("id").items()]) if name}
    found = []
    for link, label in marks:
        name = page.attribute(link, "href").partition("#")[2]
        target = targets.get(name) or targets.get(unquote(name)) or targets.get(f"user-content-{name}")
        # A link that leads up the page is a note's way back.
        if name and target and target > link and (note := note_at(page, target)) and note > link:
            raised = nearest(page, link, "sup", reach=3)
            is_alone = raised is not None and MARK.fullmatch(page.text_of(raised))
            found.append(Footnote(label, raised if raised and is_alone else link, note))
    return found


def is_mark(page: Page, link: int) -> bool:
    if nearest(page, link, "sup", reach=3) or page.within("sup", link, page.outline.ends[link]):
        return True
    return bool(
        NAMED_AS_NOTE.search(" ".join(page.attribute(link, key) for key in ("class", "role", "href")))
    )


def note_at(page: Page, target: int) -> int | None:
    """Return the note that a link's target is, opens or stands before."""
    outline, node = page.outline, target
    if outline.tags[node] == "dt" and outline.ends[node] < len(outline.tags):
        node = outline.ends[node]
    while node > 0 and not holds_note(page, node):
        node = outline.parents[node]
    return node if node > 0 and len(page.blocks_of(node)) <= MAX_BLOCKS else None


def holds_note(page: Page, node: int) -> bool:
    blocks = page.blocks_of(node)
    if len(blocks) > MAX_BLOCKS:
        return True
    is_whole = bool(blocks) and page.blocks[blocks[0]].node >= node
    return is_whole and not MARK.fullmatch(page.text_of(node))
