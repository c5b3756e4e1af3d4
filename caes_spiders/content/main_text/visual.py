"""The pagelet as a browser drew it (thesis, algorithm 2)."""

from caes_spiders.page import Page

# The thesis's k. Below a half, the largest of a few sections would pass for the whole content.
LEAST_COVER = 0.55


def visual_pagelet(page: Page, least_cover: float = LEAST_COVER) -> int:
    """Descend into the largest child while it covers more than k of its parent.

    The thesis also asks that it be at least the median, which the largest always is.
    """
    boxes, node = page.outline.boxes, 0
    while children := [child for child in page.children(node) if boxes[child].area and page.blocks_of(child)]:
        whole = max(boxes[node].area, sum(boxes[child].area for child in children))
        covers = {child: boxes[child].area / whole for child in children}
        largest = max(covers, key=covers.__getitem__)
        if covers[largest] <= least_cover:
            break
        if drops_h1(page, node, largest) or len(page.blocks_of(largest)) < 2:
            break
        node = largest
    return node


def drops_h1(page: Page, parent: int, child: int) -> bool:
    """Tell whether the step would leave an h1 behind, as into a long table under it."""
    ends, boxes = page.outline.ends, page.outline.boxes
    headings = [node for node in page.nodes("h1") if parent < node < ends[parent] and boxes[node].area]
    return bool(headings) and not any(child <= node < ends[child] for node in headings)
