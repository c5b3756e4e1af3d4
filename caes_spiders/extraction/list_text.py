"""On a page that lists things, the main list is evidence of what its content is."""

from dataclasses import replace

import numpy as np

from caes_spiders.classify.view import View
from caes_spiders.content.main_text import content_quality, reweighed
from caes_spiders.content.writing.plain_text import as_text

# What a block's odds of being content are multiplied by, inside the list and outside it.
INSIDE_ODDS, OUTSIDE_ODDS = 3, 0.7


def with_main_list(view: View) -> View:
    page, types = view.page, view.categories.page_types
    if page.converted_from or types.get("listing", 0) + types.get("product_list", 0) <= 0.5:
        return view
    from caes_spiders.fields.records.ranking import main_region

    if not (region := main_region(view)):
        return view
    is_listed = (
        page.measures.covering([node for first, end in region.spans for node in range(first, end)]) > 0
    )
    content = reweighed(view.content, np.where(is_listed, INSIDE_ODDS, OUTSIDE_ODDS))
    text = as_text(content.notation, content.kept) or None
    return replace(view, content=content, text=text, quality=content_quality(page, content))
