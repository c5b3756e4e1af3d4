"""What a short notice, on a product page or a list's card, says about stock."""

import re
from functools import lru_cache

from caes_spiders.text.wording import Wording, plain_form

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
QUALIFIERS = ("not", "almost", "awaited", "soon", "elsewhere", "unrelated")
WORDS = Wording("stock", (*STATUSES, "available", "gone", "level", *QUALIFIERS))
COUNTING = Wording("stock", ("pieces", "over", "in_stock", "limited", "available", "level"))
OTHER_WORDS = Wording("stock", ("left", "channel"))
FILLER = Wording("stock", ("filler",))
ONE_COUNT = re.compile(r"[^\d$€£]*[1-9]\d{0,3}([^\d$€£%]*)")
COUNT, LABEL_REACH = (
    re.compile(r"(?<![0-9a-z.,>+/–-])(?<![>–-] )\d{1,6}(?![\d+%/:]| ?[+–-] ?\d|[.,]\d| \+)"),
    20,
)

# A longer text is prose, which may speak of anything's stock.
NOTICE_LENGTH, SENTENCE_LENGTH = 90, 160
# A notice that says nothing else has at most this many letters beside its listed words.
STRAY_LETTERS = 2
# What may stand between "not" and "in stock": two words, as in "nicht mehr auf Lager", but no punctuation.
SAME_CLAUSE = re.compile(r" ?(?:[\w']+ ){0,2}")
# "When" reaches further: "when this product is in stock".
SAME_CONDITION = re.compile(r" ?(?:[\w']+ ){0,5}")
SENTENCE_END = re.compile(r"(?<=[^\W\d]{3}[.!?]) ")
# "Available" and "sold" speak of stock only by themselves, or after a label or a count.
OPENING = re.compile(r"(?:.*[:：]|.*\d(?: \w+)?)?\W*")
# What follows a label such as "Stock" or "In stock": a count with or without its unit, a cross or a word.
ANSWER = re.compile(
    r"\s*(?:[:：]\s*(?P<word>[^\W\d]+)|[:：]?\s*(?:(?P<count>\d{1,6})(?: ?[^\W\d]{1,6})?|[×✕✗]))\W*"
)
NONE_LEFT = re.compile(r"(?<![\w.,])0(?![\w.,])(?! ?[-–%])")


def stock_status(text: str) -> str | None:
    """Return schema.org's value for a notice such as "Nicht mehr auf Lager", or None for other texts."""
    return notice_status(text) if len(text) <= NOTICE_LENGTH else None


def opening_status(text: str) -> str | None:
    """Return the value for a longer text whose first sentences hold a notice."""
    sentences = SENTENCE_END.split(text[: 2 * SENTENCE_LENGTH])[:2]
    return next(filter(None, (notice_status(one) for one in sentences if len(one) <= SENTENCE_LENGTH)), None)


def says_more(text: str) -> bool:
    """Tell "Sold out five times" and "Out of stock, ships in a week" from "Sorry, this item is sold out"."""
    rest = FILLER.without(WORDS.without(plain_form(text[:SENTENCE_LENGTH])))
    return "?" in rest or sum(map(str.isalpha, rest)) > STRAY_LETTERS


def stock_count(text: str) -> str | None:
    """Return the number of a notice such as "Only 3 left", but not of "10+" or "ships in 2 days"."""
    plain = plain_form(text[:NOTICE_LENGTH])
    for number in COUNT.finditer(plain):
        before, after = plain[: number.start()], plain[number.end() :].lstrip()
        is_counted = COUNTING.list_opening(after) in ("pieces", "in_stock", "limited", "available")
        is_answer = not after[:1].isalpha() and COUNTING.lists_in(before[-LABEL_REACH:])
        if (is_counted or is_answer) and "over" not in COUNTING.lists_in(before + after[:LABEL_REACH]):
            return number[0]
    return None


def is_promise(text: str) -> bool:
    """Tell whether a notice only speaks of a time when the product is back. Any page may show those."""
    said = WORDS.lists_in(plain_form(text))
    return not {"awaited", "soon"}.isdisjoint(said) and said[0] != "out_of_stock"


def is_channel(text: str) -> bool:
    """Tell whether a line only names one way to get the product, such as "Delivery" or "Pickup"."""
    return text.count(" ") < 3 and OTHER_WORDS.list_opening(plain_form(text[:NOTICE_LENGTH])) == "channel"


def opens_with_label(text: str) -> bool:
    """Tell whether a text begins with a label such as "Availability"."""
    return WORDS.list_opening(plain_form(text[:NOTICE_LENGTH])) == "level"


def availability_of(status: str | None) -> str | None:
    """Return "InStock" for any of schema.org's values under which one can order, else "OutOfStock"."""
    return status and ("OutOfStock" if status in UNAVAILABLE else "InStock")


@lru_cache(maxsize=4096)
def notice_status(text: str) -> str | None:
    plain = plain_form(text)
    if not WORDS.lists_in(plain):
        return "LimitedAvailability" if is_count_left(plain) else None
    said = {name for sentence in SENTENCE_END.split(plain) for name in said_in(sentence)}
    return next((status for name, status in STATUSES.items() if name in said), None)


def is_count_left(plain: str) -> bool:
    """Tell "Only 8 left" and "Quedan 5 unidades" from "3 days left" and "2 items"."""
    if not ONE_COUNT.fullmatch(plain) or "left" not in OTHER_WORDS.lists_in(plain):
        return False
    return not any(map(str.isalpha, COUNTING.without(OTHER_WORDS.without(ONE_COUNT.sub(r"\1", plain)))))


def said_in(sentence: str) -> set[str | None]:
    """Return the lists that a sentence's phrases count for."""
    found = list(WORDS.pattern.finditer(sentence))
    said = {meaning_of(phrase, qualifier_of(phrase, found)) for phrase in found}
    # "Not available in stores" says nothing of the product.
    return said - {"out_of_stock", "discontinued"} if "elsewhere" in said else said


def qualifier_of(phrase: re.Match[str], found: list[re.Match[str]]) -> str | None:
    """Return the list of the phrase that changes another's meaning, from before it or just after it."""
    text, place = phrase.string, found.index(phrase)
    for later in found[place + 1 : place + 2]:
        if WORDS.list_of[later[0]] == "soon" and later.start() == phrase.end() + 1:
            return "awaited"
    for earlier in found[max(place - 1, 0) : place]:
        name = WORDS.list_of[earlier[0]]
        reach = SAME_CONDITION if name == "awaited" else SAME_CLAUSE
        return name if reach.fullmatch(text, earlier.end(), phrase.start()) else None
    return None


def meaning_of(phrase: re.Match[str], qualifier: str | None) -> str | None:
    """Return the list that a phrase counts for, given that of the phrase which qualifies it."""
    name, text = WORDS.list_of[phrase[0]], phrase.string
    if qualifier in ("not", "awaited"):
        return {"in_stock": "out_of_stock", "available": "out_of_stock", "elsewhere": name}.get(name)
    if qualifier == "almost" and name in ("out_of_stock", "gone"):
        return "limited"
    if (
        name in ("level", "in_stock")
        and not phrase.start()
        and (answer := ANSWER.fullmatch(text, phrase.end()))
    ):
        if not answer["word"]:
            return "in_stock" if int(answer["count"] or 0) else "out_of_stock"
        if WORDS.list_of.get(answer["word"]) == "not":
            return "out_of_stock"
    if name in ("available", "gone"):
        before, after = text[: phrase.start()], text[phrase.end() :]
        if not OPENING.fullmatch(before) or any(map(str.isalpha, after)):
            return None
        if name == "gone":  # "120 sold" is a count of sales.
            return None if any(map(str.isdigit, text)) else "out_of_stock"
        name = "in_stock"
    return "out_of_stock" if name == "in_stock" and NONE_LEFT.search(text) else name
