"""A taught field on another page: candidates like its places, of which the scorer takes one or none."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from caes_spiders.classify.view import Reading
from caes_spiders.content.templates.sketch import tree_shape
from caes_spiders.fields.asked.keyed_values import DATA, Stated, marked_values, script_values
from caes_spiders.fields.asked.taught.cuts import Taken, take
from caes_spiders.fields.asked.taught.likeness import (
    example_features,
    likeness,
    shared_start,
    value_features,
)
from caes_spiders.fields.asked.taught.span_context import surroundings_of
from caes_spiders.fields.asked.taught.spans import Span, Spans
from caes_spiders.fields.candidates import Candidate, Scorer, flags
from caes_spiders.page import Page
from caes_spiders.schema.taught import Place, TaughtField
from caes_spiders.text.urls import site_of

MODEL, SCORED_AS = "taught", "field"
SHOWN, DECLARED = "shown", "declared"
# A place is compared closely with this many spans: those that share most with it at a glance.
SHORTLIST = 16
# With many examples, the places of the latest count.
MAX_PLACES = 12
TEMPLATE_SAMPLE = 64


class Found(NamedTuple):
    candidate: Candidate
    place: Place
    span: Span | None


def examples_for(reading: Reading) -> list[TaughtField]:
    """Return the examples from the page's site. An example or a page with no URL may be of any site."""
    examples = [field for field in reading.profile.fields if not isinstance(field, str)]
    site = site_of(reading.page.known_url) if examples else None
    return [example for example in examples if site is None or example.site in (None, site)]


def template_of(page: Page) -> tuple[int, ...]:
    """Return the lowest hashes of the page's shape, which are a fair sample of it."""
    return tuple(tree_shape(page)[:TEMPLATE_SAMPLE].tolist())


def template_likeness(first: Sequence[int], second: Sequence[int]) -> float:
    """Estimate the Dice overlap of two shapes from their samples."""
    lowest = np.union1d(first, second)[:TEMPLATE_SAMPLE]
    shared = np.isin(lowest, np.intersect1d(first, second)).sum()
    return float(2 * shared / (len(lowest) + shared)) if len(lowest) else 0.0


def read_field(examples: Sequence[TaughtField], spans: Spans, scorer: Scorer) -> Found | None:
    """Return the value that the examples of one field point to."""
    found = proposals(examples, spans)
    chosen = scorer.choose(SCORED_AS, [one.candidate for one in found])
    return next((one for one in found if one.candidate is chosen), None)


def proposals(examples: Sequence[TaughtField], spans: Spans) -> list[Found]:
    places: dict[object, tuple[TaughtField, Place]] = {}
    for example in reversed(examples):
        for place in example.places:
            here = place.surroundings
            places.setdefault((here.tags, here.names[:2], here.label, place.keys), (example, place))
    found = []
    template = template_of(spans.page)
    for example, place in list(places.values())[:MAX_PLACES]:
        shared = example_features(example.name, place)
        shared[f"{DECLARED if place.keys else SHOWN} in another template"] = 1 - template_likeness(
            example.template, template
        )
        shared["places"] = log(min(len(places), MAX_PLACES))
        for one in (declared_like if place.keys else shown_like)(place, spans):
            one.candidate.features.update(shared)
            found.append(one)
    return found


def shown_like(place: Place, spans: Spans) -> Iterator[Found]:
    for span in shortlist(place, spans):
        if place.attribute:
            value = attribute_text(spans.page, span.node, place.attribute)
            taken = Taken(value, "") if value else None
        else:
            taken = take(spans, span, place)
        if taken:
            features = likeness(place, surroundings_of(spans, span, taken.opening), taken, spans)
            yield Found(Candidate(SCORED_AS, taken.value, SHOWN, features, span.node), place, span)


def attribute_text(page: Page, node: int, name: str) -> str:
    value = " ".join(page.attribute(node, name).split())
    return (page.absolute(value) or value) if value and name.endswith(("href", "src")) else value


def shortlist(place: Place, spans: Spans) -> list[Span]:
    """Return the spans that share most cues with a place. A cue counts for more, the fewer have it."""
    here, outline = place.surroundings, spans.outline
    if place.attribute:
        nodes = [
            node for node in spans.page.nodes(here.tags[0]) if spans.page.attribute(node, place.attribute)
        ]
        nodes.sort(key=lambda node: spans.name_of(node) != here.names[0])
        return [Span(node, outline.starts[node], outline.stops[node]) for node in nodes[: 4 * SHORTLIST]]
    cues = [
        spans.by_tags.get(here.tags[:3], []),
        *(spans.by_name.get(name, []) for name in here.names[0].split()),
    ]
    cues.append([span for span in cues[0] if spans.name_of(outline.parents[span.node]) == here.names[1]])
    cues.append([span for span in cues[0] if spans.positions[span.node] == here.positions[0]])
    cues += [
        spans.beside(key, step) for keys, step in ((here.before, 1), (here.after, -1)) for key in keys[:1]
    ]
    cues.append(spans.holding(here.label) if place.cut.lead and here.label else [])
    votes: Counter[Span] = Counter()
    for sharing in cues:
        votes.update(dict.fromkeys(sharing, len(sharing) ** -0.5 if sharing else 0))
    distance = {span: abs(spans.from_headline(span) - here.from_headline) for span in votes}
    return sorted(votes, key=lambda span: -votes[span] - 0.1 / (1 + distance[span]))[:SHORTLIST]


def declared_like(place: Place, spans: Spans) -> Iterator[Found]:
    """Yield the first value under each path that ends in the place's key."""
    page, key = spans.page, place.keys[-1]
    first: dict[tuple[str, ...], Stated] = {}
    for stated in script_values(page, key) if place.keys[0] == DATA else marked_values(page):
        if stated.keys[-1] == key and stated.keys[0] == place.keys[0]:
            first.setdefault(stated.keys, stated)
    for keys, stated in first.items():
        features = {
            "keys": shared_start(keys[::-1], place.keys[::-1]),
            **flags({"same keys": keys == place.keys}),
        }
        features |= {
            f"declared {name}": share for name, share in value_features(place, stated.value, spans).items()
        }
        yield Found(Candidate(SCORED_AS, stated.value, DECLARED, features, path=stated.path), place, None)
