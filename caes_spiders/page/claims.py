"""How many items a list says that it has, over all its pages."""

import re
from functools import cache

from caes_spiders.page.document import Page
from caes_spiders.page.tags import Inside
from caes_spiders.text.data import phrase_pattern

MAX_LENGTH = 120
NUMBER = r"(?<![\w.,$€£])(\d{1,3}(?:[,. \xa0]\d{3})+|\d{1,7})(?![.,]?\d)"
# The counts of a cart, a menu or a filter stand in these.
ELSEWHERE = Inside.HIDDEN | Inside.LINK | Inside.CONTROL | Inside.ASIDE | Inside.FOOTER


@cache
def claim_patterns() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    of, to, items, other = (phrase_pattern("claims", key).pattern for key in ("of", "to", "items", "other"))
    part = rf"\d\s*(?:[-–—]|{to})\s*\d+\s*(?:{items}\s*)?|\d\s+(?=.*{items})"
    return (
        re.compile(rf"(?:{part})\(?{of}\s+{NUMBER}"),
        re.compile(rf"^(?:[^\d]{{0,40}}[\s(])?{NUMBER}\s*{items}(?!\w)|^{items}\s*[:(]\s*{NUMBER}"),
        re.compile(rf"(?<!\w){other}"),
    )


def claimed_total(page: Page) -> int | None:
    """Return the 24 of "24 products" or "Showing 1-8 of 24". A page that gives several totals claims none."""
    part_of_total, total, other = claim_patterns()
    parts, totals = set(), set()
    for block in page.blocks:
        if len(block.text) <= MAX_LENGTH and not is_elsewhere(page, block.start):
            text = block.text.lower()
            if (found := part_of_total.search(text)) and not other.search(text[: found.end()]):
                parts.add(found[1])
            elif (found := total.search(text)) and not other.search(text):
                totals.add(found[1] or found[2])
    claims = {int(re.sub(r"\D", "", number)) for number in parts or totals} - {0}
    return claims.pop() if len(claims) == 1 else None


def is_elsewhere(page: Page, run: int) -> bool:
    flags = page.outline.flags[page.outline.run_nodes[run]]
    return bool(flags & ELSEWHERE or (flags & Inside.HEADER and not flags & Inside.MAIN))
