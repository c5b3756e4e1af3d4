"""A list of one product, such as a category's last page, which must not be read as that product's page."""

from caes_spiders.fields.pricing.buttons import kind_of
from caes_spiders.fields.pricing.focus import CARD_BLOCKS, HEADINGS, OTHER_PAGE
from caes_spiders.page import FURNITURE, Inside, Page
from caes_spiders.page.money import priced_blocks
from caes_spiders.text.paging import page_number
from caes_spiders.text.stock import stock_status
from caes_spiders.text.wording import plain_form

AROUND = FURNITURE | Inside.HEADER | Inside.ASIDE


def lone_card(page: Page) -> tuple[int, int] | None:
    """Return the nodes of a card that holds all that the page shows of prices, pictures and stock."""
    outline, headlines = page.outline, page.nodes("h1")
    if len(headlines) != 1 or page.declared.of_type("Product"):
        return None
    own = [
        index
        for index, block in enumerate(page.blocks)
        if block.node > headlines[0] and not outline.flags[block.node] & AROUND
    ]
    priced = [
        page.blocks[index].node
        for index in priced_blocks(page).nonzero()[0].tolist()
        if index in own[: CARD_BLOCKS * 4]
    ]
    for box in [priced[0], *page.ancestors(priced[0])] if priced else ():
        end = outline.ends[box]
        if box <= headlines[0] or len(page.blocks_of(box)) > CARD_BLOCKS:
            break
        links = [
            link for link in page.within("a", box, end) if OTHER_PAGE.match(page.attribute(link, "href"))
        ]
        elsewhere = [link for link in links if page.absolute(page.attribute(link, "href")) != page.address]
        if page.within("img", box, end) and any(
            page.text_of(link) and not kind_of(page.text_of(link)) for link in elsewhere
        ):
            rest = [page.blocks[index].text for index in own if not box <= page.blocks[index].node < end]
            pictures = [
                one for one in page.nodes("img") if not (box <= one < end or outline.flags[one] & AROUND)
            ]
            is_later_page = (page_number(page.address or "") or 1) > 1
            is_all = priced[-1] < end and not any(
                kind_of(text) == "buy" or stock_status(text) for text in rest
            )
            return (
                (box, end)
                if is_all
                and (is_later_page or not (pictures or any(map(HEADINGS.lists_in, map(plain_form, rest)))))
                else None
            )
    return None
