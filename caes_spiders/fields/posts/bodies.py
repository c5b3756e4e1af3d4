"""One post: the blocks of its body, and the byline beside them."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from caes_spiders.fields.posts.bylines import LIKELY, SURE, Byline, Bylines, stated_author
from caes_spiders.page import Inside, Page
from caes_spiders.text.data import phrase_pattern, phrases

# A byline stands within this many blocks of its body; within the body, among this many at either end.
BYLINE_REACH, INNER_BEFORE, INNER_AFTER = 30, 4, 2
# How much an element is like a post by how sure its author is: with no date, and with one.
LIKENESS = {False: (0.0, 0.1, 0.4, 0.7), True: (0.4, 0.8, 0.95, 1.0)}
# An element that holds the byline too serves only where the body has none of its own.
INNER_BYLINE_LIKENESS = 0.75
ACTIONS_LENGTH, STAMP_LENGTH = 40, 50


class Body(NamedTuple):
    node: int
    blocks: list[int]
    byline: Byline
    likeness: float = 1.0


def read_body(bylines: Bylines, is_open: NDArray[np.bool_], nodes: list[int], place: int) -> Body:
    """Return one of some nodes as a post, made of its open blocks."""
    page, node = bylines.page, nodes[place]
    own = page.blocks_of(node)
    own = range(own.start, min(own.stop, start_of(page, nodes, place + 1)))
    blocks = [block for block in own if is_open[block] and not is_action(page, block)]
    outer = bylines.among(around(page, nodes, place))
    if author := stated_author(page, node):
        outer = outer._replace(author=author, sureness=SURE)

    ends = dict.fromkeys([*own[:INNER_BEFORE], *own[-INNER_AFTER:]])
    ends_unquoted = [
        block for block in ends if not page.outline.flags[page.blocks[block].node] & Inside.QUOTE
    ]
    inner = bylines.among(ends_unquoted) if outer.sureness < LIKELY else Byline()
    is_inner = inner.sureness > outer.sureness and (
        inner.is_dated or outer.is_dated or inner.sureness >= LIKELY
    )
    heads = [
        block
        for block in ends_unquoted
        if is_stamp(bylines, block) or (is_inner and names(bylines, block, inner))
    ]
    if words := [block for block in blocks if block not in heads]:
        blocks = words

    named, stamp = inner if is_inner else outer, bylines.among(heads)
    dated = stamp if is_inner and stamp.published else outer if outer.published else stamp
    byline = Byline(named.author, named.sureness, dated.published, outer.is_dated or stamp.is_dated)
    likeness = LIKENESS[byline.is_dated][byline.sureness] * (INNER_BYLINE_LIKENESS if is_inner else 1)
    return Body(node, blocks, byline, likeness if words or (blocks and not is_inner) else 0)


def start_of(page: Page, nodes: list[int], place: int) -> int:
    return page.blocks_of(nodes[place]).start if place < len(nodes) else len(page.blocks)


def around(page: Page, nodes: list[int], place: int) -> list[int]:
    """Return the blocks that are one body's own surroundings: those before it, and then those after."""
    outline, node = page.outline, nodes[place]
    previous = nodes[place - 1] if place else -1
    following = nodes[place + 1] if place + 1 < len(nodes) else len(outline.tags)
    own, holder = page.blocks_of(node), node
    while previous < (parent := outline.parents[holder]) and outline.ends[parent] <= following:
        holder = parent
    blocks = page.blocks_of(holder)
    start, stop = blocks.start, min(blocks.stop, start_of(page, nodes, place + 1))
    if start == own.start and stop <= own.stop + 1 and (parent := outline.parents[holder]) >= 0:
        # The byline stands in a row of its own, or beside the body and its replies.
        start = max(page.blocks_of(parent).start, page.blocks_of(previous).stop if place else 0)
    before = range(max(start, own.start - BYLINE_REACH), own.start)
    return [*before, *range(own.stop, min(stop, own.stop + BYLINE_REACH))]


def names(bylines: Bylines, block: int, byline: Byline) -> bool:
    return byline.author == bylines.of(block).author or bylines.page.blocks[block].text.startswith(
        byline.author or ""
    )


def is_stamp(bylines: Bylines, block: int) -> bool:
    """Tell whether a block only says when its post was written or edited."""
    text = bylines.page.blocks[block].text
    if not any(map(str.isdigit, text[:STAMP_LENGTH])) or text.endswith((".", "?", "!")):
        return False
    is_edit = phrase_pattern("posts", "joined").match(text.lower())
    return bool(is_edit) or (len(text) < STAMP_LENGTH and bylines.of(block).is_dated and text.count(" ") < 7)


def is_action(page: Page, block: int) -> bool:
    text = page.blocks[block].text
    return len(text) < ACTIONS_LENGTH and action_words().issuperset(text.lower().split())


@cache
def action_words() -> frozenset[str]:
    return frozenset(word for phrase in phrases("posts", "actions") for word in phrase.split()) | {"|", "·"}
