"""Whether the product can be bought."""

from caes_spiders.data import phrase_pattern
from caes_spiders.extractors.product.focus import Focus
from caes_spiders.page.stock import NOTICE_LENGTH, availability_of, stock_status


def find_availability(focus: Focus, declared: str | None) -> str | None:
    """Return what the markup says or, failing that, the first notice or buy button near the headline."""
    if declared:
        return declared
    page = focus.page
    can_buy = False
    for index in focus.near:
        block = page.blocks[index]
        text = block.text.lower()
        if len(text) > NOTICE_LENGTH or focus.is_teaser(block.node):
            continue
        said = availability_of(stock_status(text))
        # Themes keep a "sold out" badge in the page for their scripts to show, and mark single sizes so.
        is_spare = (
            "badge" in page.outline.classes[page.outline.run_nodes[block.start]]
            or page.outline.tags[page.outline.run_nodes[block.start]] == "label"
        )
        if said == "OutOfStock" and not is_spare and not can_buy:
            return "OutOfStock"
        if said == "InStock":
            return "InStock"
        can_buy |= bool(
            phrase_pattern("page_types", "buy").search(text)
        ) and "disabled" not in page.attributes(block.node)
    return "InStock" if can_buy else None
