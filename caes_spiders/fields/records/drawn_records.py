"""Records as a browser drew them: equally sized boxes, in rows and then columns (thesis 4.3.2)."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from caes_spiders.fields.records.regions import Region, Span
from caes_spiders.page import Inside, Page

# Widths within this many pixels are equal. Heights vary with the text, so only odd ones are left out.
WIDTH_TOLERANCE, HEIGHT_RATIO = 4, 1.7
LEAST_SIDE, LEAST_BOXES = 40, 3


def box_regions(page: Page) -> Iterator[Region]:
    """Yield groups of boxes of one size, whatever their tags."""
    outline, boxes = page.outline, page.outline.boxes
    sized = [
        node for node, box in enumerate(boxes)
        if min(box.width, box.height) >= LEAST_SIDE and page.blocks_of(node)
        and not outline.flags[node] & Inside.HIDDEN
    ]  # fmt: skip
    groups: dict[int, list[int]] = defaultdict(list)
    width = 0
    for node in sorted(sized, key=lambda node: boxes[node].width):
        width = width if boxes[node].width - width <= WIDTH_TOLERANCE else boxes[node].width
        groups[width].append(node)
    for nodes in groups.values():
        wrappers = [node for node in sorted(nodes) if outline.stops[node] - outline.starts[node] > 1]
        if len(wrappers) < LEAST_BOXES:
            continue
        height = median(boxes[node].height for node in wrappers)
        spans: list[Span] = []
        for node in wrappers:
            if 1 / HEIGHT_RATIO <= boxes[node].height / height <= HEIGHT_RATIO and (
                not spans or node >= spans[-1][1]
            ):
                spans.append((node, outline.ends[node]))
        if len(spans) >= LEAST_BOXES:
            yield Region("boxes", spans, 1.0)


def drawn_share(page: Page, region: Region) -> float:
    """Return the part of the page's area that a region's records of the usual size cover."""
    boxes = page.outline.boxes
    areas = [boxes[first].area for first, _ in region.spans]
    usual = median(areas)
    return min(1.0, sum(min(area, usual) for area in areas) / (max(box.area for box in boxes[:2]) or 1))


def in_reading_order(page: Page, region: Region) -> Region:
    """Return the region with its records in rows, and each row from its left."""
    boxes, rows, top = page.outline.boxes, {}, None
    for span in sorted(region.spans, key=lambda span: boxes[span[0]].y):
        box = boxes[span[0]]
        top = box.y if top is None or box.y - top > box.height / 2 else top
        rows[span] = top, box.x * (-1 if page.attribute(0, "dir") == "rtl" else 1)
    return region._replace(spans=sorted(region.spans, key=rows.__getitem__))
