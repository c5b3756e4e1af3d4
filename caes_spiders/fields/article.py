"""An article: its own words, its authors, and when it was last changed."""

import re
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from caes_spiders.classify.view import Reading, View
from caes_spiders.content.comments import comment_blocks
from caes_spiders.content.main_text.block_features import TEASER_LENGTH
from caes_spiders.content.writing.node_search import nearest
from caes_spiders.content.writing.plain_text import as_text
from caes_spiders.fields.metadata.byline import MAX_BYLINE_LENGTH, byline_blocks
from caes_spiders.fields.metadata.days import find_modified
from caes_spiders.page import Inside, Page
from caes_spiders.page.numbering import as_array
from caes_spiders.page.tokens import look_of
from caes_spiders.schema.result import Article, Post
from caes_spiders.text.data import markup_pattern, phrase_pattern
from caes_spiders.text.dates import find_date
from caes_spiders.text.letters import letters_of

Mask: TypeAlias = NDArray[np.bool_]

SENTENCE_END = re.compile(r"[^.][.。।][\"'”“’»」)]?$")
BESIDE_TAGS = frozenset({"aside", "nav", "footer", "form", "button", "figcaption"})
# An element with more of the content than this holds the article, whatever it is called.
MOST_OF_CONTENT = 0.4
# A block with more of its text in links than this leads to another story.
LINK_SHARE = 0.8
# A line with a date is no longer than this, or else it is a sentence.
STAMP_LENGTH = 60
# The model is sure of a block with the first score. One unlike most of the body needs the second.
SURE_SCORE, UNUSUAL_SCORE = 0.9, 0.7
# A lead stands within this many blocks of the headline, and opens with so many letters of the description.
LEAD_REACH, LEAD_LETTERS = 10, 40


def find_article(view: View, comments: Sequence[Post]) -> Article | None:
    if not view.categories.is_article or not view.content.kept:
        return None
    byline = byline_blocks(view.page, view.content, view.headline)
    if not (body := as_text(view.content.notation, body_blocks(view, byline, bool(comments)))):
        return None
    modified = find_modified(view.page, byline, view.language)
    return Article(body=body, authors=list(view.authors), modified=modified)


def body_of(reading: Reading) -> list[int]:
    return body_blocks(reading, byline_blocks(reading.page, reading.content, reading.headline), True)


def body_blocks(view: Reading, byline: list[int], has_comments: bool) -> list[int]:
    """Return the content less its headline, byline, captions, teasers and comments."""
    page = view.page
    is_body = np.zeros(len(page.blocks), dtype=bool)
    is_body[view.content.kept] = True
    if has_comments:
        is_body &= ~comment_blocks(page, view.headline.block)
    is_body &= under_headline(view) & ~teaser_blocks(page)
    is_body &= usual_blocks(page, is_body) | ~(boxed_blocks(page, is_body) | doubtful_blocks(view, is_body))
    is_body[lead_blocks(view)] = True
    is_body[[index for index in byline if is_body[index] and is_byline(view, index)]] = False
    return [index for index in np.flatnonzero(is_body).tolist() if not is_label(view, index)]


def under_headline(view: Reading) -> Mask:
    """Return the blocks that are not the headline, a kicker above it, or a further story below."""
    page, is_under = view.page, np.ones(len(view.page.blocks), dtype=bool)
    if view.headline.node is None:
        return is_under
    own = page.blocks_of(view.headline.node)
    is_under[: own.start] = view.content.scores[: own.start] > SURE_SCORE
    is_under[own.start : own.stop] = False
    look = look_of(page.outline.classes[view.headline.node])
    for node in page.within("h1", view.headline.node + 1, len(page.outline.tags)):
        is_alike = look and look == look_of(page.outline.classes[node])
        if is_alike and (article := nearest(page, node, "article")) and article > view.headline.node:
            is_under[page.measures.node_low[article] :] = False
    return is_under


def boxed_blocks(page: Page, is_body: Mask) -> Mask:
    """Return the blocks of the figures, boxes and forms that stand within the content."""
    outline, measures = page.outline, page.measures
    lengths = measures.node_sums(measures.lengths * is_body)
    parts = np.flatnonzero((lengths > 0) & (lengths < MOST_OF_CONTENT * lengths[0])).tolist()
    classes = {outline.classes[node] for node in parts}
    named = {name for name in classes if markup_pattern("noise", "beside_body").search(name.lower())}
    boxes = [node for node in parts if outline.classes[node] in named or outline.tags[node] in BESIDE_TAGS]
    is_boxed = measures.covering([node for node in boxes if holds_whole_blocks(page, node)]) > 0
    is_caption = measures.share(Inside.FIGURE) > measures.share(Inside.TABLE | Inside.CODE | Inside.QUOTE)
    return np.asarray(is_boxed | is_caption)


def usual_blocks(page: Page, is_body: Mask) -> Mask:
    """Return the blocks that have the markup of most of the body."""
    depths = as_array(page.outline.depths).take(page.measures.nodes)
    looks = np.unique(page.block_looks * (depths.max() + 1) + depths, return_inverse=True)[1]
    lengths = page.measures.lengths * is_body
    return np.asarray(np.bincount(looks, lengths).take(looks) > MOST_OF_CONTENT * lengths.sum())


def holds_whole_blocks(page: Page, node: int) -> bool:
    blocks, outline = page.blocks_of(node), page.outline
    return (
        page.blocks[blocks[0]].start == outline.starts[node]
        and page.blocks[blocks[-1]].stop == outline.stops[node]
    )


def teaser_blocks(page: Page) -> Mask:
    share = page.measures.share
    is_own = share(Inside.HEADING | Inside.TABLE | Inside.CODE) > 0
    is_teaser = (share(Inside.LINK) > LINK_SHARE) & (page.measures.lengths > TEASER_LENGTH) & ~is_own
    # A headline has no full stop, so a linked paragraph that ends in one is a sentence of the story.
    for index in np.flatnonzero(is_teaser & (share(Inside.PARAGRAPH) > 0)).tolist():
        is_teaser[index] = not SENTENCE_END.search(page.blocks[index].text[-4:])
    return np.asarray(is_teaser)


def doubtful_blocks(view: Reading, is_body: Mask) -> Mask:
    """Return the notices and offers that interrupt or trail an article, which the model barely kept."""
    scores, share = view.content.scores, view.page.measures.share
    sure = np.flatnonzero(is_body & (scores > SURE_SCORE))
    if not len(sure):
        return np.zeros(len(scores), dtype=bool)
    is_doubtful = (scores < UNUSUAL_SCORE) & (share(Inside.CODE | Inside.TABLE) == 0)
    is_doubtful[: sure[-1]] &= share(Inside.HEADING | Inside.LIST | Inside.QUOTE)[: sure[-1]] == 0
    is_doubtful[: sure[0]] = False
    is_doubtful[[block for node in view.content.notation.formulas for block in view.page.blocks_of(node)]] = (
        False
    )
    return np.asarray(is_doubtful)


def lead_blocks(view: Reading) -> list[int]:
    """Return the summary under the headline, which is known by repeating the page's description."""
    meta, first = view.page.declared.meta, view.headline.block + 1
    opening = letters_of(meta.get("og:description") or meta.get("description", ""))[:LEAD_LETTERS]
    if len(opening) < LEAD_LETTERS:
        return []
    near = enumerate(view.page.blocks[first : first + LEAD_REACH], first)
    leads = [index for index, block in near if letters_of(block.text[: 2 * LEAD_LETTERS]).startswith(opening)]
    return ([index for index in leads if index in view.content.kept] or leads)[:1]


def is_byline(view: Reading, index: int) -> bool:
    text = view.page.blocks[index].text
    if text.endswith((".", "?", "!", ":")) and len(text) > STAMP_LENGTH:
        return False
    is_stamp = len(text) <= STAMP_LENGTH and find_date(text, view.language) is not None
    return is_stamp or any(author in text for author in view.authors)


def is_label(view: Reading, index: int) -> bool:
    """Tell whether a block repeats the title, or is a credit, or marks an advertisement."""
    text = view.page.blocks[index].text
    if len(text) > MAX_BYLINE_LENGTH:
        return False
    lead = phrase_pattern("noise", "not_body").match(text.lower())
    return text == view.title or (
        lead is not None and not (lead[0][-1].isalpha() and text[lead.end() :][:1].isalpha())
    )
