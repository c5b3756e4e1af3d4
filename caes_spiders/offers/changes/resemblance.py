"""Whether a page still is what it was. An error page is told by being unlike it, in any language."""

from collections.abc import Iterable, Sequence

from caes_spiders.offers.changes.memory import Known
from caes_spiders.text.words import words_of

# Two names are one product's when this share of the shorter one's words is in the other.
SHARED_NAME = 0.5
# A page has been edited, and not replaced, when this share of its words is left.
SHARED_TEXT = 0.3


def vocabulary(texts: Iterable[str]) -> set[str]:
    return set(words_of(" ".join(texts).casefold()))


def is_same_name(one: str, other: str) -> bool:
    shorter, longer = sorted((vocabulary([one]), vocabulary([other])), key=len)
    return len(shorter & longer) >= SHARED_NAME * len(shorter) if shorter else not longer


def is_same_text(old: Sequence[str], new: Sequence[str]) -> bool:
    before = vocabulary(old)
    return len(before & vocabulary(new)) >= SHARED_TEXT * len(before)


def resembles(last: Known, now: Known) -> bool:
    """Tell whether a page shows the text that it showed, or a product that it or its list has named."""
    if last.passages is not None:
        return is_same_text(last.passages, now.passages or ())
    named = [*last.sightings, *filter(None, [now.record])]
    new = now.offers[0]
    return any(
        (old["code"] and old["code"] == new["code"]) or is_same_name(old["name"], new["name"])
        for old in named
    )
