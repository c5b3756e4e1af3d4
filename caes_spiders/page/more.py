"""Signs that a script has more to show: further items of a list, or a price."""

import re
from collections import Counter

from caes_spiders.page.document import Page
from caes_spiders.page.tags import Inside
from caes_spiders.text.data import markup_pattern, phrases

MAX_LABEL_LENGTH = 40
# A list may have its button above and below. A label that stands more often belongs to each card.
MAX_REPEATS = 2
# The browser sets this on the root of a page that was still growing when it had to stop.
UNFINISHED = "data-caes-unfinished"
NO_TARGET = re.compile(r"\s*(?:#|javascript:|$)", re.IGNORECASE)


def has_scripts(page: Page) -> bool:
    return any("json" not in script.get("type", "") for script in page.declared.heads["script"])


def more_patterns() -> dict[str, str]:
    """Return the patterns of a "more" button's label, in lower case and without numbers, and of its name."""
    return {
        "label": "|".join(phrases("paging", "more")),
        "name": markup_pattern("paging", "more_name").pattern,
    }


def has_more_button(page: Page) -> bool:
    """Tell whether the page has a button such as "Load more" that is no link to a next page."""
    label_pattern, name_pattern = map(re.compile, more_patterns().values())
    labels: Counter[str] = Counter()
    for element in page.select("button, a, input[type=button], [role=button], [class*=more], [id*=more]"):
        node = page.node_of(element)
        if node is None or page.outline.flags[node] & (Inside.FOOTER | Inside.ASIDE | Inside.HIDDEN):
            continue
        if set(element.select("a, button")) - {element} or not NO_TARGET.match(element.get("href")):
            continue
        label = " ".join(re.sub(r"\d", " ", page.text_of(node) or element.get("value")).lower().split())
        names = f"{element.get('id')} {element.get('class')}".lower()
        if len(label) <= MAX_LABEL_LENGTH and (label_pattern.search(label) or name_pattern.search(names)):
            labels[label] += 1
    return any(count <= MAX_REPEATS for count in labels.values())


def is_unfinished(page: Page) -> bool:
    return bool(page.select(f"html[{UNFINISHED}]"))


def watches_scrolling(page: Page) -> bool:
    return bool(markup_pattern("paging", "scrolling").search(page.html))


def has_empty_price(page: Page) -> bool:
    """Tell whether the page keeps a place for a price, with no figure in it."""
    places = page.select("[class*=price i], [id*=price i], [itemprop=price]")
    texts = [page.text_of(node) for node in map(page.node_of, places) if node is not None]
    return bool(texts) and not any(re.search("[1-9]", text) for text in texts)
