"""The pictures that belong among some blocks, and their captions."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from caes_spiders.content.writing.node_search import nearest
from caes_spiders.page import FURNITURE, Inside, Page
from caes_spiders.page.images import image_url
from caes_spiders.text.data import markup_pattern

CAPTIONED = markup_pattern("markup_words", "caption")
CAPTION_WORDS = ("caption", "figure", "thumb")
PICTURE_FILE = markup_pattern("markup_words", "picture_file")
NOT_IN_TEXT = FURNITURE | Inside.ASIDE | Inside.HIDDEN | Inside.CODE
# A caption and its credit have no more blocks than this, and stand no more elements above their picture.
CAPTION_BLOCKS, CAPTION_REACH = 3, 6
# A picture may stand this many blocks from the text, as behind a byline or a row of buttons.
TEXT_REACH = 3
MAX_PICTURES = 200
# The classes of so many nodes of a figure are read.
CAPTION_NODES = 30


class Picture(NamedTuple):
    node: int
    url: str
    caption: range
    """Blocks."""


def find_pictures(page: Page, blocks: Sequence[int]) -> list[Picture]:
    """Return the pictures that stand among these blocks, in the element that holds them all."""
    if not blocks or not page.nodes("img"):
        return []
    outline, kept = page.outline, set(blocks)
    holder = page.common_ancestor(page.blocks[blocks[0]].node, page.blocks[blocks[-1]].node)
    nodes = np.array(page.within("img", holder, outline.ends[holder]), dtype=np.intp)
    places = page.measures.node_low[nodes]
    is_near = np.searchsorted(blocks, places + 1 + TEXT_REACH) > np.searchsorted(blocks, places - TEXT_REACH)
    pictures: dict[str, Picture] = {}
    for node in nodes[is_near].tolist():
        if outline.flags[node] & NOT_IN_TEXT & ~outline.flags[holder] or len(pictures) == MAX_PICTURES:
            continue
        figure = figure_of(page, node)
        if (
            is_among(page, figure, kept)
            and not leads_away(page, node, kept)
            and (url := picture_url(page, node))
        ):
            pictures.setdefault(url, Picture(node, url, page.blocks_of(figure)))
    return list(pictures.values())


def picture_url(page: Page, node: int) -> str | None:
    """A drawing is mostly an icon, but not where it has a figure or a paragraph to itself."""
    outline, source = page.outline, page.attribute(node, "src")
    flags, is_alone = outline.flags[node], not page.blocks_of(outline.parents[node])
    is_set_apart = flags & Inside.FIGURE or (
        is_alone and flags & Inside.PARAGRAPH and not flags & Inside.LINK
    )
    if source.endswith(".svg") and is_set_apart:
        return page.absolute(source)
    return image_url(page, node)


def figure_of(page: Page, picture: int) -> int:
    """Return the element that holds a picture with its caption, or else the picture."""
    outline, figure = page.outline, picture
    for node in islice(page.ancestors(picture), CAPTION_REACH):
        blocks = page.blocks_of(node)
        if len(blocks) > CAPTION_BLOCKS:
            break
        is_figure = outline.tags[node] == "figure" or page.within("figcaption", node, outline.ends[node])
        if is_figure or (figure == picture and blocks and is_captioned(page, node)):
            figure = node
    return figure


def is_captioned(page: Page, node: int) -> bool:
    names = " ".join(page.outline.classes[node : min(page.outline.ends[node], node + CAPTION_NODES)]).lower()
    return any(word in names for word in CAPTION_WORDS) and CAPTIONED.search(names) is not None


def is_among(page: Page, figure: int, kept: set[int]) -> bool:
    """Tell whether the nearest element that has other text has some of the kept text near the figure."""
    own = page.blocks_of(figure)
    low, high = int(page.measures.node_low[figure]), int(page.measures.node_high[figure])
    for node in page.ancestors(figure):
        if len(blocks := page.blocks_of(node)) > len(own):
            near = range(max(blocks.start, low - TEXT_REACH), min(blocks.stop, high + TEXT_REACH))
            return not kept.isdisjoint(near)
    return True


def leads_away(page: Page, picture: int, kept: set[int]) -> bool:
    """Tell whether a picture is a banner or a teaser: a link to another page, with none of the text."""
    link = nearest(page, picture, "a") if page.outline.flags[picture] & Inside.LINK else None
    if (
        link is None
        or page.outline.flags[picture] & Inside.FIGURE
        or not kept.isdisjoint(page.blocks_of(link))
    ):
        return False
    url = page.attribute(link, "href")
    return bool(url) and not url.startswith("#") and not PICTURE_FILE.search(url)
