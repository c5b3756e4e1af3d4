"""What the category models learn from: each page as the earlier stages leave it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from caes_spiders.classify.page_type.type_features import Evidence, gather
from caes_spiders.classify.topic import page_terms
from caes_spiders.classify.view import Reading
from caes_spiders.extraction.stages import locate
from caes_spiders.schema.profile import Profile
from caes_spiders.training.corpus import Example


@dataclass(frozen=True)
class Described:
    example: Example
    evidence: Evidence
    terms: dict[int, float]


def located(example: Example, folder: Path) -> Reading:
    """Return a page with its content found by the block model in the folder."""
    return locate(example.page(), Profile(models=folder))


@cache
def read(example: Example, folder: Path) -> Described:
    reading = located(example, folder)
    return Described(example, gather(reading), page_terms(reading))
