"""When an answer agrees with a shop page's labels, and how such a page looks without its markup."""

import re
from decimal import Decimal
from typing import Any

from caes_spiders.training.scores import words, words_f1

LEAST_NAME_F1, LEAST_SHARED = 0.8, 0.6
PIECE_LENGTH, LEAST_PIECES = 12, 60
MARKUP_ELEMENT = re.compile(
    r"<(?:script[^<>]*ld\+json.*?</script"
    r"|(?:meta|link)\s[^<>]*?(?:itemprop=|property=|name=.?(?:og|product|twitter):))"
    r"[^>]*>",
    re.IGNORECASE | re.DOTALL,
)
MARKUP_ATTRIBUTE = re.compile(
    r"\s(?:item[sS]cope\b(?!=)|(?:item(?i:scope|type|prop|ref)|typeof|property)="
    r"""(?:"[^"]*"|'[^']*'|[^\s>]*))"""
)


def accepted(labels: dict[str, Any], field: str) -> list[str] | None:
    """Return a field's right values: none where the page gives none, and None where it is not scored."""
    values: list[str] | str | None = labels.get(field)
    return [values] if isinstance(values, str) else values


def agrees(field: str, given: str, right: str) -> bool:
    if field == "name":
        return words_f1(words(given), words(right)) >= LEAST_NAME_F1
    if field == "description":
        return shared_share(given, right) >= LEAST_SHARED
    if field in ("price", "regular_price"):
        return Decimal(given) == Decimal(right)
    return re.sub(r"[\W_]", "", given.lower()) == re.sub(r"[\W_]", "", right.lower())


def shared_share(first: str, second: str) -> float:
    """Return the share of the shorter text that the longer has too. Markup often gives only a start."""
    pieces = [
        {letters[at : at + PIECE_LENGTH] for at in range(len(letters) - PIECE_LENGTH + 1)}
        for letters in (re.sub(r"[\W_]", "", text.lower()) for text in (first, second))
    ]
    return len(pieces[0] & pieces[1]) / max(min(map(len, pieces)), LEAST_PIECES)


def without_markup(html: str) -> str:
    """Return a page with its JSON-LD, microdata, RDFa and Open Graph taken out."""
    return MARKUP_ATTRIBUTE.sub("", MARKUP_ELEMENT.sub("", html))
