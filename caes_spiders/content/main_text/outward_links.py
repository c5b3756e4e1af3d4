"""Pochansky's rule: a block that links off the site is noise, unless the link stands in long text."""

from collections.abc import Set

import numpy as np
from numpy.typing import NDArray

from caes_spiders.page import Inside, Page
from caes_spiders.text.urls import is_listed

# The paper says "extensive text" and gives no number. This is about one full sentence outside the links.
LONG_TEXT = 100


def links_outward(page: Page, white_list: Set[str] = frozenset()) -> NDArray[np.bool_]:
    """Return, for each block, whether the rule calls it noise."""
    measures = page.measures
    trusted = set(listed_links(page, white_list))
    outward = measures.covering([node for node, _ in measures.outward_links if node not in trusted])
    return np.asarray((outward > 0) & (measures.lengths * (1 - measures.share(Inside.LINK)) < LONG_TEXT))


def links_to(page: Page, sites: Set[str]) -> NDArray[np.bool_]:
    """Return, for each block, whether it links to one of these other sites."""
    return page.measures.covering(listed_links(page, sites)) > 0


def listed_links(page: Page, hosts: Set[str]) -> list[int]:
    outward = page.measures.outward_links if hosts else ()
    return [node for node, _ in outward if is_listed(page.attribute(node, "href").strip(), hosts)]
