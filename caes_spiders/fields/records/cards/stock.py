"""Whether what a card offers can be bought: by its notices, its elements' names and its button."""

import re
from collections import Counter
from functools import lru_cache

from caes_spiders.fields.candidates import Candidate, Scorer, flags
from caes_spiders.fields.candidates.features import meanings
from caes_spiders.fields.records.cards.card import BUY, Card
from caes_spiders.fields.records.cards.titles import Title
from caes_spiders.page import Inside, Page
from caes_spiders.text.stock import NOTICE_LENGTH, availability_of, stock_status
from caes_spiders.text.wording import plain_form

# Shop software marks the card itself, as WooCommerce does with the classes "instock" and "outofstock".
STATE_NAME = re.compile(r"(?<![a-z])(?:(?P<gone>out.?of.?stock|sold.?out)|in.?stock)(?![\w-])", re.IGNORECASE)
BUTTON_LENGTH = 40
# A list in which a smaller share of the records has a price is not one of goods.
LEAST_PRICED = 0.2


def find_availabilities(
    page: Page, cards: list[Card], titles: list[Title], scorer: Scorer
) -> list[str | None]:
    if sum(bool(card.prices) for card in cards) < LEAST_PRICED * len(cards):
        return [None] * len(cards)
    return [scorer.value("availability", candidates) for candidates in stock_candidates(page, cards, titles)]


def stock_candidates(page: Page, cards: list[Card], titles: list[Title]) -> list[list[Candidate]]:
    """Return each card's candidates."""
    found = [
        [*shown_candidates(page, card, title), *marked_candidates(page, card)]
        for card, title in zip(cards, titles, strict=True)
    ]
    # Themes put a "sold out" badge into every card, for a style or a script to show.
    cards_with = Counter(said for own in found for said in {(one.source, one.value) for one in own})
    for candidate in (candidate for own in found for candidate in own if candidate.value == "OutOfStock"):
        is_spare = cards_with[candidate.source, candidate.value] == len(cards)
        candidate.features |= flags({"gone": True, "gone in every card": is_spare})
    return found


def shown_candidates(page: Page, card: Card, title: Title) -> list[Candidate]:
    outline, candidates = page.outline, []
    for node, column in card.columns.items():
        text = card.cells.get(column, "")
        if (
            not 0 < len(text) <= NOTICE_LENGTH
            or outline.starts[node] in title.runs
            or not (said := said_by(text))
        ):
            continue
        source, value = said
        names = meanings(outline.classes[node]) | meanings(outline.classes[outline.parents[node]])
        tests = {
            "hidden": outline.flags[node] & ~outline.flags[card.span[0]] & Inside.HIDDEN or "unseen" in names,
            "of an option": "option" in names or outline.tags[node] == "label",
            "disabled": source == "button" and is_disabled(page, node),
        }
        candidates.append(Candidate("availability", value, source, flags(tests), node))
    return candidates


@lru_cache(maxsize=4096)
def said_by(text: str) -> tuple[str, str] | None:
    """Return whether a text is a notice or a buy button, and the availability that it speaks for."""
    if availability := availability_of(stock_status(text)):
        return "notice", availability
    is_button = len(text) <= BUTTON_LENGTH and BUY.pattern.search(plain_form(text))
    return ("button", "InStock") if is_button else None


def is_disabled(page: Page, node: int) -> bool:
    nodes = (node, page.outline.parents[node])
    return any(
        "disabled" in page.attributes(one) or "disabled" in page.outline.classes[one].split() for one in nodes
    )


def marked_candidates(page: Page, card: Card) -> list[Candidate]:
    """Return what the card's outermost classes say, and its microdata."""
    first, candidates = card.span[0], []
    if state := STATE_NAME.search(" ".join(page.outline.classes[first : first + 2])):
        candidates.append(Candidate("availability", "OutOfStock" if state["gone"] else "InStock", "class"))
    if "itemtype" in page.attributes(first) or "itemtype" in page.attributes(
        min(first + 1, card.span[1] - 1)
    ):
        for element in page.element(first).select("[itemprop=availability]")[:1]:
            status = (element.get("href") or element.get("content")).rpartition("/")[2]
            if availability := availability_of(status):
                candidates.append(Candidate("availability", availability, "microdata"))
    return candidates
