"""A list of one card, which looks like a product's page."""

from caes_spiders.classify.view import View
from caes_spiders.fields.records.cards import read_cards
from caes_spiders.page import Inside, Page
from caes_spiders.page.money import find_prices
from caes_spiders.schema.result import Product, Record
from caes_spiders.text.letters import letters_of
from caes_spiders.text.urls import page_key

# A card's price stands this many levels below it at most.
CARD_DEPTH = 6


def find_lone_card(view: View, product: Product) -> Record | None:
    """Return the card that a product's price was read from, if the price stands nowhere else."""
    page = view.page
    if not product["price"] or view.headline.node is None or page.declared.holds_offer:
        return None
    cards = set()
    for price in find_prices(page):
        node = page.outline.run_nodes[price.run]
        if price.amount == product["price"] and not page.outline.flags[node] & Inside.HIDDEN:
            if (card := card_around(page, node, view.headline.node)) is None:
                return None
            cards.add(card)
    if not cards:
        return None
    span = min(cards), page.outline.ends[min(cards)]
    records = read_cards(page, [span], view.profile.models, may_sell=True)
    others = (one for one in records if one["url"] and one["title"] and one["price"])
    name = letters_of(product["name"] or "")
    return next((one for one in others if letters_of(one["title"] or "") != name), None)


def card_around(page: Page, node: int, headline: int) -> int | None:
    """Return the element around a node that, apart from the headline, presents another page."""
    outline, here = page.outline, page_key(page.known_url or "")
    for ancestor, _ in zip(page.ancestors(node), range(CARD_DEPTH), strict=False):
        end = outline.ends[ancestor]
        if ancestor <= headline < end:
            break
        links = page.within("a", ancestor, end)
        urls = {page.absolute(page.attribute(link, "href")) for link in links}
        is_presented = any(
            page.within("img", link, outline.ends[link])
            or any(outline.flags[inner] & Inside.HEADING for inner in range(link, outline.ends[link]))
            or (page.within("img", ancestor, end) and len(links) <= 2 and page.text_of(link))
            for link in links
        )
        if is_presented and any(url and page_key(url) != here for url in urls):
            return ancestor
    return None
