"""Pochansky's rule: a block that links off the site is noise, unless the link stands in long text."""

from collections.abc import Set

import numpy as np
from numpy.typing import NDArray

from caes_spiders.page import Inside, Page

# The paper says "extensive text" and gives no number. This is about one full sentence outside the links.
LONG_TEXT = 100


def links_outward(page: Page, white_list: Set[str] = frozenset()) -> NDArray[np.bool_]:
    """Return, for each block, whether the rule calls it noise."""
    measures = page.measures
    outward = measures.covering([node for node, site in measures.outward_links if site not in white_list])
    return np.asarray((outward > 0) & (measures.lengths * (1 - measures.share(Inside.LINK)) < LONG_TEXT))


def links_to(page: Page, sites: Set[str]) -> NDArray[np.bool_]:
    """Return, for each block, whether it links to one of these other sites."""
    measures = page.measures
    return measures.covering([node for node, site in measures.outward_links if site in sites]) > 0
