"""What a short notice, on a product page or a list's card, says about stock."""

import re
from functools import lru_cache

from caes_spiders.page.wording import Wording, plain_form

# The lists of `data/stock.toml`, from the one that outweighs all others, with schema.org's value for each.
STATUSES = {
    "discontinued": "Discontinued",
    "pre_order": "PreOrder",
    "back_order": "BackOrder",
    "out_of_stock": "OutOfStock",
    "limited": "LimitedAvailability",
    "in_stock": "InStock",
}
UNAVAILABLE = frozenset({"OutOfStock", "SoldOut", "Discontinued", "Reserved"})
WORDS = Wording("stock", (*STATUSES, "available", "gone", "not", "almost", "elsewhere", "unrelated"))

# A longer text is prose, which may speak of anything's stock.
NOTICE_LENGTH = 90
# What may stand between "not" and "in stock": two words, as in "nicht mehr auf Lager", but no punctuation.
SAME_CLAUSE = re.compile(r" ?(?:[\w']+ ){0,2}")
# "Available" and "sold" speak of stock only by themselves, or after a label or a count.
OPENING = re.compile(r"(?:.*[:：\d])?\W*")
NONE_LEFT = re.compile(r"(?<![\w.,])0(?![\w.,])(?! ?[-–%])")


def stock_status(text: str) -> str | None:
    """Return schema.org's value for a notice such as "Nicht mehr auf Lager", or None for other texts."""
    return notice_status(text) if len(text) <= NOTICE_LENGTH else None


def availability_of(status: str | None) -> str | None:
    """Return "InStock" for any of schema.org's values under which one can order, else "OutOfStock"."""
    return status and ("OutOfStock" if status in UNAVAILABLE else "InStock")


@lru_cache(maxsize=4096)
def notice_status(text: str) -> str | None:
    plain = plain_form(text)
    said: set[str | None] = set()
    earlier = None
    for phrase in WORDS.pattern.finditer(plain):
        is_near = earlier and SAME_CLAUSE.fullmatch(plain, earlier.end(), phrase.start())
        said.add(meaning_of(phrase, WORDS.list_of[earlier[0]] if earlier and is_near else None))
        earlier = phrase
    if "elsewhere" in said:  # "Not available in stores" says nothing of the product.
        said -= {"out_of_stock", "discontinued"}
    return next((status for name, status in STATUSES.items() if name in said), None)


def meaning_of(phrase: re.Match[str], qualifier: str | None) -> str | None:
    """Return the list that a phrase counts for, given that of the phrase just before it."""
    name, text = WORDS.list_of[phrase[0]], phrase.string
    if qualifier == "not":
        return {"in_stock": "out_of_stock", "available": "out_of_stock", "elsewhere": name}.get(name)
    if qualifier == "almost" and name in ("out_of_stock", "gone"):
        return "limited"
    if name in ("available", "gone"):
        before, after = text[: phrase.start()], text[phrase.end() :]
        if not OPENING.fullmatch(before) or any(map(str.isalpha, after)):
            return None
        if name == "gone":  # "120 sold" is a count of sales.
            return None if any(map(str.isdigit, text)) else "out_of_stock"
        name = "in_stock"
    return "out_of_stock" if name == "in_stock" and NONE_LEFT.search(text) else name
