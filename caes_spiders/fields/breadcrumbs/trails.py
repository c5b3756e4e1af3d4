"""Each possible trail, described for the scorer."""

from itertools import islice, pairwise
from math import log1p
from urllib.parse import urlsplit

from caes_spiders.classify.view import Reading
from caes_spiders.fields.breadcrumbs.containers import (
    MAX_PLACES,
    homeward_places,
    named_places,
    separated_places,
)
from caes_spiders.fields.breadcrumbs.crumbs import ARROWS, WORDS, read_trail
from caes_spiders.fields.breadcrumbs.declared_trail import MAX_CRUMBS, declared_trails
from caes_spiders.fields.candidates import Candidate, Features, flags
from caes_spiders.fields.candidates.features import PLACE_BITS, place_features
from caes_spiders.schema.result import Breadcrumb
from caes_spiders.text.wording import plain_form

SOURCES = {"named": named_places, "separated": separated_places, "homeward": homeward_places}
MAX_NAME_LENGTH = 250
# Crumbs above the last are names of sections, and so are short. Trails are seldom deep.
SECTION_LENGTH, USUAL_DEPTH = 60, 7


def trail_candidates(reading: Reading, *, with_declared: bool = True) -> dict[Candidate, list[Breadcrumb]]:
    """Return each candidate with its crumbs."""
    page, trails = reading.page, {}
    declared = declared_trails(page) if with_declared else []
    for trail in declared:
        trails[Candidate("breadcrumbs", joined(trail), "declared", trail_features(reading, trail))] = trail
    for source, find_places in SOURCES.items():
        for place in islice(dict.fromkeys(find_places(page)), MAX_PLACES):
            trail = read_trail(page, place)
            if 0 < len(trail) <= MAX_CRUMBS and all(len(one["name"]) <= MAX_NAME_LENGTH for one in trail):
                features = trail_features(reading, trail) | shown_features(reading, place)
                if declared:
                    features["like declared"] = max(likeness(trail, other) for other in declared) - 0.5
                trails[Candidate("breadcrumbs", joined(trail), source, features, node=place)] = trail
    return trails


def joined(trail: list[Breadcrumb]) -> str:
    return " > ".join(crumb["name"] for crumb in trail)


def likeness(first: list[Breadcrumb], second: list[Breadcrumb]) -> float:
    """Return the share of two trails' names that both have."""
    one, other = ({crumb["name"].lower() for crumb in trail} for trail in (first, second))
    return 2 * len(one & other) / (len(one) + len(other))


def trail_features(reading: Reading, trail: list[Breadcrumb]) -> Features:
    names = [crumb["name"] for crumb in trail]
    paths = [urlsplit(url).path.rstrip("/") for crumb in trail if (url := crumb["url"])]
    title, last = (reading.title or "").lower(), names[-1].lower().rstrip(".…")
    steps = [after.startswith(before) and after != before for before, after in pairwise(paths[1:])]
    return {
        "descends": sum(steps) / len(steps) if steps else 0.0,
        "too deep": log1p(max(len(trail) - USUAL_DEPTH, 0)),
        **flags({
            "one crumb": len(trail) == 1,
            "two crumbs": len(trail) == 2,
            "no link": not paths,
            "opens with home": WORDS.list_opening(plain_form(names[0])) == "home",
            "opens at top": paths[:1] == [""],
            "opens unlinked": not trail[0]["url"],
            "unlinked inside": any(not crumb["url"] for crumb in trail[1:-1]),
            "ends unlinked": not trail[-1]["url"],
            "ends with title": title and (last in title or title in last),
            "long section": any(len(name) > SECTION_LENGTH for name in names[:-1]),
            "numbered": any(name.isdecimal() and len(name) < 3 for name in names),
            "repeats": len(set(names)) < len(names),
        }),
    }  # fmt: skip


def shown_features(reading: Reading, place: int) -> Features:
    page = reading.page
    blocks, text = page.blocks_of(place), page.text_of(place)
    steps = blocks.start - reading.headline.block
    return {
        **place_features(page.outline.flags[place] & PLACE_BITS),
        "after headline by" if steps > 0 else "before headline by": log1p(abs(steps)) / 2,
        **flags({
            "arrows": any(arrow in text for arrow in ARROWS),
            "bars": " | " in text,
            "is a list": page.outline.tags[place] in ("ol", "ul"),
            "holds heading": any(page.within(tag, place, page.outline.ends[place]) for tag in ("h1", "h2")),
        }),
    }  # fmt: skip
