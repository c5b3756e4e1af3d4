"""A page's main content: which blocks are kept, the pagelet that holds them, and how much was noise."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from caes_spiders.content.main_text.block_features import describe
from caes_spiders.content.main_text.block_model import score_blocks
from caes_spiders.content.main_text.manuals import manual_blocks
from caes_spiders.content.main_text.outward_links import links_outward, links_to
from caes_spiders.content.main_text.selection import (
    Content,
    best_blocks,
    find_pagelet,
    with_inseparable,
    without_repeats,
)
from caes_spiders.content.main_text.visual import visual_pagelet
from caes_spiders.content.writing.notation import Notation
from caes_spiders.page import Inside, Page
from caes_spiders.schema.profile import Profile
from caes_spiders.scoring.predictors import Floats

# What other evidence multiplies a block's odds by: it repeats across the site, or is drawn outside the
# page's dominant box, or inside it.
NAVIGATION_ODDS, OUTSIDE_ODDS, INSIDE_ODDS = 0.05, 0.05, 2
# The block model knows nothing of that evidence, so beside it the model is never surer than this.
SUREST = 0.92
# A page is kept whole where it is a manual's with this probability: a block too many is the cheaper mistake.
LIKELY_MANUAL = 0.2
# For the same reason, blocks get these odds on the types of page whose content has no clear edge.
LOOSE_TYPES, LOOSE_ODDS = ("listing", "service"), 1.4


def find_content(page: Page, profile: Profile, navigation: frozenset[int] = frozenset()) -> Content:
    """Return the main content. `navigation` holds the blocks that the site repeats on its other pages."""
    notation, count = Notation(page), len(page.blocks)
    if page.converted_from or not count:
        # A PDF or a text file has no site around it.
        return Content(np.ones(count, np.float32), np.zeros(count, bool), list(range(count)), 0, notation)
    odds = other_evidence(page, navigation)
    if profile.noise == "links":
        scores = (~links_outward(page, profile.white_list)).astype(np.float32)
    else:
        scores = with_odds(score_blocks(describe(notation, profile.white_list), profile.models), odds)
    if page.outline.boxes:
        scores[page.measures.share(Inside.HIDDEN) > 0.5] = 0
    if profile.black_list:
        scores[links_to(page, profile.black_list)] = 0
    is_barred = (odds < 1) | (scores == 0)
    kept = chosen_blocks(notation, scores, is_barred)
    return Content(scores, is_barred, kept, find_pagelet(page, kept), notation)


def content_for_type(content: Content, page_types: Mapping[str, float]) -> Content:
    """Return the content once the page's type is known. It may grow, and a manual's is kept whole."""
    if content.notation.page.converted_from or not content.kept:
        return content
    if page_types.get("documentation", 0) >= LIKELY_MANUAL:
        return keeping(content, with_inseparable(content.notation, manual_blocks(content), content.is_barred))
    is_loose = sum(page_types.get(name, 0) for name in LOOSE_TYPES) > 0.5
    return reweighed(content, LOOSE_ODDS) if is_loose else content


def reweighed(content: Content, odds: NDArray[Any] | float) -> Content:
    """Return the content chosen again, with each block's odds multiplied. The model's scores stay."""
    scores = content.scores
    odds = np.where(content.is_barred, 1, odds)
    return keeping(
        content,
        chosen_blocks(content.notation, scores * odds / (scores * odds + 1 - scores), content.is_barred),
    )


def keeping(content: Content, kept: list[int]) -> Content:
    return (
        content
        if kept == content.kept
        else replace(content, kept=kept, node=find_pagelet(content.notation.page, kept))
    )


def chosen_blocks(notation: Notation, scores: Floats, is_barred: NDArray[np.bool_]) -> list[int]:
    best = best_blocks(scores, notation.page.measures.lengths)
    return without_repeats(notation.page, with_inseparable(notation, best, is_barred))


def other_evidence(page: Page, navigation: frozenset[int]) -> Floats:
    odds = np.ones(len(page.blocks), dtype=np.float32)
    if page.outline.boxes:
        odds = np.where(page.measures.covering([visual_pagelet(page)]), INSIDE_ODDS, OUTSIDE_ODDS * odds)
    odds[list(navigation)] *= NAVIGATION_ODDS
    return odds


def with_odds(scores: Floats, odds: Floats) -> Floats:
    scores = np.where(odds < 1, np.minimum(scores, SUREST), scores)
    return np.asarray(scores * odds / (scores * odds + 1 - scores), dtype=np.float32)


def content_quality(page: Page, content: Content) -> float:
    """Return 100 less the percentage of the visible text that is noise (Pochansky, section 5)."""
    measures = page.measures
    visible = measures.lengths * (1 - measures.share(Inside.HIDDEN))
    return round(float(100 * visible[content.kept].sum() / visible.sum()), 1) if visible.sum() else 0.0
