"""Each site's templates (thesis 4.1): groups of pages with like trees, and what those have in common."""

import zlib
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from caes_spiders.content.templates.navigation import navigation_blocks
from caes_spiders.content.templates.sketch import Hashes, Sketch, shape_similarity
from caes_spiders.content.templates.tally import Tally
from caes_spiders.page import Page

# A page less like every skeleton than this starts a template of its own, as after a redesign.
LEAST_SIMILARITY = 0.75
# A text on this share of a template's pages may be the site's navigation.
REPEATED_SHARE = 0.8
MAX_SITES, MAX_TEMPLATES = 500, 8
TALLIES = ("shapes", "texts", "members")


@dataclass
class Template:
    id: str
    pages: int = 0
    shapes: Tally = field(default_factory=Tally)
    texts: Tally = field(default_factory=Tally)
    members: Tally = field(default_factory=Tally)

    @property
    def skeleton(self) -> Hashes:
        """The parts of the tree that most of its pages have (algorithm 1)."""
        return self.shapes.keys[2 * self.shapes.counts > self.pages]


@dataclass(frozen=True)
class Match:
    """A page beside its template."""

    id: str
    similarity: float
    majority: bool
    navigation: frozenset[int]
    """The page's blocks that are the site's furniture."""
    counts: list[int]
    """For each of the page's pieces, how many of the template's pages have its text."""
    pages: int


class Templates:
    """The templates of the sites seen last. Each site keeps those that it used last."""

    def __init__(self) -> None:
        self.sites: OrderedDict[str, list[Template]] = OrderedDict()

    def of_site(self, site: str) -> list[Template]:
        templates = self.sites.setdefault(site, [])
        self.sites.move_to_end(site)
        if len(self.sites) > MAX_SITES:
            self.sites.popitem(last=False)
        return templates

    def nearest(self, sketch: Sketch) -> tuple[Template | None, float]:
        fits = [
            (template, shape_similarity(sketch.shape, template.skeleton))
            for template in self.of_site(sketch.site)
        ]
        return max(
            (fit for fit in fits if fit[1] >= LEAST_SIMILARITY), key=lambda fit: fit[1], default=(None, 0.0)
        )

    def learn(self, sketch: Sketch) -> Template:
        """Refine the page's template with it, or start one. A page counts once, however often it is seen."""
        templates = self.of_site(sketch.site)
        template = self.nearest(sketch)[0] or Template(
            f"{sketch.site}/{zlib.crc32(sketch.shape.tobytes()):08x}"
        )
        templates[:] = [*(other for other in templates if other.id != template.id), template]
        if len(templates) > MAX_TEMPLATES:
            templates.remove(min(templates[: MAX_TEMPLATES // 2], key=lambda other: other.pages))
        if not template.members.of(sketch.identity).any():
            template.pages += 1
            template.shapes.add(sketch.shape)
            template.texts.add(sketch.texts)
            template.members.add(sketch.identity)
        return template

    def match(self, page: Page, sketch: Sketch) -> Match | None:
        """Return the page's match, once its template has a second page."""
        template, similarity = self.nearest(sketch)
        if template is None or template.pages < 2:
            return None
        templates = self.of_site(sketch.site)
        counts = template.texts.of(sketch.texts)
        repeated = counts >= max(2, REPEATED_SHARE * template.pages)
        return Match(
            id=template.id,
            similarity=round(similarity, 3),
            majority=template is max(templates, key=lambda other: (other.pages, other.id)),
            navigation=navigation_blocks(page, np.asarray(repeated)),
            counts=counts.tolist(),
            pages=template.pages,
        )

    def dump(self, site: str) -> list[dict[str, Any]]:
        """Return a site's templates as JSON's types, for `load`."""
        return [
            {"id": template.id, "pages": template.pages}
            | {name: getattr(template, name).dump() for name in TALLIES}
            for template in self.of_site(site)
        ]

    def load(self, site: str, stored: list[dict[str, Any]]) -> None:
        self.of_site(site)[:] = [
            Template(one["id"], one["pages"], *(Tally.load(one[name]) for name in TALLIES)) for one in stored
        ]
