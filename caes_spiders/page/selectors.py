"""CSS selectors that users wrote, which may be no CSS at all."""

from selectolax.lexbor import SelectolaxError

from caes_spiders.page.document import Page


def is_matched(page: Page, selector: str) -> bool | None:
    """Tell whether the page has such an element, or None where the selector cannot be read."""
    try:
        return bool(page.select(selector))
    except SelectolaxError:
        return None
