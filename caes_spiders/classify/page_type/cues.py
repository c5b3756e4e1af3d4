"""The blocks that tell of a page's type: prices, dates, and the wording in `data/page_types.toml`."""

import re
from bisect import bisect_right
from itertools import accumulate

import numpy as np

from caes_spiders.classify.view import Reading
from caes_spiders.page import Page
from caes_spiders.page.money import priced_blocks
from caes_spiders.page.numbering import as_array
from caes_spiders.scoring.predictors import Ints
from caes_spiders.text.data import phrase_pattern
from caes_spiders.text.stems import Stems, holding, phrase_stems

BLOCK_CUES = ("buy", "stock", "code", "details", "sort", "reply", "verdict", "pitch", "manual", "teaser")
YEAR_OR_AGO = re.compile(r"2(?<!\w2)0[012]\d\b| ago\b|:(?<=\d:)\d\d")
DATE_STEMS = Stems(["200", "201", "202", " ago", ":"])
LABEL_LENGTH = 40
SENTENCE_ENDS = (".", "!", "?", "…", "。")
# The blocks before and after the headline in which a product's own price and button stand.
BEFORE_HEADLINE, AFTER_HEADLINE = 3, 25


def find_cues(page: Page, labels: dict[int, str]) -> dict[str, Ints]:
    """Return the blocks in which each kind of telling word stands, once for each time."""
    cues = match_blocks(holding(DATE_STEMS, labels), {"date": YEAR_OR_AGO})
    # A sentence that mentions a sum is no price tag.
    priced = np.flatnonzero(priced_blocks(page)).tolist()
    tags = [
        index for index in priced if index in labels or not page.blocks[index].text.endswith(SENTENCE_ENDS)
    ]
    cues["price"] = np.array(tags, dtype=np.intp)
    telling = holding(phrase_stems("page_types", *BLOCK_CUES), labels)
    return match_blocks(telling, {cue: phrase_pattern("page_types", cue) for cue in BLOCK_CUES}) | cues


def match_blocks(labels: dict[int, str], patterns: dict[str, re.Pattern[str]]) -> dict[str, Ints]:
    indexes, joined = list(labels), "\n".join(labels.values()) + "\n"
    ends = list(accumulate([len(label) + 1 for label in labels.values()]))
    return {
        name: as_array([indexes[bisect_right(ends, match.start())] for match in pattern.finditer(joined)])
        for name, pattern in patterns.items()
    }


def cue_numbers(reading: Reading, cues: dict[str, Ints]) -> dict[str, float]:
    """How often prices, dates and telling words occur: in all, in the content, and under the headline."""
    page, content, headline = reading.page, reading.content, reading.headline.block
    near = range(headline - BEFORE_HEADLINE, headline + AFTER_HEADLINE)
    numbers: dict[str, float] = {"headlines": len(page.nodes("h1"))}
    for cue, found in cues.items():
        numbers[f"{cue} all"] = len(found)
        numbers[f"{cue} content"] = content.scores.take(found).sum() if len(found) else 0
        numbers[f"{cue} near"] = sum(map(near.__contains__, found.tolist()))
    return numbers
