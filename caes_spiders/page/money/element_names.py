"""What the markup calls the elements around an amount."""

from functools import lru_cache

from caes_spiders.page.document import Page
from caes_spiders.text.data import markup_pattern


@lru_cache(maxsize=2048)  # A page's amounts stand in few different elements.
def is_named(names: str, meaning: str) -> bool:
    """Tell whether classes and ids match one of the patterns in the `markup` section of `prices.toml`."""
    return markup_pattern("prices", f"{meaning}_name").search(names) is not None


def names_around(page: Page, run: int, levels: int) -> list[str]:
    """Return the classes, id and `itemprop` of the elements around a text run, from the nearest."""
    outline, names = page.outline, list[str]()
    node = outline.run_nodes[run]
    while node >= 0 and len(names) < levels:
        name = outline.classes[node][:200]
        if node in outline.named:
            name = f"{name} {page.attribute(node, 'id')[:60]} {page.attribute(node, 'itemprop')[:30]}"
        names.append(name)
        node = outline.parents[node]
    return names


def is_named_price(page: Page, run: int) -> bool:
    """Tell whether a text run's element, or its parent, is named as a price and not as a rating or count."""
    names = " ".join(names_around(page, run, 2))
    return is_named(names, "price") and not is_named(names, "count")
