"""What each tag and attribute means to the walk."""

import re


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
HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
INDEXED_ATTRIBUTES = TELLING_ATTRIBUTES | {"style", "hidden", "href"}

BLOCK, INLINE, STYLE, BREAK, OPAQUE, UNSEEN = range(6)
TAGS_BY_KIND = {
    INLINE: [*TAG_FLAGS, "span", "img"],
    BLOCK: BLOCK_TAGS,
    STYLE: STYLE_TAGS,
    BREAK: ["br"],
    OPAQUE: OPAQUE_TAGS,
    UNSEEN: UNSEEN_TAGS,
}
# The parser makes a new string for each element's tag. One shared string is quicker to hash and compare.
TAG_KINDS = {tag: (tag, kind, TAG_FLAGS.get(tag, 0)) for kind, tags in TAGS_BY_KIND.items() for tag in tags}
