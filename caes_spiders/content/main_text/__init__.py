"""A page's main content: which blocks are kept, the pagelet that holds them, and how much was noise."""

import numpy as np

from caes_spiders.content.main_text.features import describe
from caes_spiders.content.main_text.links import links_outward, links_to
from caes_spiders.content.main_text.model import score_blocks
from caes_spiders.content.main_text.selection import (
    Content,
    best_blocks,
    find_pagelet,
    with_listings,
    with_lists_and_tables,
    without_gaps,
    without_repeats,
)
from caes_spiders.content.main_text.teasers import without_teasers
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


def find_content(page: Page, profile: Profile, navigation: frozenset[int] = frozenset()) -> Content:
    """Return the main content. `navigation` holds the blocks that the site repeats on its other pages."""
    notation = Notation(page)
    if not page.blocks:
        return Content(np.zeros(0, dtype=np.float32), [], 0, notation)
    if page.converted_from:
        # A PDF or a text file has no site around it.
        return Content(np.ones(len(page.blocks), np.float32), list(range(len(page.blocks))), 0, notation)
    odds = other_evidence(page, navigation)
    if profile.noise == "links":
        scores = (~links_outward(page, profile.white_list)).astype(np.float32)
    else:
        scores = with_odds(score_blocks(describe(page, profile.white_list), profile.models), odds)
    if page.outline.boxes:
        scores[page.measures.share(Inside.HIDDEN) > 0.5] = 0
    if profile.black_list:
        scores[links_to(page, profile.black_list)] = 0
    best = best_blocks(scores, page.measures.lengths)
    # A block that the other evidence speaks against is left out on purpose, and is no gap.
    allowed = np.where(odds < 1, 0, scores)
    kept = without_gaps(page, allowed, best)
    if profile.noise == "model":
        kept = without_teasers(page, with_lists_and_tables(page, allowed, kept))
    kept = with_listings(notation, allowed, without_repeats(page, kept))
    return Content(scores, kept, find_pagelet(page, kept), notation)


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
