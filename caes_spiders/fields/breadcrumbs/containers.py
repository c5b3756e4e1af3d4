"""The elements that may hold a trail: by their names, their separators, or a first link home."""

import re
from collections.abc import Iterator

from caes_spiders.fields.breadcrumbs.crumbs import ARROWS, WORDS
from caes_spiders.page import Inside, Page
from caes_spiders.text.data import load_data
from caes_spiders.text.stems import Stems, holding
from caes_spiders.text.wording import plain_form

NAMES = load_data("breadcrumbs")["markup"]
TRAIL_NAME = re.compile("|".join(NAMES["stems"]) + rf"|(?<![a-z])(?:{'|'.join(NAMES['words'])})(?![a-z])")
TRAIL_STEMS = Stems(NAMES["stems"] + NAMES["words"])
NAMING_ATTRIBUTES = ("id", "aria-label", "itemtype", "itemprop", "data-testid")
HOLDER_TAGS = frozenset({"nav", "div", "ol", "ul", "li", "p", "span", "section", "td", "table"})
SEPARATOR_STARTS = (*ARROWS, "/", "\\", "::")
SEPARATOR_INITIALS = frozenset(start[0] for start in SEPARATOR_STARTS)
# An element with more text runs than this is a page's section, though a trail's menus may hold many.
MAX_RUNS = 400
MAX_PLACES = 12


def named_places(page: Page) -> Iterator[int]:
    """Yield the elements named as a trail or, where crumbs are named so, the one that holds them."""
    outline, last, opened = page.outline, 0, list[int]()
    for node in named_nodes(page):
        parent = outline.parents[node]
        if opened and node < outline.ends[opened[-1]]:
            if outline.tags[node] in ("ol", "ul", "nav"):
                yield node
        else:
            opened.append(node)
            yield node
            if last and outline.starts[node] - outline.stops[last] <= 1 and parent:
                yield page.common_ancestor(last, node)
            last = node


def named_nodes(page: Page) -> list[int]:
    outline = page.outline
    others = (holding(TRAIL_STEMS, page.values_of(attribute)) for attribute in NAMING_ATTRIBUTES)
    names = [(node, one[node]) for one in others for node in one if outline.tags[node] in HOLDER_TAGS]
    names += [(node, outline.classes[node]) for node in page.class_names.holding(TRAIL_STEMS)]
    nodes = {node for node, name in names if TRAIL_NAME.search(name.lower())}
    return sorted(node for node in nodes if outline.depths[node] > 1 and is_small(page, node))


def separated_places(page: Page) -> Iterator[int]:
    """Yield the elements in which a link, a separator and another text follow one another."""
    outline = page.outline
    for run in [
        run for run, text in enumerate(outline.runs) if run and text.lstrip()[0] in SEPARATOR_INITIALS
    ]:
        text, before = outline.runs[run].strip(), outline.run_nodes[run - 1]
        after = run + (len(text) <= 2)
        if (
            text.startswith(SEPARATOR_STARTS)
            and outline.flags[before] & Inside.LINK
            and after < len(outline.runs)
        ):
            place = page.common_ancestor(before, outline.run_nodes[after])
            if is_small(page, place):
                yield place


def homeward_places(page: Page) -> Iterator[int]:
    """Yield the lists that open with a link called "Home" and end with plain text."""
    outline = page.outline
    for node in (*page.nodes("ol"), *page.nodes("ul"), *page.nodes("nav")):
        start, stop = outline.starts[node], outline.stops[node]
        if not 1 < stop - start <= MAX_PLACES or outline.flags[outline.run_nodes[stop - 1]] & Inside.LINK:
            continue
        if WORDS.list_opening(plain_form(outline.runs[start].strip()[:20])) in ("home", "lead_in"):
            yield node


def is_small(page: Page, node: int) -> bool:
    return 0 < page.outline.stops[node] - page.outline.starts[node] <= MAX_RUNS
