"""An element read as a trail: its links and texts, less separators, menus and labels."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from caes_spiders.page import Inside, Page
from caes_spiders.schema.result import Breadcrumb
from caes_spiders.text.data import markup_pattern
from caes_spiders.text.wording import Wording, plain_form

WORDS = Wording("breadcrumbs", ("home", "lead_in", "back"))
ARROWS = ">»›→❯▶►▸⟩〉＞≫"
EDGES = f"{ARROWS}<«‹←/\\|·•:–—- \u00a0\u200b\ufeff"
SEPARATOR = re.compile(rf"\s*[{ARROWS}]+\s+|\s+[{ARROWS}]+\s*")
HAS_NAME = re.compile(r"[^\W_]")
MENU_NAME = markup_pattern("markup_words", "menu")
ICON_NAME = markup_pattern("markup_words", "icon")


class Piece(NamedTuple):
    name: str
    link: int | None
    """The node of its link."""


def read_trail(page: Page, place: int) -> list[Breadcrumb]:
    """Return the crumbs that an element shows."""
    trail: list[Breadcrumb] = []
    for written, link in pieces(page, place):
        name = written.strip(EDGES)
        if not HAS_NAME.search(name):
            continue
        said = WORDS.list_opening(plain_form(name))
        if link is None and (
            said == "lead_in" or written.rstrip().endswith((":", "：")) or is_question(name, trail)
        ):
            if trail:
                break
        elif not (said == "back" and is_back_link(page, link, name)):
            href = "" if link is None else page.attribute(link, "href")
            crumb = Breadcrumb(name=name, url=None if href == "#" else page.absolute(href))
            if said == "home" and crumb["url"] and not any(earlier["url"] for earlier in trail):
                trail.clear()  # What stands before the link home is a heading or a label.
            if not trail or trail[-1]["name"] != name or (crumb["url"] and crumb != trail[-1]):
                trail.append(crumb)
    return trail


def is_question(name: str, trail: list[Breadcrumb]) -> bool:
    """Tell whether a text before the first crumb asks "Where am I?"."""
    return not trail and name.endswith("?")


def is_back_link(page: Page, link: int | None, name: str) -> bool:
    """Tell "Back" and "Back to results" from "Back pain", and from an icon called "Return to Home"."""
    if link is None or " " not in name:
        return link is not None
    href = page.attribute(link, "href")
    return href.startswith(("javascript:", "#")) or not href


def pieces(page: Page, place: int) -> Iterator[Piece]:
    """Yield an element's links, and the texts between them, in page order."""
    outline = page.outline
    run, node = outline.starts[place], place
    while node < outline.ends[place]:
        is_link = outline.tags[node] == "a"
        is_skipped = node > place and is_beside_trail(page, node, place)
        if is_link or is_skipped:
            yield from plain_pieces(page, run, outline.starts[node])
            if not is_skipped:
                yield Piece(link_name(page, node), node)
            run, node = outline.stops[node], outline.ends[node]
        else:
            node += 1
    yield from plain_pieces(page, run, outline.stops[place])


def plain_pieces(page: Page, start: int, stop: int) -> Iterator[Piece]:
    """Yield the texts in some runs. Blocks and separators divide them."""
    runs = (
        run if HAS_NAME.search(run) or run.strip(EDGES + "\n\t") else "\n"
        for run in page.outline.runs[start:stop]
    )
    text = "".join(run[0] + " ".join(run[1:].split("\n")) for run in runs)
    for line in text.split("\n"):
        for name in SEPARATOR.split(" ".join(line.split())):
            yield Piece(name, None)


def link_name(page: Page, link: int) -> str:
    """Return a link's text or, where it is only an icon, what it is called."""
    outline = page.outline
    runs = range(outline.starts[link], outline.stops[link])
    text = "".join(
        outline.runs[run] for run in runs if not ICON_NAME.search(outline.classes[outline.run_nodes[run]])
    )
    if not HAS_NAME.search(text):
        pictures = (page.attribute(node, "alt") for node in page.within("img", link, outline.ends[link]))
        text = page.attribute(link, "title") or page.attribute(link, "aria-label") or next(pictures, "")
    return " ".join(text.split())


def is_beside_trail(page: Page, node: int, place: int) -> bool:
    """Tell whether an element is a crumb's menu of its siblings, an icon, or hidden in a shown trail."""
    outline, tag = page.outline, page.outline.tags[node]
    if outline.flags[node] & ~outline.flags[place] & Inside.HIDDEN:
        return True
    if (
        tag in ("ul", "ol")
        and outline.flags[outline.parents[node]] & ~outline.flags[outline.parents[place]] & Inside.LIST
    ):
        return sum(1 for _ in page.children(node)) > 1
    name = outline.classes[node]
    if tag in ("ul", "div") and MENU_NAME.search(name):
        return (
            len(page.within("a", node, outline.ends[node])) > 1 and "toggle" not in outline.classes[node + 1]
        )
    return tag != "a" and outline.stops[node] - outline.starts[node] == 1 and "material-" in name
