"""Who sells the product, whether it is new, and who else sells it."""

from collections.abc import Iterator
from decimal import Decimal

from caes_spiders.content.headline import names_site
from caes_spiders.fields.candidates import Candidate, Scorer, flags
from caes_spiders.fields.pricing import Pricing
from caes_spiders.fields.pricing.buttons import kind_of
from caes_spiders.fields.pricing.card_focus import CardFocus
from caes_spiders.fields.pricing.focus import Focus
from caes_spiders.fields.pricing.shipping import stated_charges
from caes_spiders.fields.stated import Chosen, Stated, offer_candidates
from caes_spiders.page.declared.own_product import TITLE_SEPARATOR
from caes_spiders.page.money import find_prices
from caes_spiders.schema.result import Seller
from caes_spiders.text.stock import stock_status
from caes_spiders.text.wording import Wording, plain_form

CONDITIONS = Wording("product", ("refurbished", "used", "new"))
TERMS = Wording("prices", ("delivery", "free_delivery"))
MAX_DATA, LEAST_SITE_LENGTH, MAX_SELLERS = 2, 3, 30
# A seller's offer is a box of at most this many blocks, and its name no longer than the second.
ROW_BLOCKS, NAME_LENGTH = 20, 45
CELL_LEVELS = 4


def condition_candidates(
    focus: Focus, stated: Stated, chosen: list[Chosen], labelled: list[Candidate]
) -> list[Candidate]:
    candidates = [*offer_candidates(chosen, "condition"), *stated.in_data("condition")[:MAX_DATA]]
    for candidate in labelled:
        if condition := CONDITIONS.list_opening(plain_form(candidate.value)):
            candidates.append(Candidate("condition", condition, "label", candidate.features, candidate.node))
    # "New" in a name is mostly a brand's or an advertisement's word.
    in_name = [word for word in CONDITIONS.lists_in(plain_form(focus.name)) if word != "new"]
    return candidates + [Candidate("condition", condition, "name") for condition in in_name[:1]]


def seller_candidates(
    focus: Focus, stated: Stated, chosen: list[Chosen], labelled: list[Candidate]
) -> list[Candidate]:
    """Return who else may sell here. A shop that names itself as the seller is no marketplace."""
    candidates = [*offer_candidates(chosen, "seller"), *stated.in_data("seller")[:MAX_DATA], *labelled]
    for candidate in candidates:
        candidate.value = candidate.value.removesuffix(".")
        candidate.features |= flags(
            {"is site": is_the_shop(focus, candidate.value), "a number": candidate.value.isdecimal()}
        )
    return candidates


def is_the_shop(focus: Focus, name: str) -> bool:
    page, letters = focus.page, "".join(filter(str.isalnum, plain_form(name)))
    domain = (page.site or "").partition(".")[0].replace("-", "")
    in_title = name.lower() in (
        part.strip().lower() for part in TITLE_SEPARATOR.split(page.declared.title[:300])[1:]
    )
    is_alike = min(len(domain), len(letters)) >= LEAST_SITE_LENGTH and (
        letters.startswith(domain) or letters in domain
    )
    return names_site(page, name) or in_title or is_alike


def find_sellers(pricing: Pricing, labelled: list[Candidate], own: Seller) -> list[Seller]:
    """Return each seller's offer. `own` is the product's, which comes first where it has a seller."""
    stated, sellers = pricing.stated, [own] if own["seller"] else []
    for statement in stated.statements:
        sellers += [
            Seller(
                seller=offer.seller,
                price=offer.price,
                shipping=min(stated_charges(stated, offer), key=Decimal, default=None),
                condition=offer.condition,
                availability=offer.availability,
            )
            for offer in statement.offers
            if offer.seller and offer.price and len({one.seller for one in statement.offers}) > 1
        ]
    distinct: dict[tuple[str, Decimal], Seller] = {}
    for seller in (*sellers, *shown_sellers(pricing, labelled)):
        first = distinct.setdefault(((seller["seller"] or "").lower(), Decimal(seller["price"] or 0)), seller)
        for field in ("shipping", "condition", "availability"):
            first[field] = first[field] or seller[field]
    return list(distinct.values())[:MAX_SELLERS]


def shown_sellers(pricing: Pricing, labelled: list[Candidate]) -> Iterator[Seller]:
    """Read as a card each box with a seller's label and, under "Other sellers", each with a price."""
    focus, page = pricing.shown.focus, pricing.shown.page
    plain = (one for one in labelled if one.features.keys().isdisjoint(("no colon", "heads a column")))
    names = {one.node: one.value for one in plain if one.node}
    priced = (
        page.outline.run_nodes[one.run] for one in focus.prices if one.kind in (None, "used") and not one.old
    )
    listed = [node for node in names if node in focus.other_sellers]
    # A table's row gives the price first, and then the charge for delivery.
    by_row = {row_of(focus, node): node for node in reversed(list(priced)) if node in focus.other_sellers}
    marks = listed or sorted(by_row.values()) or list(names)[1:]
    for mark in marks[:MAX_SELLERS]:
        others = {*marks, *names, focus.other_sellers.start} - {mark}
        boxes = [
            box
            for box in focus.boxes_around(mark)
            if len(page.blocks_of(box)) <= ROW_BLOCKS
            and not any(box <= one < page.outline.ends[box] for one in others)
        ]
        if not boxes or (focus.is_teaser(mark) and mark not in focus.other_sellers):
            continue
        span = range(boxes[-1], page.outline.ends[boxes[-1]])
        runs = page.runs_of(span.start, span.stop)
        card = CardFocus(focus.nodes, span, range(0), find_prices(page, runs.start, runs.stop), ())
        row = Pricing(card, Stated(page, []), Scorer(pricing.scorer.weights))
        texts = [page.outline.runs[run].strip() for run in runs]
        conditions = (
            CONDITIONS.list_opening(plain_form(text.rpartition(": ")[2])) for text in texts if len(text) < 30
        )
        logos = (page.attribute(node, "alt") for node in page.within("img", span.start, span.stop))
        name = names.get(mark) or next(filter(may_name_seller, (*texts, *logos)), None)
        if name and row.price.value:
            yield Seller(
                seller=name.removesuffix("."),
                price=row.price.value,
                shipping=row.shipping(),
                condition=next(filter(None, conditions), None),
                availability=row.availability.value,
            )


def row_of(focus: Focus, node: int) -> int:
    rows = (box for box in focus.boxes_around(node)[:CELL_LEVELS] if focus.page.outline.tags[box] == "tr")
    return next(rows, node)


def may_name_seller(text: str) -> bool:
    plain = plain_form(text)
    is_other = (
        stock_status(text) or kind_of(text) or CONDITIONS.pattern.fullmatch(plain) or TERMS.lists_in(plain)
    )
    return 2 < len(text) <= NAME_LENGTH and 2 * sum(map(str.isalpha, text)) > len(text) and not is_other
