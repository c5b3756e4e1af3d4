"""What the category models learn from: each page as the earlier stages leave it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from caes_spiders.analysis.page_type.features import Evidence, gather
from caes_spiders.analysis.topic import page_terms
from caes_spiders.page import Page
from caes_spiders.profile import Profile
from caes_spiders.schema.result import Result
from caes_spiders.stages import locate
from caes_spiders.training.corpus import Example


@dataclass(frozen=True)
class Reading:
    example: Example
    evidence: Evidence
    terms: dict[int, float]


def located(example: Example, folder: Path) -> tuple[Page, Result]:
    """Return a page with its content found by the block model in the folder."""
    page, result = example.page(), Result()
    locate(page, result, Profile(models=folder))
    return page, result


@cache
def read(example: Example, folder: Path) -> Reading:
    page, result = located(example, folder)
    terms = page_terms(page, result.title, result.text, result.language)
    return Reading(example, gather(page, result.title, result.text), terms)
