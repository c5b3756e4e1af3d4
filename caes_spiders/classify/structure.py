"""The thesis's counts of tags and words, and its feature-vector classifier (sections 4.2.1 and 7.1.1)."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from caes_spiders.page import Page
from caes_spiders.schema.profile import Profile
from caes_spiders.scoring.model_files import load_model

TAGS = ("p", "ul", "ol", "li", "table", "tr", "td", "dl", "dt", "dd", "form", "div")
TAG_GROUPS = {"emphasis": ("b", "i", "strong", "em"), "headings": ("h1", "h2", "h3", "h4", "h5", "h6")}
COUNTS = (*TAGS, "words", *TAG_GROUPS)
LAYOUTS = ("structured", "text")


def count_structure(page: Page) -> dict[str, int]:
    """Return the page's counts. As in the thesis, `words` are those in paragraphs and divisions."""
    is_prose = np.zeros(len(page.outline.tags), dtype=bool)
    is_prose[page.nodes("p") + page.nodes("div")] = True
    return {
        **{tag: len(page.nodes(tag)) for tag in TAGS},
        "words": int(page.measures.words[is_prose.take(page.measures.nodes)].sum()),
        **{name: sum(len(page.nodes(tag)) for tag in tags) for name, tags in TAG_GROUPS.items()},
    }


def class_scores(weights: NDArray[Any], counts: NDArray[Any]) -> NDArray[Any]:
    """Return Θ = Ω · Φ (equation 4.1): `weights` has a row for each count and a column for each class."""
    return np.asarray(counts @ weights)


def find_layout(structure: Mapping[str, int], profile: Profile) -> str:
    weights = load_model("layout", COUNTS, profile.models)["weights"]
    return LAYOUTS[int(np.argmax(class_scores(weights, np.array([structure[name] for name in COUNTS]))))]


def layout_weights(profile: Profile) -> dict[str, dict[str, float]]:
    """Return each layout's weight for each count."""
    weights = load_model("layout", COUNTS, profile.models)["weights"]
    return {
        name: dict(zip(COUNTS, column, strict=True))
        for name, column in zip(LAYOUTS, weights.T.tolist(), strict=True)
    }
