"""The fields that a user asked for by name or by schema, or taught by example."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

from caes_spiders.classify.view import Reading, View
from caes_spiders.fields.asked.built_in import PRICES, corrected_field, product_value
from caes_spiders.fields.asked.taught.reading import (
    MODEL,
    examples_for,
    read_field,
    template_likeness,
    template_of,
)
from caes_spiders.fields.asked.taught.spans import Spans
from caes_spiders.fields.candidates import TAUGHT, Candidate, load_scorer
from caes_spiders.page.declared import Thing
from caes_spiders.schema.result import Result
from caes_spiders.schema.taught import field_names
from caes_spiders.schema.user_schema import Wanted

if TYPE_CHECKING:
    from caes_spiders.fields.asked.answers import Answers

# A page this like one on which the user pointed at a price or the stock is a product page too.
SAME_TEMPLATE = 0.85


def answers_for(
    view: View, result: Result, subject: Thing | None = None, *, for_thing: bool = False
) -> "Answers":
    # Most pages are asked nothing, and so never load this.
    from caes_spiders.fields.asked.answers import Answers

    return Answers(view, result, subject, for_thing=for_thing)


def find_data(view: View, result: Result) -> dict[str, Any] | None:
    """Return the answer to the profile's schema."""
    schema = view.profile.schema
    return answers_for(view, result).properties(schema) if schema else None


def with_asked(view: View, result: Result) -> dict[str, Any]:
    """Return `extras` with the asked fields, as text. What a user's own spider has put there stays."""
    if not view.profile.fields:
        return result.extras
    answers, values = answers_for(view, result), {}
    for name in field_names(view.profile.fields):
        is_asked = name in view.profile.fields or answers.examples_of(name)
        values[name] = answers.value(Wanted(name)) if is_asked else None
    return values | result.extras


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
