"""What a fetched page is, and whether it was worth its request, in the light of the link that led to it."""

from caes_spiders.crawling.sites.leads import Lead, Role, is_card
from caes_spiders.crawling.sites.ledger import Novelty
from caes_spiders.crawling.sites.variant_pages import name_words
from caes_spiders.extraction.page_type import runner_up, with_type
from caes_spiders.schema.result import Result

# A chain of pages, such as a list's or a calendar's, ends after this many in a row gave nothing new.
MAX_MISSES = 2


def believe_card(item: Result, lead: Lead) -> None:
    """A page is a product's, whatever it looks like, if it shows the product of the card that led to it."""
    if item.page_type == "product" or not (item.product and lead.card):
        return
    title, _, price = lead.card.partition("\t")
    matches = title == item.product["name"], price == item.product["price"]
    # The tile of a category has its name too, and the price of one of its cards.
    prices = [record["price"] for record in item.records if is_card(record)]
    if (all(matches) and price not in prices) if prices else any(matches):
        item.page_type, item.page_types = "product", with_type(item.page_types, "product")


def doubt_product(item: Result, lead: Lead) -> None:
    """A page with no price is a product's only if its card names it, or else it describes one."""
    product = item.product
    if item.page_type != "product" or not product:
        return
    if product["price"] or product["variants"]:
        return
    if lead.card:
        is_borne_out = bool(set(name_words(lead.card)) & set(name_words(product["name"])))
    else:
        is_borne_out = lead.doubt != "account" and bool(product["image"] or item.attributes)
    if not is_borne_out:
        item.page_type = runner_up(item.page_types)
        item.product, item.page_types = None, with_type(item.page_types, item.page_type)


def proves_useful(lead: Lead, marks: dict[str, bool], new: Novelty, *, is_wanted: bool) -> bool:
    """Tell whether a page that is no product's has answered the doubt on it."""
    has_cards = any(marks.values())
    if lead.doubt == "account":
        return has_cards
    if lead.doubt == "facet":
        return has_cards and bool(new.on_the_site)
    if lead.doubt == "view" or (lead.doubt == "sublist" and marks):
        return bool(new.on_the_site) and (has_cards or is_wanted)
    return is_wanted or has_cards


def step(lead: Lead, series: str, misses: int) -> Lead:
    """Return the next link of a chain, which knows its list and how long the chain has given nothing."""
    doubt = "endless" if misses >= MAX_MISSES else lead.doubt
    return lead._replace(series=series if lead.role == Role.NEXT else None, misses=misses, doubt=doubt)
