"""The one walk over a tree, which turns it into an outline."""

from caes_spiders.kernel import compiled
from caes_spiders.page.boxes import BOX_ATTRIBUTE, read_box
from caes_spiders.page.limits import MAX_DEPTH, MAX_ELEMENTS
from caes_spiders.page.outline import Attributes, Block, Outline, folded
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

# The parser numbers tags, and a number is quicker to get than a name. Texts and comments have numbers too.
SAMPLE = parse(b"<body>text<!-- comment --><?instruction?>")
NOT_ELEMENTS = frozenset(raw.tag_id for raw in SAMPLE.traverse(include_text=True) if not raw.is_element_node)
KINDS_BY_NUMBER = {SAMPLE.parser.create_node(tag).tag_id: kind for tag, kind in TAG_KINDS.items()}
NO_ATTRIBUTES: Attributes = {}
PRE, CODE = Inside.PRE, Inside.CODE


class TooLargeError(Exception):
    """The tree has too many elements or levels."""


@compiled
def walk(root: RawElement) -> Outline:
    """Return the outline of a tree. This is the hottest loop in CaES, hence its one flat body."""
    outline = Outline(root)
    tags, classes, parents, depths = outline.tags, outline.classes, outline.parents, outline.depths
    ends, flags, starts, stops = outline.ends, outline.flags, outline.starts, outline.stops
    runs, run_nodes = outline.runs, outline.run_nodes
    outline.element_ids = element_ids = list[int]()
    outline.attributes = all_attributes = list[Attributes]()
    rendered = BOX_ATTRIBUTE in root.attributes
    opened: list[RawElement] = []
    holders = [0]  # the open block-level nodes
    openings: list[int] = []  # each block's first run
    block_nodes: list[int] = []
    node, count, depth, inside, gap = -1, 0, 0, 0, ""
    new_block, just_closed, seam = True, False, False

    raw: RawElement | None = root
    while True:
        # The text up to the next tag. Comments do not part it.
        text = ""
        while raw is not None and (number := raw.tag_id) in NOT_ELEMENTS:
            text += raw.text_content or ""
            raw = raw.next
        if text and text.isspace():
            gap = gap + text if inside & PRE else gap or " "
        elif text:
            if new_block:
                openings.append(len(runs))
                block_nodes.append(holders[-1])
                gap = "\n"
            elif seam and not gap and text[0].isalnum() and runs[-1][-1].isalnum():
                gap = " "
            runs.append(gap + text)
            run_nodes.append(node)
            gap = ""
            new_block = just_closed = seam = False

        # The end of the open element.
        if raw is None:
            ends[node], stops[node] = count, len(runs)
            if not node:
                break
            if holders[-1] == node:
                holders.pop()
                new_block = True
            just_closed = tags[node] != "wbr"
            raw, node, depth = opened.pop().next, parents[node], depth - 1
            inside = flags[node]
            continue

        # The start of an element.
        tag, kind, own_flags = KINDS_BY_NUMBER.get(number) or (raw.tag or "", INLINE, 0)
        if kind == UNSEEN:
            outline.unseen.append(raw)
            if not (tag == "script" and raw.attrs.sget("type").startswith("math/tex")):
                raw = raw.next
                continue
            kind = OPAQUE  # a formula, which has a place in the text
        if depth > MAX_DEPTH or count >= MAX_ELEMENTS:
            raise TooLargeError
        inside |= own_flags
        attributes = raw.attributes or NO_ATTRIBUTES
        for name in INDEXED_ATTRIBUTES.intersection(attributes):
            outline.values[name][count] = value = attributes[name] or ""
            if name != "href":
                outline.named.add(count)
            if name in ("style", "hidden") and depth > 1 and not rendered:
                inside |= style_flags(value) if name == "style" else Inside.HIDDEN
        if rendered:
            outline.boxes.append(box := read_box(attributes.get(BOX_ATTRIBUTE)))
            inside = inside & ~Inside.HIDDEN | box.hidden * Inside.HIDDEN | box.struck * Inside.STRUCK
        all_attributes.append(attributes)
        classes.append(attributes.get("class") or "")
        parents.append(node)
        opened.append(raw)
        element_ids.append(raw.mem_id)
        tags.append(tag)
        depths.append(depth)
        flags.append(inside)
        starts.append(len(runs))
        ends.append(0)
        stops.append(0)
        node, count, depth, raw = count, count + 1, depth + 1, raw.first_child
        if kind == BLOCK:
            holders.append(node)
            new_block = True
        elif kind == INLINE:
            seam = seam or (just_closed and not inside & CODE)
        elif kind == BREAK:
            new_block = new_block or (gap == "\n" and not inside & PRE)
            gap = "\n"
        elif kind == OPAQUE:
            gap, raw = gap or " ", None

    limits = [*openings[1:], len(runs)]
    texts = [folded("".join(runs[start:stop])) for start, stop in zip(openings, limits, strict=False)]
    outline.blocks = list(map(Block, texts, block_nodes, openings, limits))
    return outline


def style_flags(style: str) -> int:
    lowered = style.lower()
    may_hide = "none" in lowered or "hidden" in lowered
    hidden = may_hide and HIDING_STYLE.search(lowered) is not None
    return hidden * Inside.HIDDEN | ("line-through" in style) * Inside.STRUCK
