"""Where a page's comment sections are, and what the markup calls the parts of a post."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from caes_spiders.page import Inside, Page
from caes_spiders.page.tags import TELLING_ATTRIBUTES
from caes_spiders.text.data import markup_pattern, phrase_pattern

NAMING = ("id", "itemprop", "data-testid", "data-role", "component", "slot", "rel")
RARE_NAMING = frozenset(NAMING) - TELLING_ATTRIBUTES
MAX_NAME_LENGTH = 200


@lru_cache(maxsize=8192)
def says(key: str, name: str) -> bool:
    """Tell whether a name or a URL fits one of the patterns in posts.toml."""
    return bool(name) and markup_pattern("posts", key).search(name[:MAX_NAME_LENGTH].lower()) is not None


def name_of(page: Page, node: int) -> str:
    """Return a node's classes, with the other attributes that name it."""
    if node not in page.outline.named and page.outline.attribute_names.isdisjoint(RARE_NAMING):
        return page.outline.classes[node]
    attributes = page.outline.attributes[node]
    others = [value for key in NAMING if (value := attributes.get(key))]
    return " ".join([page.outline.classes[node], *others]).strip() if others else page.outline.classes[node]


def comment_blocks(page: Page, headline: int) -> NDArray[np.bool_]:
    """Return, for each block, whether it is in a comment section: by its markup, or under such a heading."""
    outline, low, high = page.outline, page.measures.node_low, page.measures.node_high
    nodes = [
        node
        for node in np.flatnonzero((low > headline) & (high - low > 1)).tolist()
        if says("section", outline.classes[node])
        or (
            node in outline.named
            and says("section", page.attribute(node, "id") + page.attribute(node, "itemtype"))
        )
    ]
    is_comment = page.measures.covering([node for node in nodes if not outline.flags[node] & Inside.CODE]) > 0
    for heading in page.nodes("h2") + page.nodes("h3") + page.nodes("h4"):
        if low[heading] > headline and heads_comments(page, heading):
            is_comment[low[heading] : high[outline.parents[heading]]] = True
    return np.asarray(is_comment)


def heads_comments(page: Page, heading: int) -> bool:
    text = page.text_of(heading).lower().strip("0123456789(): ")
    return bool(phrase_pattern("posts", "comments").fullmatch(text))
