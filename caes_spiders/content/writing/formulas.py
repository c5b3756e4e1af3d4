"""Formulas as LaTeX, from KaTeX, MathJax, MathML, pictures of formulas, or the source that a script draws."""

import re
from html import escape
from typing import NamedTuple

from caes_spiders.content.writing.node_search import outermost, with_class
from caes_spiders.page import Element, Inside, Page
from caes_spiders.schema.plain import plain_value
from caes_spiders.text.data import load_data

# LaTeX in running text, between the marks that MathJax and KaTeX look for. Single dollars must hug a command
# or a power, so that prices stay prices.
DELIMITED = re.compile(
    r"\\\((?P<inline>.{1,2000}?)\\\)|\\\[(?P<display>.{1,2000}?)\\\]|\$\$(?P<double>[^$]{1,2000})\$\$"
    r"|\$(?=[^$]{0,200}(?:\\[a-zA-Z]{2}|[_^]\{))(?P<single>[^\s$][^$]{0,500})(?<!\s)\$(?!\d)"
)
WHOLE = re.compile(r"\s*(?:\\[(\[]|\$\$?)(.*?)(?:\\[)\]]|\$\$?)\s*", re.DOTALL)
STYLE_WRAPPER = re.compile(r"\{\\(?:display|text)style (.*)\}", re.DOTALL)
# What Markdown would read as a tag or a link. A space after it changes nothing in LaTeX.
MARKUP_OPENING = re.compile(r"<(?=\S)|\](?=[(\[:])")
SOURCE_ATTRIBUTES = ("data-latex", "data-tex", "alttext")
# MathML with more elements than this is left as its text.
MAX_ELEMENTS = 400


class Formula(NamedTuple):
    latex: str
    """Empty for a drawing whose source stands beside it."""
    is_display: bool

    def __str__(self) -> str:
        mark = "$$" if self.is_display else "$"
        return f"{mark}{self.latex}{mark}" if self.latex else ""

    @property
    def markdown(self) -> str:
        return MARKUP_OPENING.sub(r"\g<0> ", plain_value(str(self))).replace("`", "'")


def find_formulas(page: Page) -> dict[int, Formula]:
    """Return each formula by the node that holds all of its forms."""
    names, tags = load_data("writing")["formulas"], page.outline.tags
    drawn = with_class(page, names["drawn"])
    nodes = [*drawn, *page.nodes("math"), *page.nodes("mjx-container"), *page.nodes("script")]
    nodes += [node for node in with_class(page, names["pictures"]) if tags[node] == "img"]
    written = [node for node in with_class(page, names["written"]) if WHOLE.fullmatch(page.text_of(node))]
    formulas, following = {}, (-1, False)
    for node in reversed(outermost(page, nodes + written)):
        if page.outline.flags[node] & Inside.CODE:
            continue
        # MathJax 2 puts a preview and a drawing before the script that holds the source.
        is_drawing = page.outline.classes[node].startswith(("MathJax", "MJX", "mjx-"))
        has_source = is_drawing and following == (page.outline.ends[node], True)
        if formula := Formula("", False) if has_source else read_formula(page, node):
            formulas[node] = formula
        following = (node, has_source or tags[node] == "script")
    return formulas


def read_formula(page: Page, node: int) -> Formula | None:
    element = page.element(node)
    maths = element.select("math")[:1]
    latex = " ".join((stated_latex(element, maths) or (from_mathml(maths[0]) if maths else "")).split())
    if wrapped := STYLE_WRAPPER.fullmatch(latex):
        latex = wrapped[1].strip()
    marks = " ".join(one.get(key) for one in (element, *maths) for key in ("class", "type")).lower()
    is_display = "display" in marks or any(
        one.get("display") in ("block", "true") for one in (element, *maths)
    )
    is_display = is_display or page.text_of(node).startswith(("\\[", "$$"))
    return Formula(latex, is_display) if latex else None


def stated_latex(element: Element, maths: list[Element]) -> str:
    if element.tag == "script":
        return re.sub(r"%?\s*<!\[CDATA\[|%?\]\]>", "", element.text)
    if element.tag == "img":
        source = element.get("alt")
        return whole[1] if (whole := WHOLE.fullmatch(source)) else source
    sources = [one.text for one in element.select("annotation") if "tex" in one.get("encoding").lower()]
    sources += [one.get(key) for one in (element, *maths) for key in SOURCE_ATTRIBUTES]
    if not maths:
        sources += [one.get("alt") for one in element.select("img")]
        sources += [whole[1]] if (whole := WHOLE.fullmatch(element.text)) else []
    return next(filter(None, sources), "")


def from_mathml(math: Element) -> str:
    """Return MathML as LaTeX, or nothing where it is malformed."""
    # Few pages need it, and it takes as long to load as a page does to read.
    from mathml_to_latex.converter import MathMLToLaTeX
    from mathml_to_latex.el_to_tex.protocols import InvalidNumberOfChildrenError

    if len(math.select("*")) > MAX_ELEMENTS:
        return ""
    try:
        return str(MathMLToLaTeX().convert(as_xml(math)))
    except (InvalidNumberOfChildrenError, RecursionError):
        return ""


def as_xml(part: Element | str) -> str:
    if isinstance(part, str):
        return escape("".join(filter(str.isprintable, part)))
    if part.tag.startswith("annotation"):
        return ""
    tag = part.tag if part.tag.isascii() and part.tag.isalpha() else "mrow"
    attributes = "".join(
        f' {key}="{as_xml(value)}"'
        for key, value in part.attributes.items()
        if re.fullmatch("(?!xml)[a-z]+", key)
    )
    return f"<{tag}{attributes}>{''.join(map(as_xml, part.contents))}</{tag}>"
