"""The one walk over a tree, which turns it into flat lists of nodes, text runs and blocks."""

import re
from dataclasses import dataclass, field

from lxml import etree

from caes_spiders.page.boxes import BOX_ATTRIBUTE, Box, read_box
from caes_spiders.page.tree import RawElement


class Inside:
    """Bits for what a node is, or stands inside. Plain integers, as enum flags are slow."""

    LINK, HIDDEN, STRUCK, EMPHASIS, HEADING, H1, NAV, HEADER, FOOTER, ASIDE = (1 << n for n in range(10))
    MAIN, ARTICLE, FORM, CONTROL, LIST, TABLE, PRE, CODE, FIGURE, QUOTE = (1 << n for n in range(10, 20))
    NOSCRIPT, PARAGRAPH = (1 << n for n in range(20, 22))
    COUNT = 22


# What a site puts around every page, whatever the page is about.
FURNITURE = Inside.NAV | Inside.FOOTER

TAG_FLAGS = {
    **dict.fromkeys(("b", "strong", "i", "em"), Inside.EMPHASIS),
    **dict.fromkeys(("h2", "h3", "h4", "h5", "h6"), Inside.HEADING),
    **dict.fromkeys(("s", "del", "strike"), Inside.STRUCK),
    **dict.fromkeys(("button", "label", "legend"), Inside.CONTROL),
    **dict.fromkeys(("ul", "ol", "dl"), Inside.LIST),
    "a": Inside.LINK, "h1": Inside.HEADING | Inside.H1, "nav": Inside.NAV, "header": Inside.HEADER,
    "footer": Inside.FOOTER, "aside": Inside.ASIDE, "main": Inside.MAIN, "article": Inside.ARTICLE,
    "form": Inside.FORM, "table": Inside.TABLE, "pre": Inside.PRE | Inside.CODE, "code": Inside.CODE,
    "figure": Inside.FIGURE, "blockquote": Inside.QUOTE, "noscript": Inside.NOSCRIPT, "p": Inside.PARAGRAPH,
}  # fmt: skip
BLOCK_TAGS = frozenset({
    "address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd", "details",
    "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4",
    "h5", "h6", "head", "header", "hgroup", "hr", "html", "legend", "li", "main", "menu", "nav", "noscript",
    "ol", "p", "pre", "section", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul",
})  # fmt: skip
# These get no node.
UNSEEN_TAGS = frozenset({"script", "style", "meta", "link", "title", "base", "template", "noframes"})
# These get a node, but what they hold is not the page's text.
OPAQUE_TAGS = frozenset({
    "svg", "select", "textarea", "iframe", "video", "audio", "canvas", "datalist", "annotation", "rt", "rp",
})  # fmt: skip
# Editors split words across these; any other two neighbouring elements hold separate words.
STYLE_TAGS = frozenset({"b", "strong", "i", "em", "u", "font", "sub", "wbr", "mark"})
# Beside its classes, these say what an element is: by their values, or by being there.
NAMING_ATTRIBUTES = frozenset({"id", "role", "itemprop", "itemtype", "data-testid", "aria-label", "rel"})
TELLING_ATTRIBUTES = NAMING_ATTRIBUTES | {
    "aria-hidden",
    "aria-modal",
    "aria-expanded",
    "data-nosnippet",
    "onclick",
}
HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
WATCHED_ATTRIBUTES = TELLING_ATTRIBUTES | {"style", "hidden"}

BLOCK, INLINE, STYLE, BREAK, OPAQUE, UNSEEN = range(6)
TAGS_BY_KIND = {
    INLINE: [*TAG_FLAGS, "span", "img"],
    BLOCK: BLOCK_TAGS,
    STYLE: STYLE_TAGS,
    BREAK: ["br"],
    OPAQUE: OPAQUE_TAGS,
    UNSEEN: UNSEEN_TAGS,
}
# lxml makes a new string for each element's tag. One shared string is quicker to hash and compare.
TAG_KINDS = {tag: (tag, kind, TAG_FLAGS.get(tag, 0)) for kind, tags in TAGS_BY_KIND.items() for tag in tags}


@dataclass(slots=True)
class Block:
    """Text between two block-level tags: `runs[start:stop]`, directly inside the block-level `node`."""

    text: str
    node: int
    start: int
    stop: int


@dataclass(slots=True)
class Outline:
    """A tree as parallel lists. A node is an index, in document order; the root is 0."""

    elements: list[RawElement] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    classes: list[str] = field(default_factory=list)
    named: set[int] = field(default_factory=set)
    """The nodes that have one of the `WATCHED_ATTRIBUTES`."""
    parents: list[int] = field(default_factory=list)
    """The root's is -1."""
    depths: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    """A node's subtree is `range(node, ends[node])`."""
    flags: list[int] = field(default_factory=list)
    """`Inside` bits, the node's own and its ancestors'."""
    starts: list[int] = field(default_factory=list)
    stops: list[int] = field(default_factory=list)
    """A node's text is `runs[starts[node]:stops[node]]`."""
    runs: list[str] = field(default_factory=list)
    """Text nodes that are not blank, led by white space wherever a reader sees a gap."""
    run_nodes: list[int] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    """One for each node of a rendered page; otherwise empty."""


def walk(root: RawElement) -> Outline:
    """Return the outline of a tree. This is the hottest loop in CaES, hence its one flat body."""
    outline = Outline()
    elements, tags, classes, parents = outline.elements, outline.tags, outline.classes, outline.parents
    depths, ends, flags, starts = outline.depths, outline.ends, outline.flags, outline.starts
    stops, runs, run_nodes = outline.stops, outline.runs, outline.run_nodes
    rendered = root.get(BOX_ATTRIBUTE) is not None
    holders = [0]  # the open block-level nodes
    openings: list[int] = []  # each block's first run
    block_nodes: list[int] = []
    node, count, depth, inside, gap = -1, 0, 0, 0, ""
    new_block, just_closed, seam = True, False, False

    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        if event == "start":
            tag: str = element.tag  # type: ignore[assignment]  # comments were dropped by the parser
            tag, kind, own_flags = TAG_KINDS.get(tag) or (tag, INLINE, 0)
            if kind == UNSEEN:
                walker.skip_subtree()
                continue
            inside |= own_flags
            if names := element.keys():
                classes.append(element.get("class", "") if "class" in names else "")
                if not WATCHED_ATTRIBUTES.isdisjoint(names):
                    outline.named.add(count)
                    if depth > 1 and not rendered and ("style" in names or "hidden" in names):
                        inside |= style_flags(element)
            else:
                classes.append("")
            if rendered:
                outline.boxes.append(box := read_box(element))
                inside = inside & ~Inside.HIDDEN | box.hidden * Inside.HIDDEN | box.struck * Inside.STRUCK
            parents.append(node)
            elements.append(element)
            tags.append(tag)
            depths.append(depth)
            flags.append(inside)
            starts.append(len(runs))
            ends.append(0)
            stops.append(0)
            node, count, depth = count, count + 1, depth + 1
            if kind == BLOCK:
                holders.append(node)
                new_block = True
            elif kind == INLINE:
                seam = seam or (just_closed and not inside & Inside.CODE)
            elif kind == BREAK:
                new_block = new_block or (gap == "\n" and not inside & Inside.PRE)
                gap = "\n"
            elif kind == OPAQUE:
                walker.skip_subtree()
                gap = gap or " "
                continue
            text = element.text
        else:
            if element is elements[node]:
                ends[node], stops[node] = count, len(runs)
                if holders[-1] == node:
                    holders.pop()
                    new_block = True
                just_closed = tags[node] != "wbr"
                node, depth = parents[node], depth - 1
                inside = flags[node]
            text = element.tail
        if not text:
            continue
        if text.isspace():
            gap = gap + text if inside & Inside.PRE else gap or " "
            continue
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

    limits = [*openings[1:], len(runs)]
    texts = [folded("".join(runs[start:stop])) for start, stop in zip(openings, limits, strict=False)]
    outline.blocks = list(map(Block, texts, block_nodes, openings, limits))
    return outline


def folded(text: str) -> str:
    """Return a text with its white space folded. Most texts need no more than stripping."""
    text = text.strip()
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


def style_flags(element: RawElement) -> int:
    style = element.get("style", "")
    hidden = element.get("hidden") is not None or HIDING_STYLE.search(style) is not None
    return hidden * Inside.HIDDEN | ("line-through" in style) * Inside.STRUCK
