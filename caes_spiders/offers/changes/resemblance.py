"""Whether a page still is what it was. An error page is told by being unlike it, in any language."""

from collections.abc import Iterable

from caes_spiders.offers.changes.memory import Known
from caes_spiders.text.words import words_of

# Two names are one product's when this share of the shorter one's words is in the other.
SHARED_NAME = 0.5
# A page has been edited, and not replaced, when this share of its words is left.
SHARED_TEXT = 0.3
# Few error pages have this many different words.
NOTICE_WORDS = 40


def vocabulary(texts: Iterable[str]) -> set[str]:
    return set(words_of(" ".join(texts).casefold()))


def is_same_name(one: str, other: str) -> bool:
    shorter, longer = sorted((vocabulary([one]), vocabulary([other])), key=len)
    return len(shorter & longer) >= SHARED_NAME * len(shorter) if shorter else not longer


def is_same_text(last: Known, now: Known) -> bool:
    """A page may be rewritten under its headline, unless a long text has given way to a notice."""
    before, after = (vocabulary(one.passages or ()) for one in (last, now))
    is_rewritten = last.offers[0]["name"] == now.offers[0]["name"] and (is_notice(last) or not is_notice(now))
    return is_rewritten or len(before & after) >= SHARED_TEXT * len(before)


def is_notice(page: Known) -> bool:
    return len(vocabulary(page.passages or ())) < NOTICE_WORDS


def is_no_error(last: Known, now: Known) -> bool:
    """Tell whether a page has what an error page would not: a long text, or the product's price."""
    price = now.offers[0]["price"]
    return not is_notice(now) or bool(price and price == last.sightings[0]["price"])


def resembles(last: Known, now: Known) -> bool:
    """Tell whether a page shows the text that it showed, or a product that it or its list has named."""
    if last.passages is not None:
        return is_same_text(last, now)
    named = [*last.sightings, *filter(None, [now.record])]
    new = now.offers[0]
    return any(
        (old["code"] and old["code"] == new["code"]) or is_same_name(old["name"], new["name"])
        for old in named
    )
