"""A subject's bare name, where the page's title adds its author, its edition or the site to it."""

import re
from collections.abc import Iterator
from itertools import islice

from caes_spiders.content.headline import names_site
from caes_spiders.fields.asked.named.extent import Scope
from caes_spiders.fields.asked.named.label_values import FIELD
from caes_spiders.fields.candidates import Candidate, flags
from caes_spiders.page import Inside
from caes_spiders.page.outline import folded

OPENS_PART = re.compile(r"(?:^|[-–—|:»›•] )$")
ENDS_PART = re.compile(r"$|\s*[-–—|:»›•(,\[]| (?:by|at|von|par|de|in) ")
LEAST_LENGTH, MAX_LENGTH, MAX_PARTS = 3, 200, 8


def title_parts(scope: Scope) -> Iterator[Candidate]:
    """Yield the parts of the window's title, and of the headline, that the page also shows by themselves."""
    titles = [title.lower() for title in (scope.page.declared.title, scope.view.title) if title]
    found = (candidate_at(scope, run, titles) for run in scope.runs if not scope.is_record)
    return islice(filter(None, found), MAX_PARTS)


def candidate_at(scope: Scope, run: int, titles: list[str]) -> Candidate | None:
    outline, lower = scope.outline, scope.text.lower_runs[run].strip()
    if not LEAST_LENGTH <= len(lower) <= MAX_LENGTH or not (
        title := next((one for one in titles if lower in one), "")
    ):
        return None
    start, node = title.index(lower), outline.run_nodes[run]
    if outline.flags[node] & Inside.NAV or not (
        OPENS_PART.search(title[:start]) and ENDS_PART.match(title, start + len(lower))
    ):
        return None
    text = folded(outline.runs[run])
    features = scope.place_features(run) | {"share of the title": len(lower) / len(title)} | flags({
        "opens the title": start == 0,
        "title in a heading": outline.flags[node] & Inside.HEADING,
        "title in an h1": outline.flags[node] & Inside.H1,
        "the site's name": names_site(scope.page, text),
    })  # fmt: skip
    return Candidate(FIELD, text, "title part", features, node)
