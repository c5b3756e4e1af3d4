"""Teasers: links to other stories, with the words that lead or follow them."""

import numpy as np
from numpy.typing import NDArray

from caes_spiders.content.main_text.surroundings import Columns
from caes_spiders.content.writing.node_search import nearest
from caes_spiders.page import FURNITURE, Inside, Page
from caes_spiders.text.data import phrase_pattern
from caes_spiders.text.stems import holding, phrase_stems

# A teaser's lead, such as "Read also", is no longer than this.
LEAD_LENGTH = 45
# A block with more of its text in links than this is a link to a story, rather than a sentence with a link.
LINK_SHARE = 0.6
# A card has no more blocks than this, and its title stands no more elements below it.
CARD_BLOCKS, CARD_REACH = 6, 4
# With this much unlinked prose in the element of its headline, a page tells a story and is no list of them.
STORY_LENGTH = 300


def teaser_columns(page: Page) -> Columns:
    columns: Columns = {}
    for name, blocks in (("led link", led_links(page)), ("card after story", cards_after_story(page))):
        columns[name] = np.zeros(page.measures.count, dtype=bool)
        columns[name][list(blocks)] = True
    return columns


def led_links(page: Page) -> set[int]:
    """Return each lead such as "Read also", and the links or cards that it leads."""
    measures, pattern = page.measures, phrase_pattern("noise", "teasers")
    links = measures.share(Inside.LINK)
    is_link = links > LINK_SHARE
    may_lead = (links > 0) | np.append(is_link[1:], False)
    may_lead &= (measures.lengths * (1 - links) <= LEAD_LENGTH) & (measures.share(FURNITURE) < 0.5)
    opening = {index: measures.texts[index][:LEAD_LENGTH] for index in np.flatnonzero(may_lead).tolist()}
    teasers = set[int]()
    for index, written in holding(phrase_stems("noise", "teasers"), opening).items():
        text = written.lower().lstrip("►▶>»→[【 ")
        if index in teasers or not (lead := pattern.match(text)):
            continue
        rest = text[lead.end() :]
        if not rest.strip(" :："):
            teasers.update(range(index, end_of_led(page, index, is_link)))
        elif rest.lstrip()[0] in ":：|–—-»>】" or (rest[0] == " " and " " in lead[0] and is_link[index]):
            teasers.add(index)
    return teasers


def end_of_led(page: Page, lead: int, is_link: NDArray[np.bool_]) -> int:
    """Return the end of the links and cards that follow a lead. A card's own button leads none."""
    block, index = page.blocks[lead], lead + 1
    is_last = page.blocks_of(max(page.outline.parents[block.node], 0)).stop == index
    is_button = is_link[lead] or (is_last and not page.outline.flags[block.node] & Inside.HEADING)
    while not is_button and index < len(is_link) and is_link[index]:
        card = page.blocks_of(card_of(page, page.blocks[index].node))
        index = card.stop if card.start > lead else index + 1
    return index


def card_of(page: Page, title: int) -> int:
    """Return the largest small element that a title opens, or else the title."""
    card, first = title, page.blocks_of(title).start
    for _ in range(CARD_REACH):
        blocks = page.blocks_of(parent := max(page.outline.parents[card], 0))
        if len(blocks) > CARD_BLOCKS or blocks.start < first:
            break
        card = parent
    return card


def cards_after_story(page: Page) -> set[int]:
    """Return the cards with linked titles that follow the `article` element of a story."""
    measures = page.measures
    story = next(filter(None, (nearest(page, node, "article") for node in page.nodes("h1")[:1])), None)
    if story is None:
        return set()
    own = page.blocks_of(story)
    prose = measures.lengths * measures.share(Inside.PARAGRAPH) * (1 - measures.share(Inside.LINK))
    if prose[own.start : own.stop].sum() < STORY_LENGTH:
        return set()
    is_title = np.minimum(measures.share(Inside.LINK), measures.share(Inside.HEADING)) > LINK_SHARE
    titles = own.stop + np.flatnonzero(is_title[own.stop :])
    cards = [page.blocks_of(card_of(page, page.blocks[title].node)) for title in titles.tolist()]
    return {block for card in cards for block in card} if len(cards) > 1 else set()
