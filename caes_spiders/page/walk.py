"""The one walk over a tree, which turns it into an outline."""

from caes_spiders.kernel import compiled
from caes_spiders.kernel.cursor import Cursor
from caes_spiders.kernel.typed import Flag, Index, shared
from caes_spiders.page.boxes import BOX_ATTRIBUTE, read_box
from caes_spiders.page.limits import MAX_DEPTH, MAX_ELEMENTS
from caes_spiders.page.outline import Block, Outline
from caes_spiders.page.tags import (
    BLOCK,
    BREAK,
    HIDING_STYLE,
    INDEXED_ATTRIBUTES,
    INLINE,
    OPAQUE,
    TAG_KINDS,
    UNSEEN,
    Inside,
)
from caes_spiders.page.tree import RawElement, parse

# The parser numbers tags, and a number is quicker to get than a name.
SAMPLE = parse(b"").parser
KINDS_BY_NUMBER = {SAMPLE.create_node(tag).tag_id: kind for tag, kind in TAG_KINDS.items()}


@compiled
def walk(root: RawElement) -> Outline | None:
    """Return the outline of a tree, unless it has too many elements or levels.

    This is the hottest loop in CaES, hence its one flat body and its types.
    """
    outline, cursor = Outline(root), Cursor(root, INDEXED_ATTRIBUTES)
    tags: list[str] = outline.tags
    classes: list[str] = outline.classes
    parents: list[int] = outline.parents
    depths: list[int] = outline.depths
    ends: list[int] = outline.ends
    flags: list[int] = outline.flags
    starts: list[int] = outline.starts
    stops: list[int] = outline.stops
    runs: list[str] = outline.runs
    run_nodes: list[int] = outline.run_nodes
    values: dict[str, dict[int, str]] = outline.values
    named: set[int] = outline.named
    kinds: dict[int, tuple[str, int, int]] = KINDS_BY_NUMBER
    styles: dict[str, int] = {}
    holders = [0]  # the open block-level nodes
    openings: list[int] = []  # each block's first run
    block_nodes: list[int] = []
    rendered: Flag = BOX_ATTRIBUTE in root.attributes
    most_depth: Index = MAX_DEPTH
    most_elements: Index = MAX_ELEMENTS
    in_pre: Index = Inside.PRE
    in_code: Index = Inside.CODE
    node: Index = -1
    count: Index = 0
    depth: Index = 0
    inside: Index = 0
    own_flags: Index
    gap: str = ""
    new_block: Flag = True
    just_closed: Flag = False
    seam: Flag = False
    block, inline, line_break, opaque, unseen = BLOCK, INLINE, BREAK, OPAQUE, UNSEEN

    while True:
        text = cursor.read_text()
        if text and text.isspace():
            gap = gap + text if inside & in_pre else gap or " "
        elif text:
            if new_block:
                openings.append(shared(len(runs)))
                block_nodes.append(holders[-1])
                gap = "\n"
            elif seam and not gap and text[0].isalnum() and runs[-1][-1].isalnum():
                gap = " "
            runs.append(gap + text)
            run_nodes.append(shared(node))
            gap = ""
            new_block = just_closed = seam = False

        # The end of the open element.
        number = cursor.tag_number()
        if number < 0:
            ends[node], stops[node] = shared(count), shared(len(runs))
            if not node:
                break
            if holders[-1] == shared(node):
                holders.pop()
                new_block = True
            just_closed = tags[node] != "wbr"
            cursor.leave()
            node, depth = parents[node], depth - 1
            inside = flags[node]
            continue

        # The start of an element.
        tag, kind, own_flags = kinds.get(shared(number)) or (cursor.tag(), inline, 0)
        if kind == unseen:
            outline.unseen.append(element := cursor.element())
            if not (tag == "script" and (element.attributes.get("type") or "").startswith("math/tex")):
                cursor.skip()
                continue
            kind = opaque  # a formula, which has a place in the text
        if depth > most_depth or count >= most_elements:
            return None
        inside |= own_flags
        if rendered:
            outline.boxes.append(box := read_box(cursor.element().attributes.get(BOX_ATTRIBUTE)))
            inside = inside & ~Inside.HIDDEN | box.hidden * Inside.HIDDEN | box.struck * Inside.STRUCK
        cursor.enter(kind == opaque)
        for name, value in cursor.indexed:
            values[name][shared(count)] = value
            if name != "href":
                named.add(shared(count))
                if name in ("style", "hidden") and depth > 1 and not rendered:
                    if name == "style" and value not in styles:
                        styles[value] = style_flags(value)
                    inside |= styles[value] if name == "style" else Inside.HIDDEN
        classes.append(cursor.classes)
        parents.append(shared(node))
        tags.append(tag)
        depths.append(shared(depth))
        flags.append(shared(inside))
        starts.append(shared(len(runs)))
        ends.append(0)
        stops.append(0)
        node, count, depth = count, count + 1, depth + 1
        if kind == block:
            holders.append(shared(node))
            new_block = True
        elif kind == inline:
            seam = seam or (just_closed and not inside & in_code)
        elif kind == line_break:
            new_block = new_block or (gap == "\n" and not inside & in_pre)
            gap = "\n"
        elif kind == opaque:
            gap = gap or " "

    outline.element_ids, outline.attributes = cursor.entered()
    outline.attribute_names = cursor.attribute_names
    outline.blocks = blocks_of(runs, block_nodes, openings)
    return outline


def blocks_of(runs: list[str], nodes: list[int], openings: list[int]) -> list[Block]:
    blocks, blank = [], object.__new__
    for node, start, stop in zip(nodes, openings, [*openings[1:], len(runs)], strict=False):
        text: str = (runs[start] if stop == start + 1 else "".join(runs[start:stop])).strip()
        blocks.append(block := blank(Block))  # its `__init__` would run in Python
        # This is `folded`, without a call for each block.
        block.text = text if "  " not in text and text.isprintable() else " ".join(text.split())
        block.node, block.start, block.stop = node, start, stop
    return blocks


def style_flags(style: str) -> int:
    lowered = style.lower()
    may_hide = "none" in lowered or "hidden" in lowered
    hidden = may_hide and HIDING_STYLE.search(lowered) is not None
    return hidden * Inside.HIDDEN | ("line-through" in style) * Inside.STRUCK
