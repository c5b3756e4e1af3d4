"""Requests for consent and declarations of cookies, which are never the text."""

import numpy as np
from numpy.typing import NDArray

from caes_spiders.page import Page
from caes_spiders.text.data import load_data, markup_pattern, phrase_pattern
from caes_spiders.text.stems import Stems, holding

# A dialog that names cookies this often asks about them.
LEAST_MENTIONS = 2
STEMS = Stems(load_data("noise")["markup"]["consent_stems"])


def consent_blocks(page: Page) -> NDArray[np.bool_]:
    """Return, for each block, whether it is part of a request for consent or a declaration of cookies."""
    dialogs = [node for node, role in page.values_of("role").items() if "dialog" in role]
    nodes = [node for node in dialogs + page.nodes("dialog") if names_cookies(page, node)]
    for node, name in hinting_names(page):
        if markup_pattern("noise", "consent").search(name.lower()) or asks_for_consent(page, node):
            nodes.append(node)
    return page.measures.covering([node for node in nodes if is_box(page, node)]) > 0


def hinting_names(page: Page) -> list[tuple[int, str]]:
    """Return the nodes whose class or id has a stem such as "cookie", each with that name."""
    outline, ids = page.outline, page.values_of("id")
    by_class = [(node, outline.classes[node]) for node in page.class_names.holding(STEMS)]
    return [*by_class, *holding(STEMS, ids).items()]


def names_cookies(page: Page, node: int) -> bool:
    return page.text_of(node).lower().count("cookie") >= LEAST_MENTIONS


def asks_for_consent(page: Page, node: int) -> bool:
    """A recipe names cookies too, so it takes a button and other words of consent, and no main heading."""
    end = page.outline.ends[node]
    if not page.within("button", node, end) or page.within("h1", node, end) or not names_cookies(page, node):
        return False
    return len(set(phrase_pattern("problems", "consent").findall(page.text_of(node).lower()))) > 1


def is_box(page: Page, node: int) -> bool:
    """Consent tools also put their names on the whole page, and on links and words within its text."""
    outline, blocks = page.outline, page.blocks_of(node)
    if (
        not blocks
        or page.blocks[blocks.start].node < node
        or outline.tags[node] in ("html", "body", "article")
    ):
        return False
    own = [*page.nodes("main")[:1], *page.nodes("h1")]
    holds_page = bool(own) and all(node <= one < outline.ends[node] for one in own)
    return not holds_page or "dialog" in page.attribute(node, "role")
