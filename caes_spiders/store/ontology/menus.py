"""A site's navigation menu, as nested items."""

from typing import NamedTuple

from caes_spiders.page import Inside, Page
from caes_spiders.text.data import markup_pattern
from caes_spiders.text.urls import site_of

MENU_NAME, OTHER_NAME = markup_pattern("site_words", "menu"), markup_pattern("site_words", "no_menu")
MAX_ITEMS, MAX_LABEL_LENGTH, REACH = 300, 50, 14


class MenuItem(NamedTuple):
    labels: tuple[str, ...]
    """From the top of the menu down to the item's own."""
    url: str


def find_menu(page: Page) -> list[MenuItem]:
    outline, items = page.outline, dict[tuple[str, ...], str]()
    for link in page.nodes("a"):
        above = [
            node
            for node, _ in zip(page.ancestors(link), range(REACH), strict=False)
            if outline.depths[node] > 1
        ]
        names = " ".join(
            f"{outline.classes[node]} {page.attribute(node, 'id')} {page.attribute(node, 'aria-label')}"
            for node in above
        )
        in_menu = outline.flags[link] & Inside.NAV or MENU_NAME.search(names)
        url, label = page.absolute(page.attribute(link, "href")), page.text_of(link)
        if not in_menu or outline.flags[link] & Inside.FOOTER or OTHER_NAME.search(names) or not url:
            continue
        if site_of(url) == page.site and any(map(str.isalpha, label)) and len(label) <= MAX_LABEL_LENGTH:
            # An enclosing list item is the parent where it opens with a text of its own.
            openings = dict.fromkeys(
                outline.starts[node] for node in reversed(above) if outline.tags[node] == "li"
            )
            parents = (
                " ".join(outline.runs[run].split())[:MAX_LABEL_LENGTH]
                for run in openings
                if run < outline.starts[link]
            )
            items.setdefault((*parents, label), url)
    return [MenuItem(labels, url) for labels, url in items.items()][:MAX_ITEMS]
