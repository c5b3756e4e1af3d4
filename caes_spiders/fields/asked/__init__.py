"""The fields that a user asked for by name, or taught by example."""

from collections import defaultdict
from typing import Any

from caes_spiders.classify.view import Reading, View
from caes_spiders.fields.asked.built_in import PRICES, corrected_field, product_value
from caes_spiders.fields.asked.named import find_named
from caes_spiders.fields.asked.taught.reading import MODEL, read_field, template_likeness, template_of
from caes_spiders.fields.asked.taught.spans import Spans
from caes_spiders.fields.candidates import TAUGHT, Candidate, load_scorer
from caes_spiders.schema.result import Result
from caes_spiders.schema.taught import TaughtField, field_names
from caes_spiders.text.urls import site_of

# A page this like one on which the user pointed at a price or the stock is a product page too.
SAME_TEMPLATE = 0.85


def with_asked(view: View, result: Result) -> dict[str, Any]:
    """Return `extras` with the asked fields. What a user's own spider has put there stays."""
    return find_asked(view, result) | result.extras


def find_asked(view: View, result: Result) -> dict[str, str | None]:
    """Return each field's value. A site's examples of a field decide; with none, its name does."""
    if not view.profile.fields:
        return {}
    examples, spans = examples_for(view), Spans(view.page)
    values: dict[str, str | None] = {}
    for name in field_names(view.profile.fields):
        if taught := [example for example in examples if example.name == name]:
            found = read_field(taught, spans, load_scorer(MODEL, view.profile.models))
            values[name] = found.candidate.value if found else None
        else:
            values[name] = find_named(view, result, name) if name in view.profile.fields else None
    return values


def taught_candidates(view: View) -> list[Candidate]:
    """Return the values that the user's corrections give to fields of `product`."""
    by_field = defaultdict(list)
    for example in examples_for(view):
        if field := corrected_field(example.name):
            by_field[field].append(example)
    spans, candidates = Spans(view.page), []
    for field, examples in by_field.items():
        found = read_field(examples, spans, load_scorer(MODEL, view.profile.models))
        if found and (value := product_value(examples, found, spans)):
            candidates.append(Candidate(field, value, TAUGHT, node=found.candidate.node))
    return candidates


def is_taught_as_product(reading: Reading) -> bool:
    offers = [one for one in examples_for(reading) if corrected_field(one.name) in (*PRICES, "availability")]
    template = template_of(reading.page) if offers else ()
    return any(template_likeness(example.template, template) >= SAME_TEMPLATE for example in offers)


def examples_for(reading: Reading) -> list[TaughtField]:
    """Return the examples from the page's site. An example or a page with no address may be of any site."""
    examples = [field for field in reading.profile.fields if not isinstance(field, str)]
    site = site_of(reading.page.address) if examples else None
    return [example for example in examples if site is None or example.site in (None, site)]
