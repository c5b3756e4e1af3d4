"""A quick look for the blocks that show money, for callers that need no amounts."""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from caes_spiders.page.document import Page
from caes_spiders.text.data import branching
from caes_spiders.text.money.currencies import currency_signs
from caes_spiders.text.money.signs import WORD_ENDS
from caes_spiders.text.stems import Stems

# A longer block is prose that may mention a sum, and no price tag.
MAX_TAG_LENGTH = 120


def sure_signs() -> list[str]:
    return sorted(sign for sign, meaning in currency_signs().items() if not meaning.doubtful)


@cache
def price_marks() -> Stems:
    """Return what a price tag holds, unless it is only an amount."""
    return Stems([*sure_signs(), ".-", ",-", ".–", ",–"])


@cache
def price_tag() -> re.Pattern[str]:
    """Return a pattern for a line that has a sure sign, or that is only an amount with its cents."""
    signs = branching(sure_signs())
    return re.compile(rf"{WORD_ENDS}{signs}{WORD_ENDS}|\d[.,][-–](?!\d)|^\d[\d ,.]*[.,]\d\d$")


def priced_blocks(page: Page) -> NDArray[np.bool_]:
    """Return, for each block, whether it is short and has a number with a currency's sign."""
    priced = np.zeros(page.measures.count, dtype=np.bool_)
    priced[list(price_tags_in(page, range(page.measures.count)))] = True
    return priced


def price_tags_in(page: Page, blocks: range) -> Iterator[int]:
    """Yield those of some blocks that show money, in page order."""
    measures, pattern, marks = page.measures, price_tag(), price_marks()
    is_likely = (measures.kinds["digit"] > 0) & (measures.characters <= MAX_TAG_LENGTH)
    for index in (blocks.start + np.flatnonzero(is_likely[blocks.start : blocks.stop])).tolist():
        text = measures.texts[index]
        if (text[-3:-2] in ".," or marks.occur_in(text)) and pattern.search(text):
            yield index
