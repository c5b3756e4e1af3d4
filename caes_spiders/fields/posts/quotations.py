"""What a post quotes from other posts."""

import re
from functools import cache

from caes_spiders.content.comments import says
from caes_spiders.fields.posts.bodies import Body
from caes_spiders.fields.posts.bylines import MAX_BYLINE_LENGTH
from caes_spiders.page import Page
from caes_spiders.text.data import phrase_pattern

# A quotation is of another post where one of its first blocks opens as some earlier text does.
OPENING_BLOCKS, LEAST_LENGTH, COMPARED_LENGTH = 4, 15, 40


@cache
def attribution() -> re.Pattern[str]:
    said, quoting = (phrase_pattern("posts", key).pattern for key in ("says", "quoting"))
    return re.compile(rf"\b(?:{said})\b ?(?::|$)|^(?:{quoting})")


def own_blocks(page: Page, body: Body, earlier: str) -> list[int]:
    """Return a post's blocks less quoted posts and previews of links, unless that leaves nothing."""
    outline, quoted = page.outline, set[int]()
    for node in range(body.node + 1, outline.ends[body.node]):
        if says("preview", outline.classes[node]):
            quoted.update(page.blocks_of(node))
        elif outline.tags[node] == "blockquote" or says("quote", outline.classes[node]):
            blocks = page.blocks_of(node)
            is_new = bool(blocks) and blocks[0] not in quoted and page.blocks[blocks[0]].node >= node
            # Some software sets the whole body in a blockquote.
            is_part = body.blocks[0] not in blocks or body.blocks[-1] not in blocks
            if is_new and is_part and quotes_post(page, blocks, earlier):
                quoted.update(blocks)
    return [block for block in body.blocks if block not in quoted] or body.blocks


def quotes_post(page: Page, blocks: range, earlier: str) -> bool:
    texts = [page.blocks[block].text for block in blocks[:OPENING_BLOCKS]]
    if any(len(text) < MAX_BYLINE_LENGTH and attribution().search(text.lower()) for text in texts[:2]):
        return True
    return any(len(text) > LEAST_LENGTH and text[:COMPARED_LENGTH] in earlier for text in texts)
